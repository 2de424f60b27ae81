import { pageOfPixels } from "@unchart/documents";
import { applyTransform, centreOf, pixelOf, valueAt } from "@unchart/table";
import { describe, expect, test } from "vitest";
import { findFigures, sceneOf as sceneOfCutting } from "../src/index.ts";
import { readScene } from "./support/reading.ts";
import { bars, columnPlaces, draw, levelAxis, PLOT, rowPlaces, text, uprightAxis } from "./support/svg-chart.ts";

const TOWNS = ["Oslo", "Lima", "Cairo", "Quito"];
const TENS = ["0", "20", "40", "60", "80"];
const HEIGHTS = [120, 250, 80, 190];

async function sceneOf(parts, options = {}) {
  return readScene(await draw(parts, options));
}

function labelsOf(axis) {
  return axis.ticks.map(({ label }) => label);
}

function expectEnds(axis, low, high) {
  expect(pixelOf(axis.scale, low)).toBeCloseTo(PLOT.bottom, 0);
  expect(pixelOf(axis.scale, high)).toBeCloseTo(PLOT.top, 0);
}

const power = (exponent) => `10<tspan dy="-6" font-size="11">${exponent}</tspan>`;

describe("value axes", () => {
  test("a plain chart gives its plot, axes and titles", async () => {
    const titles = [
      text(335, 25, "Rain by town", { size: 20 }),
      text(40, 210, "Rain (mm)", { angle: 90 }),
      text(335, 415, "Town"),
    ];
    const scene = await sceneOf([bars(HEIGHTS), uprightAxis(TENS), levelAxis(TOWNS), ...titles]);
    expectEnds(scene.axes.left, 0, 80);
    expect(labelsOf(scene.axes.bottom)).toEqual(TOWNS);
    for (const [i, x] of columnPlaces(4).entries()) expect(scene.axes.bottom.ticks[i].pixel).toBeCloseTo(x, 0);
    for (const side of ["left", "top", "right", "bottom"])
      expect(Math.abs(scene.plot[side] - PLOT[side])).toBeLessThan(3);
    expect([scene.title, scene.axes.left.title, scene.axes.bottom.title]).toEqual([
      "Rain by town",
      "Rain (mm)",
      "Town",
    ]);
    expect(scene).toMatchObject({ legend: [], words: [], background: [255, 255, 255] });
    expect(scene.axes.left.isDoubtful).toBe(false);
  });

  test.each([
    [["0", "2,000", "4,000", "6,000", "0,000", "10,000", "12,000"], 0, 12000],
    [["0", "2.000", "4.000", "6.000", "0.000", "10.000", "12.000"], 0, 12000],
    [["2,000", "4,000", "6,000", "0,000", "10,000", "12,000"], 2000, 12000],
    [["−100,00", "−50,000", "0", "50,000", "100.000", "150,000"], -100000, 150000],
    [["50,000", "100,00", "150,000", "200,000", "250,000"], 50000, 250000],
    [["0", "5,000", "10.000", "15.000", "20,000", "25.000", "30.000"], 0, 30000],
    [["5,000", "10.000", "15.000", "20.000", "25.000"], 5000, 25000],
    [["0", "2.500", "5.000", "7,500", "10.000"], 0, 10000],
    [["0,000", "2,000", "4,000", "6,000", "8,000"], 0, 8],
  ])("misread labels do not decide the decimal mark: %j", async (labels, low, high) => {
    expectEnds((await sceneOf([uprightAxis(labels), levelAxis(TOWNS)])).axes.left, low, high);
  });

  test("a speck in one year gives the others no decimal point", async () => {
    const years = ["1960", "1970", "19.80", "1990", "2000", "2010"];
    const { axes } = await sceneOf([uprightAxis(TENS), levelAxis(years)]);
    expect(valueAt(axes.bottom.scale, columnPlaces(6)[2])).toBeCloseTo(1980, 0);
  });

  test("many years that stand on end do not turn the picture", async () => {
    const years = Array.from({ length: 22 }, (_, i) => String(1990 + i));
    const names = ["Oman", "Chad", "Peru"].map((name, i) => text(580, 70 + 20 * i, name, { anchor: "start" }));
    const parts = [uprightAxis(["0", "1", "2", "3"]), levelAxis(years, 90), bars(years.map((_, i) => 90 + 9 * i))];
    expectEnds((await sceneOf([...parts, ...names])).axes.left, 0, 3);
  });

  test.each([
    ["minus signs", ["−80", "−60", "−40", "−20"], -80, -20],
    ["brackets", ["(40)", "(20)", "0", "20"], -40, 20],
    ["decimal commas", ["0,25", "0,50", "0,75", "1,00"], 0.25, 1],
    ["dots between thousands", ["500", "1.000", "1.500", "2.000"], 500, 2000],
    ["spaces between thousands", ["0", "10 000", "20 000", "30 000"], 0, 30000],
    ["currency and suffixes", ["$0", "$500k", "$1M", "$1.5M"], 0, 1.5e6],
    ["values that grow downward", ["30", "20", "10", "0"], 30, 0],
    ["powers of ten", [1, 2, 3, 4].map(power), 10, 1e4],
    ["negative powers", ["−4", "−3", "−2", "−1"].map(power), 1e-4, 0.1],
  ])("%s", async (_, labels, low, high) => {
    const { axes } = await sceneOf([uprightAxis(labels), levelAxis(TOWNS)]);
    expectEnds(axes.left, low, high);
    expect(axes.left.isDoubtful).toBe(false);
  });

  test.each([
    ["1e9", 1e9],
    [`×${power("−3")}`, 1e-3],
  ])("the multiplier %s above the axis", async (multiplier, factor) => {
    const { axes } = await sceneOf([
      uprightAxis(TENS),
      levelAxis(TOWNS),
      text(PLOT.left, 46, multiplier, { anchor: "start" }),
    ]);
    expectEnds(axes.left, 0, 80 * factor);
  });

  test.each([
    ["powers", ["−3", "−2", "−1", "0"].map(power), 1e-3, 1],
    ["minus signs", ["-80", "-60", "-40", "-20"], -80, -20],
  ])("%s in small print", async (_, labels, low, high) => {
    const { axes } = await sceneOf([uprightAxis(labels), levelAxis(TOWNS)], { zoom: 0.65 });
    expect(Math.abs(pixelOf(axes.left.scale, low) - 0.65 * PLOT.bottom)).toBeLessThan(1);
    expect(Math.abs(pixelOf(axes.left.scale, high) - 0.65 * PLOT.top)).toBeLessThan(1);
  });

  test("minor ticks do not draw a log scale off its major ones", async () => {
    const minor = [0, 1, 2].flatMap((decade) =>
      [2, 3, 4, 5, 6, 7, 8, 9].map(
        (step) => `<path d="M110 ${360 - 100 * (decade + Math.log10(step))}h-3" stroke="#000"/>`,
      ),
    );
    expectEnds((await sceneOf([uprightAxis([0, 1, 2, 3].map(power)), levelAxis(TOWNS), ...minor])).axes.left, 1, 1000);
  });

  test("upright labels", async () => {
    expectEnds((await sceneOf([uprightAxis(TENS, "left", 90), levelAxis(TOWNS)])).axes.left, 0, 80);
  });

  test("two value axes, each with its unit", async () => {
    const { axes } = await sceneOf([uprightAxis(TENS), uprightAxis(["5%", "10%", "15%"], "right"), levelAxis(TOWNS)]);
    expectEnds(axes.left, 0, 80);
    expectEnds(axes.right, 5, 15);
    expect([axes.left.unit, axes.right.unit]).toEqual([undefined, "%"]);
  });

  test("one wrong label is outvoted and repaired", async () => {
    const { axes } = await sceneOf([uprightAxis(["0", "20", "90", "60", "80", "100"]), levelAxis(TOWNS)]);
    expectEnds(axes.left, 0, 100);
    expect(labelsOf(axes.left)).toEqual(["100", "80", "60", "40", "20", "0"]);
  });

  test("a broken axis has the right scale on each side of its break", async () => {
    const { axes } = await sceneOf([uprightAxis(["0", "10", "20", "30", "200", "210"]), levelAxis(TOWNS)]);
    expect([330, 170, 130, 90].map((y) => valueAt(axes.left.scale, y))).toEqual(
      [5, 31.67, 198.33, 205].map((value) => expect.closeTo(value, 0)),
    );
  });

  test("grid lines place a scale that has no axis line", async () => {
    const grid = rowPlaces(5).map(
      (y, i) => `<path d="M110 ${y}H560" stroke="#ddd"/>${text(100, y - 2, TENS[i], { anchor: "end" })}`,
    );
    const names = columnPlaces(4).map((x, i) => text(x, 380, TOWNS[i]));
    expectEnds((await sceneOf([...grid, ...names])).axes.left, 0, 80);
  });
});

