import { expect, test } from "vitest";
import { legendsIn } from "../src/layout/legend-bands.ts";

const band = (left, right, middle) => ({ left, right, middle, height: 10, score: 0.95 });

/** For each entry, where its swatch starts and where each line of its name lies. */
function pairsOf(swatches, texts) {
  return legendsIn({ swatches, texts }).map((legend) =>
    legend.map(({ swatch, name }) => [swatch.left, ...name.map(({ left, right, middle }) => [left, right, middle])]),
  );
}

test("a row of text is cut at the swatches that stand in it", () => {
  expect(pairsOf([band(10, 18, 50), band(70, 78, 50)], [band(21, 130, 50)])).toEqual([
    [
      [10, [21, 70, 50]],
      [70, [78, 130, 50]],
    ],
  ]);
});

test.each([
  ["its first line", 20],
  ["its middle", 27],
])("a wrapped name may have its swatch beside %s", (_, level) => {
  const texts = [band(40.1, 90.7, 20), band(40.1, 70.3, 34), band(40.1, 80.9, 56)];
  const [legend] = pairsOf([band(10, 30, level), band(10, 30, 56)], texts);
  expect(legend.map((entry) => entry.slice(1).map(([, , middle]) => middle))).toEqual([[20, 34], [56]]);
});

test("names may stand before their swatches", () => {
  expect(pairsOf([band(90, 110, 20), band(90, 110, 40)], [band(30, 84, 20), band(50, 84, 40)])).toEqual([
    [
      [90, [30, 84, 20]],
      [90, [50, 84, 40]],
    ],
  ]);
});

test("swatches with no text beside them make no legend", () => {
  expect(pairsOf([band(10, 30, 20), band(10, 30, 40)], [])).toEqual([]);
});
