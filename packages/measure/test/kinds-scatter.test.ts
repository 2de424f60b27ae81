import { expect, it } from "vitest";
import { readLinesAndScatter } from "../src/kinds/lines/reader.ts";
import type { Reading } from "../src/read/reading.ts";
import { type Options, pixelX, pixelY, randomFrom, type Sketch, sceneOf, spread } from "./support/line-chart.ts";

const read = async (all: Sketch[], options?: Options) =>
  readLinesAndScatter(
    await sceneOf(
      all.map((series) => ({ ...series, width: 0 })),
      { x: "numbers", ...options },
    ),
  )[0]!;

function cloud(seed: number, count: number): Sketch["points"] {
  const random = randomFrom(seed * 7919);
  return Array.from({ length: count }, () => [100 * random(), 5 + 90 * random()]);
}

function expectPoints({ tracks }: Reading, all: Sketch[], pixels: number) {
  expect(tracks.map(({ name, kind }) => [name, kind])).toEqual(all.map(({ name }) => [name, "point"]));
  all.forEach(({ points }, series) => {
    const { marks } = tracks[series]!;
    expect(marks).toHaveLength(points.length);
    for (const [x, y] of points) {
      expect(Math.min(...marks.map(({ at }) => Math.hypot(at[0] - pixelX(x), at[1] - pixelY(y!))))).toBeLessThan(
        pixels,
      );
    }
  });
}

it.each([undefined, 70])("tells series apart by colour at JPEG quality %s", async (jpeg) => {
  const all: Sketch[] = [
    { name: "Blue", colour: "#1b6ca8", marker: "circle", points: cloud(1, 25) },
    { name: "Red", colour: "#d1495b", marker: "circle", points: cloud(2, 25) },
  ];
  const reading = await read(all, { jpeg });
  expectPoints(reading, all, 1.5);
  expect(reading.rows).toBe("free");
});

it("tells black series apart by shape", async () => {
  const shapes = ["ring", "square", "triangle"] as const;
  const all = shapes.map(
    (marker, index): Sketch => ({ name: marker, colour: "#000000", marker, points: cloud(index + 3, 12) }),
  );
  expectPoints(await read(all), all, 1.5);
});

it.each(["circle", "ring"] as const)(
  "parts overlapping markers of shape %s, and doubts the covered ones",
  async (marker) => {
    const heap: Sketch["points"] = [
      [50, 50],
      [50.9, 50.5],
      [51.2, 48.9],
      [70, 30],
      [71.3, 30],
    ];
    const all: Sketch[] = [{ colour: "#000000", marker, points: [...cloud(6, 8), ...heap] }];
    expectPoints(await read(all), all, 1.8);
  },
);

it("takes a fitted line for no data", async () => {
  const all: Sketch[] = [{ colour: "#000000", marker: "circle", points: cloud(7, 30) }];
  expectPoints(await read(all, { behind: `<path d="M80 380L640 90" stroke="#000" stroke-width="1.5"/>` }), all, 1.5);
});

it("puts markers over categories into rows", async () => {
  const all: Sketch[] = [
    { name: "A", colour: "#1b6ca8", marker: "square", points: spread([30, 72, 55, 41]), errorBar: 6 },
  ];
  const reading = await read(all, { x: "categories" });
  expectPoints(reading, all, 0.7);
  expect(reading.tracks[0]!.marks.map(({ station }) => reading.stations[station!]!.label)).toEqual([
    "c0",
    "c1",
    "c2",
    "c3",
  ]);
});