describe("x labels", () => {
  const NAMES = ["Portugal", "New Zealand", "Chad", "Viet Nam", "Norway", "Peru", "Sri Lanka"];

  test.each([30, 45, 90])("turned by %i degrees", async (angle) => {
    const { axes } = await sceneOf([uprightAxis(TENS), levelAxis(NAMES, angle)]);
    expect(labelsOf(axes.bottom)).toEqual(NAMES);
    for (const [i, x] of columnPlaces(7).entries()) expect(axes.bottom.ticks[i].pixel).toBeCloseTo(x, 0);
  });

  test("wrapped, and apart from the axis's title", async () => {
    const { axes } = await sceneOf([
      uprightAxis(TENS),
      levelAxis(["Public\ntransport", "Car", "On foot or\nby bicycle"]),
      text(335, 425, "Journey"),
    ]);
    expect([...labelsOf(axes.bottom), axes.bottom.title]).toEqual([
      "Public transport",
      "Car",
      "On foot or by bicycle",
      "Journey",
    ]);
  });

  test.each([
    ["year", ["1990", "2000", "2010", "2020"], 1990],
    ["month", ["Nov 2019", "Jan 2020", "Mar 2020", "May 2020"], 2019 + 10 / 12],
    ["quarter", ["Q3 2020", "Q4 2020", "Q1 2021", "Q2 2021"], 2020.5],
  ])("dates by %s", async (unit, labels, first) => {
    const { axes } = await sceneOf([uprightAxis(TENS), levelAxis(labels)]);
    expect(axes.bottom.calendar.unit).toBe(unit);
    expect(valueAt(axes.bottom.scale, columnPlaces(4)[0])).toBeCloseTo(first, 1);
  });

  test.each([
    [["1991", "1993", "1995", "1998", "2000", "2002"]],
    [["2009/10", "2010/11", "2011/12", "2012/13"]],
    [["01", "02", "03", "04"]],
  ])("%j stay as printed", async (labels) => {
    expect(labelsOf((await sceneOf([uprightAxis(TENS), levelAxis(labels)])).axes.bottom)).toEqual(labels);
  });

  test("names beside level bars, whose printed values are no axis", async () => {
    const rows = ["Rye", "Winter wheat", "Oats", "Barley"].map((name, i) => {
      const [y, width] = [100 + 70 * i, 150 + 3 * i];
      return `<rect x="166" y="${y - 20}" width="${width}" height="40" fill="#1b6ca8"/>${text(156, y, name, { anchor: "end" })}${text(174 + width, y, `${33 + i}`, { anchor: "start" })}`;
    });
    const scene = await sceneOf([...rows, levelAxis(["0", "25", "50", "75"])]);
    expect(labelsOf(scene.axes.left)).toEqual(["Rye", "Winter wheat", "Oats", "Barley"]);
    expect(scene.words.map((word) => word.text).sort()).toEqual(["33", "34", "35", "36"]);
    expect(scene.legend).toEqual([]);
  });
});

