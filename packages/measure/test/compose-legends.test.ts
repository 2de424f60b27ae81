import { expect, test } from "vitest";
import { readScene } from "./support/reading.ts";
import { bars, COLOURS, columnPlaces, draw, levelAxis, text, uprightAxis } from "./support/svg-chart.ts";

const AXES = [uprightAxis(["0", "50", "100"]), levelAxis(["Oslo", "Lima", "Cairo"])];
const NAMES = ["Coal", "Natural gas", "Wind"];

const SWATCHES = {
  patch: (x, y, colour) => `<rect x="${x - 14}" y="${y - 6}" width="14" height="12" fill="${colour}"/>`,
  marker: (x, y, colour) => `<circle cx="${x - 6}" cy="${y}" r="5" fill="${colour}"/>`,
  line: (x, y, colour) => `<path d="M${x - 36} ${y}h36" stroke="${colour}" stroke-width="2"/>`,
};

function entry(x, y, name, swatch) {
  return swatch + text(x + 7, y, name, { anchor: "start" });
}

async function sceneOf(parts) {
  return readScene(await draw([...AXES, ...parts]));
}

function hexOf(colour) {
  return `#${colour.map((channel) => Math.round(channel).toString(16).padStart(2, "0")).join("")}`;
}

test.each([
  ["patch", "beside the plot", (i) => [610, 100 + 24 * i]],
  ["line", "inside the plot", (i) => [440, 90 + 24 * i]],
  ["marker", "in a row under the plot", (i) => [[200, 280, 410][i], 430]],
  ["patch", "in two columns", (i) => [220 + 150 * (i % 2), 20 + 22 * (i >> 1)]],
])("%s swatches %s", async (shape, _, place) => {
  const { legend, words } = await sceneOf(
    NAMES.map((name, i) => entry(...place(i), name, SWATCHES[shape](...place(i), COLOURS[i]))),
  );
  expect(legend.map((one) => [one.name, one.shape, hexOf(one.colour)])).toEqual(
    NAMES.map((name, i) => [name, shape, COLOURS[i]]),
  );
  expect(words).toEqual([]);
});

test.each([16, 18, 20])("a sign within a name is no swatch, in type of %d pixels with wide spaces", async (size) => {
  const names = ["Chad", "Trinidad & Tobago", "Bosnia & Herzegovina"];
  const entries = names.map((name, i) => {
    const x = [60, 170, 440][i];
    const label = text(x + 7, 430, name.replace("&", "&amp;"), { anchor: "start", size });
    return `${SWATCHES.patch(x, 430, COLOURS[i])}<g font-family="monospace">${label}</g>`;
  });
  expect((await sceneOf(entries)).legend.map(({ name }) => name)).toEqual(names);
});

test("black dashes and markers stay out of the names and within the swatches", async () => {
  const entries = ["none", "7 4", "2 3"].map((dashes, i) => {
    const y = 100 + 24 * i;
    const sample = `<path d="M580 ${y}h40" stroke="#000" stroke-width="1.5" stroke-dasharray="${dashes}"/><circle cx="600" cy="${y}" r="4.5" stroke="#000" fill="${i ? "#fff" : "#000"}"/>`;
    return entry(618, y, NAMES[i], sample);
  });
  const { legend } = await sceneOf(entries);
  expect(legend.map(({ name }) => name)).toEqual(NAMES);
  for (const { swatch } of legend) expect(swatch.right - swatch.left).toBeGreaterThan(34);
});

test("a white swatch with an outline, and a name that wraps", async () => {
  const hollow = `<rect x="590.5" y="94.5" width="11" height="11" fill="#fff" stroke="#000"/>`;
  const { legend } = await sceneOf([
    entry(600, 100, "Before the", hollow),
    text(607, 117, "reform", { anchor: "start" }),
    entry(600, 142, "After", SWATCHES.patch(602, 142, "#000")),
  ]);
  expect(legend.map(({ name, colour }) => [name, hexOf(colour)])).toEqual([
    ["Before the reform", "#ffffff"],
    ["After", "#000000"],
  ]);
});

