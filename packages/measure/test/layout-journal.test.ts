import { loadOcr } from "@unchart/ocr";
import { expect, test } from "vitest";
import { readScene } from "../src/index.ts";
import { bars, COLOURS, columnPlaces, draw, levelAxis, PLOT, text, uprightAxis } from "./layout-charts.ts";

const ocr = loadOcr();
const TOWNS = ["Oslo", "Lima", "Cairo"];

async function sceneOf(categories, parts = []) {
  const heights = categories.map((_, i) => 80 + 30 * i);
  const axes = [uprightAxis(["0", "50", "100"]), levelAxis(categories)];
  return readScene(await draw([...axes, bars(heights), ...parts]), ocr);
}

function labelsOf({ axes }) {
  return axes.bottom.ticks.map(({ label }) => label);
}

function entry(x, y, name, colour) {
  const swatch = `<rect x="${x}" y="${y - 5}" width="10" height="10" fill="${colour}" stroke="#000"/>`;
  return swatch + text(x + 15, y, name, { anchor: "start" });
}

test("the rows of a data table under the axis are no part of its labels", async () => {
  const rows = [0, 1].flatMap((row) => [
    `<path d="M${PLOT.left} ${PLOT.bottom + 28.5 + 20 * row}H${PLOT.right}" stroke="#000"/>`,
    ...columnPlaces(3).map((x, i) => text(x, PLOT.bottom + 38 + 20 * row, `${27 + 10 * i + row}.5`)),
  ]);
  expect(labelsOf(await sceneOf(TOWNS, rows))).toEqual(TOWNS);
});

test("Roman numerals are counted", async () => {
  const stages = ["I", "II", "III", "IV", "V"];
  expect(labelsOf(await sceneOf(stages))).toEqual(stages);
});

test("a title close under the middle label does not carry that label on", async () => {
  const scene = await sceneOf(TOWNS, [text(335, PLOT.bottom + 36, "Town")]);
  expect(labelsOf(scene)).toEqual(TOWNS);
  expect(scene.axes.bottom.title).toBe("Town");
});

test("a name keeps a last letter that touches the legend's frame", async () => {
  const frame = '<rect x="240.5" y="420.5" width="146" height="24" fill="none" stroke="#000"/>';
  const last = text(387, 432, "Women", { anchor: "end" });
  const scene = await sceneOf(TOWNS, [
    frame,
    entry(248, 432, "Men", COLOURS[0]),
    entry(316, 432, "", COLOURS[1]),
    last,
  ]);
  expect(scene.legend.map(({ name }) => name)).toEqual(["Men", "Women"]);
});

test("the plot stops short of a framed legend close beside it", async () => {
  const frame = '<rect x="565.5" y="150.5" width="90" height="50" fill="none" stroke="#000"/>';
  const scene = await sceneOf(TOWNS, [frame, entry(570, 164, "Men", COLOURS[0]), entry(570, 186, "Women", COLOURS[1])]);
  expect(Math.abs(scene.plot.right - PLOT.right)).toBeLessThan(2);
});

test.each([
  ["a dose of zero before a log scale stays zero", ["0", "0.1", "1", "10", "100"]],
  ["a time of zero before doubling times stays zero", ["0 h", "6 h", "12 h", "24 h", "48 h"]],
])("%s", async (_, doses) => {
  expect(Number.parseFloat(labelsOf(await sceneOf(doses))[0])).toBe(0);
});

test("seasons are names, not months", async () => {
  const seasons = ["2001/02", "2002/03", "2003/04", "2004/05"];
  const scene = await sceneOf(seasons);
  expect(labelsOf(scene)).toEqual(seasons);
  expect(scene.axes.bottom.scale).toBeUndefined();
});