describe("pictures", () => {
  const CHART = [bars(HEIGHTS), uprightAxis(TENS), levelAxis(TOWNS)];

  test("a dark theme", async () => {
    const scene = await sceneOf(CHART, { page: "#181a20", ink: "#ddd" });
    expectEnds(scene.axes.left, 0, 80);
    expect(scene.background).toEqual([0x18, 0x1a, 0x20]);
  });

  test.each([{ turn: 2.5 }, { turn: 90 }, { turn: -91 }, { turn: 180 }, { zoom: 4 }])(
    "%j maps back to the figure",
    async ({ turn = 0, zoom = 1 }) => {
      const figure = await draw(CHART, { turn, zoom });
      const { axes, plot, toFigure } = await readScene(figure);
      expect(labelsOf(axes.bottom)).toEqual(TOWNS);
      const [x, y] = applyTransform(toFigure, [plot.left, pixelOf(axes.left.scale, 80)]);
      const [dx, dy, radians] = [(PLOT.left - 370) * zoom, (PLOT.top - 240) * zoom, (turn * Math.PI) / 180];
      const expected = [
        figure.width / 2 + dx * Math.cos(radians) - dy * Math.sin(radians),
        figure.height / 2 + dx * Math.sin(radians) + dy * Math.cos(radians),
      ];
      expect(Math.hypot(x - expected[0], y - expected[1])).toBeLessThan(1.5 * zoom);
    },
  );

  test("a tinted panel with white grid lines is the background", async () => {
    const grid = rowPlaces(5).map((y) => `<path d="M110 ${y}H560" stroke="#fff"/>`);
    const scene = await sceneOf([`<rect x="110" y="60" width="450" height="300" fill="#ebebeb"/>`, ...grid, ...CHART]);
    expect(scene.background).toEqual([235, 235, 235]);
  });

  test("a picture with no axes takes its background from inside its border", async () => {
    const card = `<rect x="15" y="15" width="710" height="450" fill="#fff"/><circle cx="370" cy="240" r="200" fill="#1b6ca8"/>`;
    expect(await sceneOf([card], { page: "#dde" })).toMatchObject({ axes: {}, background: [255, 255, 255] });
  });

  test("labels that are tangled in a pattern are found", async () => {
    const mesh = Array.from({ length: 30 }, (_, i) => `<path d="M20 ${16 * i}l84 40" stroke="#000" opacity="0.55"/>`);
    const { axes } = await sceneOf([...mesh, uprightAxis(["100", "200", "300", "400", "500"]), levelAxis(TOWNS)]);
    expect(Math.abs(pixelOf(axes.left.scale, 300) - 210)).toBeLessThan(2);
  });

  test("a text layer replaces OCR where it covers the text", async () => {
    const figure = await draw(CHART);
    const { box } = (await readScene(figure)).axes.bottom.ticks[0];
    const word = {
      text: "Осло",
      box,
      angle: 0,
      confidence: 1,
      colour: [17, 17, 17],
      centre: centreOf(box),
      height: 11,
    };
    const [found] = await findFigures({ ...pageOfPixels(figure), words: [word] }, true);
    const { axes } = sceneOfCutting(found.cutting, found);
    expect(labelsOf(axes.bottom)).toEqual(["Осло", ...TOWNS.slice(1)]);
  });

  test.each([
    [1, 1],
    [10000, 20],
    [20, 3000],
    [400, 300],
  ])("%i by %i pixels, blank or noise, have no axes", async (width, height) => {
    let seed = 1;
    const noise = () => {
      seed = (seed * 48271) % 2147483647;
      return seed % 256;
    };
    for (const rgb of [new Uint8Array(3 * width * height).fill(255), new Uint8Array(3 * width * height).map(noise)]) {
      expect((await readScene({ width, height, rgb })).axes).toEqual({});
    }
  });
});
