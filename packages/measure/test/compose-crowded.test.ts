import { expect, test } from "vitest";
import { measurePicture, readScene } from "./support/reading.ts";
import { bars, COLOURS, columnPlaces, draw, levelAxis, PLOT, text, uprightAxis } from "./support/svg-chart.ts";

const TOWNS = ["Oslo", "Lima", "Cairo"];

async function sceneOf(categories, parts = []) {
  const heights = categories.map((_, i) => 80 + 30 * i);
  const axes = [uprightAxis(["0", "50", "100"]), levelAxis(categories)];
  return readScene(await draw([...axes, bars(heights), ...parts]));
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

test("swatches that touch each other, with their names on either side, make a legend", async () => {
  const names = ["Never", "Former", "Current"];
  for (const x of [655, 575]) {
    const legend = names.flatMap((name, i) => [
      `<rect x="${x > 600 ? 600 : 650}" y="${100 + 22 * i}" width="40" height="22" fill="${COLOURS[i]}" stroke="#000"/>`,
      text(x, 111 + 22 * i, name, { anchor: "start" }),
    ]);
    expect((await sceneOf(TOWNS, legend)).legend.map(({ name }) => name)).toEqual(names);
  }
});

test("a note with signs in it does not outbid a legend of single letters", async () => {
  const legend = ["A", "B", "C"].map((name, i) => entry(250 + 50 * i, 420, name, COLOURS[i]));
  const note = text(20, 460, "BMI = body mass index; CI = confidence interval", { anchor: "start" });
  expect((await sceneOf(TOWNS, [...legend, note])).legend.map(({ name }) => name)).toEqual(["A", "B", "C"]);
});

test("wrapped labels that nearly touch are parted at their slots", async () => {
  const labels = [
    "Secondary\nschool",
    "College or\nuniversity\nor more",
    "Elementary\nschool",
    "No formal\neducation",
    "Unanswered",
  ];
  expect(labelsOf(await sceneOf(labels))).toEqual(labels.map((label) => label.replaceAll("\n", " ")));
});

test("an axis line that runs on beside two levels of labels does not hide them", async () => {
  const frame = [PLOT.left, 335, PLOT.right].map((x) => `<path d="M${x} ${PLOT.bottom}v55" stroke="#000"/>`);
  const groups = [text(222, PLOT.bottom + 44, "Men"), text(447, PLOT.bottom + 44, "Women")];
  const scene = await sceneOf(["Before", "After", "Before", "After"], [...frame, ...groups]);
  expect(labelsOf(scene)).toEqual(["Men Before", "Men After", "Women Before", "Women After"]);
});

test("the plot ends with its tinted panel where no line frames it", async () => {
  const panel = `<rect x="${PLOT.left}" y="${PLOT.top}" width="450" height="300" fill="#ffc"/>`;
  const legend = ["Boys", "Girls"].map((name, i) => entry(566, 70 + 20 * i, name, COLOURS[i]));
  const parts = [panel, uprightAxis(["0", "50", "100"]), levelAxis(TOWNS), bars([80, 120, 160]), ...legend];
  const { plot, background } = await readScene(await draw(parts, { page: "#eaf2f3" }));
  expect(plot.right).toBeLessThan(PLOT.right + 3);
  expect(background).toEqual([255, 255, 204]);
});

test("times that fit a scale only in part name their bars as printed", async () => {
  const times = ["Baseline", "3 months", "6 months", "12 months", "24 months"];
  const raster = await draw([uprightAxis(["0", "50", "100"]), levelAxis(times), bars([80, 120, 160, 90, 200])]);
  const { table } = await measurePicture(raster);
  expect(table.series[0].points.map(({ x }) => x)).toEqual(times);
});

test("slanted years that nearly touch each name their own bar", async () => {
  const years = Array.from({ length: 26 }, (_, row) => String(1971 + 2 * row));
  const columns = columnPlaces(26).map(
    (x, row) => `<path d="M${x} ${PLOT.bottom}v-${60 + 7 * row}" stroke="#1b6ca8" stroke-width="12"/>`,
  );
  const { table } = await measurePicture(
    await draw([uprightAxis(["0", "50", "100"]), levelAxis(years, 45), ...columns]),
  );
  expect(table.series[0].points.map(({ x }) => x)).toEqual(years);
});
