import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/processes.ts";
import { loadSet } from "../src/evaluate/set.ts";
import { KINDS } from "../src/generate/chart.ts";
import { generateSet } from "../src/generate/generate.ts";
import { LIBRARIES } from "../src/generate/libraries/index.ts";
import { chooseStyle } from "../src/generate/style.ts";
import { installedFonts } from "../src/generate/text.ts";
import { Random } from "../src/random.ts";

async function generated(recipe) {
  const folder = folderWith();
  await generateSet(folder, recipe);
  return folder;
}

const picturesIn = (folder) =>
  readdirSync(join(folder, "png")).map((file) => readFileSync(join(folder, "png", file)).toString("base64"));

test("the same seed draws the same set, and a larger set extends a smaller", async () => {
  const [small, large, other] = [
    await generated({ seed: "a", count: 1, scan: true }),
    await generated({ seed: "a", count: 2, scan: true }),
    await generated({ seed: "b", count: 1, scan: true }),
  ].map(picturesIn);
  expect(large.includes(small[0])).toBe(true);
  expect(large.includes(other[0])).toBe(false);
});

test("every library draws every kind, with nothing cut off at the edge", async () => {
  const { charts } = await loadSet(await generated({ seed: "edges", count: 16 }));
  expect(new Set(charts.map(({ kind, library }) => kind + library)).size).toBe(16);
  for (const { picture, name } of charts) {
    const { width, height } = await sharp(picture).metadata();
    const { info } = await sharp(picture).trim().toBuffer({ resolveWithObject: true });
    const [left, top] = [-info.trimOffsetLeft, -info.trimOffsetTop];
    expect(Math.min(left, top, width - left - info.width, height - top - info.height), name).toBeGreaterThan(1);
  }
});

test.each(LIBRARIES.flatMap(([name, draw]) => KINDS.map((kind) => [name, kind, draw])))(
  "%s gives the series of a %s chart their true heights",
  async (_, kind, draw) => {
    const years = [2001, 2002, 2003, 2004];
    const series = [30, 10, 20].map((value, index) => ({ name: `<${index}&`, values: years.map(() => value) }));
    const isStacked = kind === "area" || kind === "stacked_bar";
    const content = { kind, isStacked, yName: "y", years, series };
    const pens = ["#ff0000", "#00ff00", "#0000ff"].map((colour) => ({ colour, dash: [], marker: "circle" }));
    const plain = { pens, pixelRatio: 1, fillOpacity: 1, lineWidth: 2, markerRadius: 0, startsAtZero: true };
    const style = { ...chooseStyle(content, installedFonts(), new Random(kind)), ...plain, legend: "bottom" };
    const picture = sharp(await draw(content, { ...style, yReach: undefined }));
    const { data, info } = await picture.removeAlpha().raw().toBuffer({ resolveWithObject: true });
    const [red, green, blue] = [0, 1, 2].map((channel) => {
      const first = data.findIndex(
        (_, at) => at % 3 === 0 && 2 * data[at + channel] - data[at] - data[at + 1] - data[at + 2] > 60,
      );
      return Math.floor(first / 3 / info.width);
    });
    // Tops at 30, 40 and 60 in a stack, and else at 30, 10 and 20.
    expect((red - green) / (red - blue)).toBeCloseTo(isStacked ? 1 / 3 : 2, 1);
  },
);

test("a World Bank file's own numbers are the truth", async () => {
  const years = Array.from({ length: 12 }, (_, step) => 2000 + step);
  const figureFor = (name, year) => name.length * 10 + (year % 7) + 0.125;
  const rows = ["Peru", "Malawi"].map((name) => [name, "Rice", ...years.map((year) => figureFor(name, year))]);
  const data = [["Country Name", "Series Name", ...years], ...rows].join("\n");
  const files = folderWith({ "rice.csv": data, "short.csv": "Country Name,Series Name,2000\nPeru,Rice,1" });
  const folder = await generated({ seed: "1", count: 4, worldBank: join(files, "rice.csv") });
  for (const { truth } of (await loadSet(folder)).charts) {
    expect(truth.entries).toEqual(
      truth.rows.map((year) => truth.columns.map((name) => ({ value: figureFor(name, year) }))),
    );
  }
  await expect(generateSet(folder, { seed: "1", count: 1 })).rejects.toThrow(/not empty/);
  await expect(generated({ seed: "1", count: 1, worldBank: join(files, "short.csv") })).rejects.toThrow(/no legible/);
});