test("swatches to the right of their names", async () => {
  const entries = NAMES.map(
    (name, i) => text(680, 100 + 24 * i, name, { anchor: "end" }) + SWATCHES.patch(704, 100 + 24 * i, COLOURS[i]),
  );
  expect((await sceneOf(entries)).legend.map(({ name, colour }) => [name, hexOf(colour)])).toEqual(
    NAMES.map((name, i) => [name, COLOURS[i]]),
  );
});

test("values on and in bars are words", async () => {
  const [a, b, c] = columnPlaces(3);
  const { words, legend } = await sceneOf([
    bars([120, 250, 80]),
    text(a, 228, "40.5"),
    text(b, 200, "83%", { fill: "#fff" }),
    text(c, 268, "7"),
  ]);
  expect(words.map((word) => word.text).sort()).toEqual(["40.5", "7", "83%"]);
  expect(legend).toEqual([]);
});

test("markers and dashes are neither words nor covered", async () => {
  const marks = Array.from({ length: 24 }, (_, i) => {
    const [x, y] = [135 + 17 * i, 100 + ((i * 53) % 170)];
    return [
      `<circle cx="${x}" cy="${y}" r="4.5" fill="none" stroke="#000"/>`,
      `<path d="M${x - 4} ${y - 4}l8 8m0 -8l-8 8" stroke="#000"/>`,
    ][i % 2];
  });
  const { words, legend, covered } = await sceneOf([
    ...marks,
    `<path d="M130 340L540 290" stroke="#000" stroke-dasharray="8 4"/>`,
  ]);
  expect([words, legend]).toEqual([[], []]);
  expect(covered.filter(({ left, top }) => left > 110 && top < 360)).toEqual([]);
});

const namesIn = async (parts) => (await sceneOf(parts)).legend.map(({ name }) => name);
const column = (names, x, y, step) =>
  names.map((name, i) => entry(x, y + step * i, name, SWATCHES.patch(x, y + step * i, COLOURS[i])));

test("monospace names keep their words, over grid lines and with no frame", async () => {
  const names = ["Korea, Rep.", "High income", "St. Kitts and Nevis"];
  const grid = [100, 124, 148].map((y) => `<path d="M110 ${y}H560" stroke="#999"/>`);
  expect(await namesIn([...grid, `<g font-family="monospace">${column(names, 340, 100, 24).join("")}</g>`])).toEqual(
    names,
  );
});

test("names that wrap round the middle of their swatches", async () => {
  const rows = [
    [100, "Primary"],
    [116, "school"],
    [146, "Leisure time"],
    [162, "physical"],
    [178, "activity"],
  ].map(([y, row]) => text(617, y, row, { anchor: "start" }));
  const swatches = [108, 162].map((y, i) => SWATCHES.patch(610, y, COLOURS[i]));
  expect(await namesIn([...rows, ...swatches])).toEqual(["Primary school", "Leisure time physical activity"]);
});

test("patterned swatches set close in a row", async () => {
  const fills = ["", "M3 0v11M6 0v11M9 0v11", "M0 4h11M0 8h11"];
  const entries = fills.map(
    (fill, i) =>
      `<g transform="translate(${200.5 + 72 * i} 424.5)" stroke="#000"><rect width="11" height="11" fill="${i ? "#fff" : "#000"}"/><path d="${fill}"/></g>${text(215 + 72 * i, 430, `Day ${i + 2}`, { anchor: "start" })}`,
  );
  expect(await namesIn(entries)).toEqual(["Day 2", "Day 3", "Day 4"]);
});

test("single letters, one over the other", async () => {
  expect(await namesIn(column(["A", "B", "C"], 610, 100, 17))).toEqual(["A", "B", "C"]);
});

test("a row of years with swatches is no axis", async () => {
  const years = ["2003", "2005", "2007"];
  const entries = years.map((year, i) =>
    entry(200 + 110 * i, 430, year, SWATCHES.patch(200 + 110 * i, 430, COLOURS[i])),
  );
  const { legend, axes } = await readScene(await draw([AXES[0], levelAxis(["", "", ""]), ...entries]));
  expect([legend.map(({ name }) => name), axes.bottom?.scale]).toEqual([years, undefined]);
});
