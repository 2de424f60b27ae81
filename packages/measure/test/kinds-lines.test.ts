import type { Colour } from "@unchart/table";
import { describe, expect, it } from "vitest";
import { readLinesAndScatter } from "../src/kinds/lines/reader.ts";
import { measureScene } from "../src/measure.ts";
import { withNamesAtMarks } from "../src/read/names-at-marks.ts";
import type { Reading } from "../src/read/reading.ts";
import { remarkIn } from "./support/described-scene.ts";
import {
  type Options,
  pixelX,
  pixelY,
  placeOf,
  randomFrom,
  type Sketch,
  sceneOf,
  spread,
} from "./support/line-chart.ts";

const read = async (all: Sketch[], options?: Options) => readLinesAndScatter(await sceneOf(all, options))[0]!;

/** Every series is found under its name, with a mark at each of its points and no other. */
function expectSeries({ tracks }: Reading, all: Sketch[], pixels: number) {
  expect(tracks.map(({ name }) => name)).toEqual(all.map(({ name }) => name));
  all.forEach(({ points }, series) => {
    const wanted = points.filter(([, y]) => y !== null);
    const { marks } = tracks[series]!;
    expect(marks).toHaveLength(wanted.length);
    wanted.forEach(([x, y], index) => {
      expect(Math.abs(marks[index]!.at[0] - pixelX(x))).toBeLessThan(1);
      expect(Math.abs(marks[index]!.at[1] - pixelY(y!)), `series ${series}, point ${index}`).toBeLessThan(pixels);
    });
  });
}

function walk(seed: number, count: number, start: number, stride: number) {
  const random = randomFrom(seed);
  let height = start;
  return spread(
    Array.from({ length: count }, () => {
      height = Math.min(95, Math.max(5, height + stride * (random() - 0.5)));
      return height;
    }),
  );
}

const rising = spread([12.3, 31.7, 28.2, 55.5, 71.1, 88.8]);
const falling = spread([83.4, 64.9, 70.6, 33.3, 41.8, 9.1]);
const crossing: Sketch[] = [
  { name: "Up", colour: "#1b6ca8", points: rising, marker: "circle" },
  { name: "Down", colour: "#d1495b", points: falling },
];

