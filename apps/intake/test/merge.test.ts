import { expect, test } from "vitest";
import { placeOnPage, withFound } from "../src/merge.ts";

function figure(release, number, [left, top, right, bottom], more) {
  const place = { hash: "document", page: 1, figure: number, whole: false, box: { left, top, right, bottom } };
  return { release, place, figure: { hash: `${release} ${number}`, width: 400, height: 200 }, ...more };
}

function summary(figures) {
  return figures.map(({ figure, place }) => [figure.hash, place.figure]);
}

test("a later release's panels replace only what was unfinished, under numbers that are free", () => {
  const known = [figure("old", 1, [0, 0, 200, 100], { replaced: true }), figure("old", 2, [0, 200, 200, 300])];
  const boxed = [figure("person", 101, [0, 400, 200, 500]).place];
  const found = [
    figure("new", 1, [0, 0, 100, 100]),
    figure("new", 2, [100, 0, 200, 100]),
    figure("new", 3, [0, 190, 210, 310]),
    figure("new", 4, [5, 405, 195, 495]),
    figure("new", 5, [0, 600, 200, 700]),
  ];
  const merged = withFound(known, boxed, found);
  expect(merged.slice(0, 2)).toEqual(known);
  expect(summary(merged.slice(2))).toEqual([
    ["new 1", 1],
    ["new 2", 3],
    ["new 5", 5],
  ]);
  expect(withFound(merged, boxed, found)).toEqual(merged);
});

test("a retry adds what is new, even inside a figure that is known", () => {
  const [outer, inset] = [figure("new", 1, [0, 0, 200, 100]), figure("new", 2, [10, 10, 50, 50])];
  expect(withFound([outer], [], [outer, inset])).toEqual([outer, inset]);
});

test("a panel of a stored crop is placed on the crop's page", () => {
  const crop = figure("old", 3, [100, 300, 300, 400]);
  const panel = { ...figure("new", 2, [200, 0, 400, 200]).place, hash: "crop", panel: "b" };
  expect(placeOnPage(panel, crop)).toEqual({
    ...crop.place,
    panel: "b",
    box: { left: 200, top: 300, right: 300, bottom: 400 },
  });
});