describe("lines at categories", () => {
  it("reads crossing lines to a fraction of a pixel, and trusts them", async () => {
    const reading = await read(crossing);
    expectSeries(reading, crossing, 0.3);
    expect(reading.stations.map(({ label }) => label)).toEqual(["c0", "c1", "c2", "c3", "c4", "c5"]);
    expect(reading.tracks.flatMap(({ marks }) => marks.filter(({ doubt }) => doubt))).toEqual([]);
  });

  it.each<[string, Options]>([
    ["JPEG noise", { jpeg: 60 }],
    ["a dark theme", { background: "#15171c" }],
    ["a shaded range", { behind: `<rect x="200" y="30" width="180" height="400" fill="#e4e4e4"/>` }],
    ["a reference line", { behind: `<path d="M60 222.5H660" stroke="#000" stroke-dasharray="6 4"/>` }],
  ])("is not misled by %s", async (_, options) => {
    expectSeries(await read(crossing, options), crossing, 0.7);
  });

  it("leaves a gap empty", async () => {
    const all: Sketch[] = [
      { name: "A", colour: "#1b6ca8", points: spread([20, 35, 30, null, null, 60, 52, 70]), marker: "square" },
    ];
    expectSeries(await read(all), all, 0.4);
  });

  it("tells black lines apart by their markers", async () => {
    const all: Sketch[] = [
      { name: "Circles", colour: "#000000", width: 1.2, points: spread([20, 50, 20, 45, 70, 60]), marker: "circle" },
      { name: "Rings", colour: "#000000", width: 1.2, points: spread([80, 51, 75, 30, 20, 35]), marker: "ring" },
      {
        name: "Triangles",
        colour: "#000000",
        width: 1.2,
        points: spread([60, 90, 92, 70, 50, 85]),
        marker: "triangle",
      },
    ];
    expectSeries(await read(all), all, 1);
  });

  it("tells black lines apart by their dashes", async () => {
    const all: Sketch[] = [
      { name: "Dotted", colour: "#000000", points: rising, dash: "2 4" },
      { name: "Solid", colour: "#000000", points: falling },
      { name: "Dashed", colour: "#000000", points: spread([45, 48, 90, 80, 20, 30]), dash: "9 5" },
    ];
    expectSeries(await read(all), all, 1);
  });

  it("doubts lines that nothing tells apart", async () => {
    const { tracks } = await read(crossing.map(({ name, points }) => ({ name, points, colour: "#000000" })));
    expect(tracks).toHaveLength(2);
    expect(tracks.flatMap(({ marks }) => marks.filter(({ doubt }) => !doubt))).toEqual([]);
  });

  it("reports error bars apart from the data", async () => {
    const all: Sketch[] = [{ name: "A", colour: "#000000", points: rising, marker: "circle", errorBar: 7 }];
    const reading = await read(all);
    expectSeries(reading, all, 0.5);
    for (const { at, errorBar } of reading.tracks[0]!.marks) {
      expect(errorBar!.map((end) => Math.round(Math.abs(end - at[1]) / 4))).toEqual([7, 7]);
    }
  });

  it("takes a drop line for no error bar", async () => {
    const drops = rising.map(([x, y]) => `M${pixelX(x)} ${pixelY(y!)}V430`).join("");
    const all: Sketch[] = [{ name: "A", colour: "#000000", points: rising }];
    const reading = await read(all, { behind: `<path d="${drops}" stroke="#000"/>` });
    expectSeries(reading, all, 0.7);
    expect(reading.tracks[0]!.marks.filter(({ errorBar }) => errorBar)).toEqual([]);
  });

  it("follows a line beneath another, in doubt", async () => {
    const all: Sketch[] = [
      { name: "Under", colour: "#1b6ca8", points: spread([10, 30, 40, 50, 80, 90]) },
      { name: "Over", colour: "#d1495b", width: 3, points: spread([60, 30, 40, 50, 20, 10]) },
    ];
    const reading = await read(all);
    expectSeries(reading, all, 2);
    expect(reading.tracks[0]!.marks[2]!.doubt).toBe("mark-hidden");
  });

  it("finds a line of sparse dots that the legend promises", async () => {
    const all: Sketch[] = [crossing[0]!, { name: "Sparse", colour: "#d1495b", points: falling, dash: "2 12" }];
    expectSeries(await read(all), all, 1.5);
  });

  it("reads a line over bars", async () => {
    const bars = rising.map(([x]) => `<rect x="${pixelX(x) - 18}" y="180" width="36" height="250" fill="#1b6ca8"/>`);
    const all: Sketch[] = [{ name: "A", colour: "#e08214", points: rising, marker: "circle" }];
    expectSeries(await read(all, { behind: bars.join("") }), all, 0.7);
  });

  it("names lines from the labels at their ends", async () => {
    const scene = await sceneOf(crossing.map((series) => ({ ...series, name: undefined })));
    scene.words = crossing.map(({ name, points }) => {
      const y = pixelY(points.at(-1)![1]!);
      return remarkIn({ left: 650, right: 690, top: y - 5, bottom: y + 5 }, name!, "mark-name");
    });
    const { tracks } = withNamesAtMarks(scene, readLinesAndScatter(scene)[0]!);
    expect(tracks.find(({ name }) => name === "Up")!.marks[0]!.at[1]).toBeCloseTo(pixelY(12.3), 0);
    expect(tracks.find(({ name }) => name === "Down")!.marks[0]!.at[1]).toBeCloseTo(pixelY(83.4), 0);
  });
});

describe("lines over years", () => {
  it("reads every year of solid, dashed and marked lines", async () => {
    const all: Sketch[] = [
      { name: "Solid", colour: "#2a9d5c", points: walk(11, 51, 80, 9) },
      { name: "Dashed", colour: "#7b4fb5", points: walk(12, 51, 50, 5), dash: "7 3" },
      { name: "Marked", colour: "#e08214", points: walk(13, 51, 20, 6), marker: "circle" },
    ];
    const reading = await read(all, { x: "years" });
    expectSeries(reading, all, 1);
    expect(reading.rows).toBe("steps");
    expect(reading.stations[reading.tracks[0]!.marks[7]!.station!]!.label).toBe("1977");
  });

  it.each(["none", "2 3"])("reaches the tip of a sharp peak with dashes %s", async (dash) => {
    const heights = Array.from({ length: 51 }, (_, year) => ({ 20: 93, 22: 71 })[year] ?? 15 + year / 5);
    const all: Sketch[] = [{ name: "A", colour: "#b5651d", points: spread(heights), dash }];
    expectSeries(await read(all, { x: "years" }), all, 3);
  });

  it("gives rows only to the years that have markers", async () => {
    const all: Sketch[] = [{ name: "A", colour: "#1b6ca8", points: rising, marker: "square" }];
    const reading = await read(all, { x: "years" });
    expectSeries(reading, all, 0.4);
    expect(reading.rows).toBe("marks");
  });
});

describe("lines at free x values", () => {
  it("follows a smooth curve, and not the band around it", async () => {
    const heightAt = (x: number) => 50 + 35 * Math.sin(x / 12);
    const points = Array.from({ length: 201 }, (_, step): [number, number] => [step / 2, heightAt(step / 2)]);
    const edge = (shift: number) => points.map(([x, y]) => `${pixelX(x)},${pixelY(y + shift)}`);
    const behind = `<polygon points="${[...edge(8), ...edge(-8).reverse()].join(" ")}" fill="#cfe0ee"/>`;
    const { rows, tracks } = await read([{ colour: "#1b6ca8", points }], { x: "numbers", behind });
    expect([rows, tracks.length]).toEqual(["free", 1]);
    const places = tracks[0]!.marks.map(({ at }) => placeOf(at));
    expect(places.length).toBeGreaterThan(15);
    for (const [x, y] of places) expect(Math.abs(y - heightAt(x))).toBeLessThan(0.5);
  });

  it("takes the dots of a dotted curve for no markers", async () => {
    const points = Array.from({ length: 101 }, (_, x): [number, number] => [x, 50 + 30 * Math.cos(x / 15)]);
    const { tracks } = await read([{ colour: "#000000", points, dash: "3 4", width: 3 }], { x: "numbers" });
    expect(tracks.map(({ kind }) => kind)).toEqual(["line"]);
  });

  it("puts a row at each marker", async () => {
    const points: Sketch["points"] = [
      [3.7, 20],
      [11.2, 45],
      [37.9, 52],
      [58.4, 49],
      [96.6, 81],
    ];
    const all: Sketch[] = [{ name: "A", colour: "#1b6ca8", points, marker: "ring" }];
    expectSeries(await read(all, { x: "numbers" }), all, 0.7);
  });
});

it("finds nothing in an empty plot or among bars", async () => {
  const bars = [100, 250, 400].map(
    (x) => `<rect x="${x}" y="${x / 2}" width="70" height="${430 - x / 2}" fill="#1b6ca8"/>`,
  );
  expect(readLinesAndScatter(await sceneOf([]))).toEqual([]);
  expect(readLinesAndScatter(await sceneOf([], { behind: bars.join("") }))).toEqual([]);
});

it.each([0.02, 0.3, 1])("vouches for nothing in a plot of which %s is noise", async (share) => {
  const scene = await sceneOf([], { x: "years" });
  const random = randomFrom(99);
  for (let at = 0; at < scene.raster.rgb.length; at += 3) {
    if (random() < share) scene.raster.rgb.set([255 * random(), 255 * random(), 255 * random()], at);
  }
  expect(measureScene(scene).table.series.flatMap(({ points }) => points.filter(({ doubts }) => !doubts))).toEqual([]);
});

describe("markers that run together", () => {
  it("gives a row at every year", async () => {
    const points = walk(7, 51, 40, 4);
    const squares = points.map(
      ([x, y]) => `<rect x="${pixelX(x) - 6.5}" y="${pixelY(y!) - 6.5}" width="13" height="13" fill="#1b6ca8"/>`,
    );
    const all: Sketch[] = [{ name: "Dense", colour: "#1b6ca8", points, marker: "square" }];
    expectSeries(await read(all, { x: "years", behind: squares.join("") }), all, 4);
  });
});

describe("lines that look like furniture", () => {
  it("keeps a line with one step, which is no frame", async () => {
    const heights = Array.from({ length: 11 }, (_, index) => (index < 2 ? 15 : 8));
    const all: Sketch[] = [
      { name: "Step", colour: "#1b6ca8", points: spread(heights) },
      { name: "Walk", colour: "#d1495b", points: walk(3, 11, 60, 20) },
    ];
    expectSeries(await read(all), all, 0.5);
  });

  it("doubts a named level line across the plot only while another line has no name", async () => {
    const level: Sketch = { name: "Level", colour: "#1b6ca8", points: spread(Array(11).fill(30)) };
    const other: Sketch = { colour: "#d1495b", points: walk(3, 11, 60, 20) };
    const doubtsBeside = async (line: Sketch) => {
      const { tracks } = await read([level, line]);
      return new Set(tracks.find(({ name }) => name === "Level")!.marks.map(({ doubt }) => doubt));
    };
    expect(await doubtsBeside(other)).toEqual(new Set(["series-confused"]));
    expect(await doubtsBeside({ ...other, name: "Walk" })).toEqual(new Set([undefined]));
  });

  it("keeps a pale line on a tinted plot, whose margin is no band", async () => {
    const all: Sketch[] = [{ colour: "#b08cc8", points: rising, width: 7 }];
    const behind = '<rect x="66" y="38" width="586" height="392" fill="#e6e6e6"/>';
    const scene = { ...(await sceneOf(all, { behind })), background: [230, 230, 230] as Colour };
    expectSeries(readLinesAndScatter(scene)[0]!, all, 1);
  });
});
