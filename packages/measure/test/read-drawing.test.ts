import { degrees, rgb, StandardFonts } from "pdf-lib";
import { expect, test } from "vitest";
import { BLACK, BLUE, pdfOf, RED } from "../../documents/test/drawing.ts";
import { measure } from "../src/index.ts";
import { figuresIn, near } from "./support/reading.ts";

const YEARS = Array.from({ length: 21 }, (_, index) => 2000 + index);
const wave = (phase, years = YEARS) => years.map((year) => [year, 20 + 13.7 * Math.sin(1.3 * year + phase)]);
const through = (place, points) => points.map((point) => place(...point));

async function read(draw) {
  const [figure] = await figuresIn(await pdfOf((pen) => draw(pen, pen.axes())));
  return measure(figure);
}

/** To a ten-thousandth of the axis. */
function expectExact({ points }, truth) {
  const yearOf = ({ xDate }) => (xDate.length === 4 ? Number(xDate) : 1970 + Date.parse(xDate) / (365.25 * 864e5));
  expect(points.map(yearOf)).toEqual(truth.map(([x]) => near(x, 0.01)));
  expect(points.map(({ value }) => value)).toEqual(truth.map(([, value]) => expect.closeTo(value, 2)));
  expect(new Set(points.map(({ source }) => source))).toEqual(new Set(["vector"]));
  for (const [index, { value, error }] of points.entries())
    expect(Math.abs(value - truth[index][1])).toBeLessThanOrEqual(error);
}

test("a dense line gives each of its vertices, though it is drawn in pieces over shading and a guide", async () => {
  const truth = wave(
    0,
    Array.from({ length: 401 }, (_, index) => 2000 + index / 20),
  );
  const { table } = await read((pen, place) => {
    pen.box(150, 200, 30, 160, rgb(0.85, 0.85, 0.85));
    pen.line(
      through(
        place,
        YEARS.map((year) => [year, 37]),
      ),
      RED,
    );
    for (const start of [0, 200]) pen.line(through(place, truth.slice(start, start + 201)), BLUE);
  });
  expect(table.series).toHaveLength(1);
  expectExact(table.series[0], truth);
});

test("lines of one colour are named by their dashes, and a gap stays empty", async () => {
  const dashed = { borderDashArray: [4, 2], borderWidth: 1.4 };
  const broken = wave(2).filter(([year]) => year !== 2008);
  const { table } = await read((pen, place) => {
    pen.line(through(place, wave(0)), BLACK, dashed);
    for (const part of [broken.slice(0, 8), broken.slice(8)])
      pen.line(through(place, part), BLACK, { borderWidth: 1.4 });
    pen.legend(415, 210, [
      ["Rain", BLACK],
      ["Snow", BLACK, dashed],
    ]);
  });
  expect(table.series.map(({ name }) => name)).toEqual(["Rain", "Snow"]);
  expectExact(table.series[0], broken);
  expectExact(table.series[1], wave(0));
});

test("a line's markers are no second series, and a line that is painted over is none at all", async () => {
  const { table } = await read((pen, place) => {
    pen.line(through(place, wave(1)), RED);
    pen.box(101, 201, 298, 158, rgb(1, 1, 1));
    pen.line(through(place, wave(0)), BLUE);
    for (const point of through(place, wave(0))) pen.dot(...point, BLUE);
  });
  expect(table.series).toHaveLength(1);
  expectExact(table.series[0], wave(0));
});

test("markers that overlap are each read, and their trend line is a fit apart from them", async () => {
  const truth = [
    [2003.21, 11.5],
    [2003.3, 11.9],
    [2007.77, 30.02],
    [2012.4, 8.8],
    [2012.45, 25.1],
    [2018.06, 33.3],
  ];
  const { table } = await read((pen, place) => {
    for (const point of truth) pen.dot(...place(...point), RED);
    pen.line([place(2001, 10), place(2019, 30)]);
  });
  expect(table.series.map(({ mark }) => mark)).toEqual(["point", "fit"]);
  expectExact(table.series[0], truth);
});

test("stacked areas give each segment's own size", async () => {
  const [lower, upper] = [0, 2].map((phase) => wave(phase).map(([year, value]) => [year, value / 2]));
  const top = lower.map(([year, value], index) => [year, value + upper[index][1]]);
  const { table, stacked } = await read((pen, place) => {
    pen.fill(`M${through(place, [[2000, 0], ...lower, [2020, 0]]).join("L")}Z`, BLUE);
    pen.fill(`M${through(place, [...top, ...lower.toReversed()]).join("L")}Z`, RED);
  });
  expect(stacked).toBe(true);
  expectExact(table.series[0], lower);
  expectExact(table.series[1], upper);
});

test("bars end where their rectangles do", async () => {
  const truth = [
    [2005, 12.345],
    [2010, 31.07],
    [2015, 22.222],
  ];
  const { table } = await read((pen, place) => {
    for (const [year, value] of truth) pen.box(...place(year - 1.5, value), 45, 4 * value, BLUE);
  });
  expect(table.series.map(({ mark }) => mark)).toEqual(["bar"]);
  expectExact(table.series[0], truth);
});

test("outlined areas that are painted over each other are not taken for lines", async () => {
  const { table } = await read((pen, place) => {
    for (const [share, colour] of [
      [1, RED],
      [0.5, BLUE],
    ]) {
      const edge = through(
        place,
        wave(0).map(([year, value]) => [year, share * value]),
      );
      pen.fill(`M${[place(2000, 0), ...edge, place(2020, 0)].join("L")}Z`, colour);
      pen.line(edge);
    }
  });
  expect(table.series.map(({ mark }) => mark)).toEqual(["area", "area"]);
});

test("markers that are set in a symbol font are points", async () => {
  const truth = wave(0).filter(([year]) => year % 2 === 1);
  const { table } = await read(async (pen, place) => {
    const font = await pen.pdf.embedFont(StandardFonts.ZapfDingbats);
    for (const [x, y] of through(place, truth))
      pen.page.drawText("●", {
        x: x - font.widthOfTextAtSize("●", 7) / 2,
        y: pen.page.getHeight() - y - 0.347 * 7,
        size: 7,
        font,
        color: BLUE,
      });
  });
  expect(table.series.map(({ mark }) => mark)).toEqual(["point"]);
  expect(table.series[0].points.map(({ value }) => value)).toEqual(truth.map(([, value]) => near(value, 0.05)));
});

test("a curve keeps a flat start that is drawn apart from the rest", async () => {
  const falling = [
    [2008, 33],
    [2011, 31],
    [2014, 24],
    [2017, 13],
    [2020, 4],
  ];
  const { table } = await read((pen, place) => {
    pen.line(through(place, falling), BLUE, { borderWidth: 1.6 });
    pen.line(
      through(place, [
        [2000, 33],
        [2008, 33],
      ]),
      BLUE,
      { borderWidth: 1.6 },
    );
  });
  expectExact(table.series[0], [[2000, 33], ...falling]);
});

test("a callout in the style of its series does not take the series' name", async () => {
  const truth = wave(0).map(([year, value]) => [year, value / 2]);
  const { table } = await read((pen, place) => {
    const outline = [
      [150, 215],
      [180, 215],
      [220, 215],
      [220, 230],
      [220, 245],
      [185, 245],
      [170, 280],
      [172, 245],
      [150, 245],
      [150, 215],
    ];
    pen.line(outline, BLUE, { borderWidth: 1.4 });
    pen.text("A wet spring", 185, 230, 0.5);
    pen.line(through(place, truth), BLUE, { borderWidth: 1.6 });
    pen.legend(415, 210, [["Rain", BLUE]]);
  });
  expect(table.series.map(({ name }) => name)).toEqual(["Rain"]);
  expectExact(table.series[0], truth);
});

test("shading that was cut into scraps gives no series, and leaves the line in no doubt", async () => {
  const { table } = await read((pen, place) => {
    for (const [left, width] of [
      [120, 14],
      [190, 31],
      [300, 9],
      [340, 22],
    ])
      for (const top of [200, 240, 280, 320]) pen.box(left, top + 0.3, width, 39.4, rgb(0.78, 0.77, 0.77));
    pen.line(through(place, wave(0)), BLUE, { borderWidth: 1.4 });
  });
  expect(table.series).toHaveLength(1);
  expectExact(table.series[0], wave(0));
  expect(table.series[0].points.flatMap(({ doubts = [] }) => doubts)).toEqual([]);
});

test("a series is on the axis whose title shares a word with its name", async () => {
  const { table } = await read((pen, place) => {
    for (const tick of [0, 1, 2, 3, 4]) pen.text(String(200 * tick), 406, place(2020, 10 * tick)[1]);
    for (const [title, x] of [
      ["Output (tonnes)", 74],
      ["Workers (thousands)", 438],
    ])
      pen.page.drawText(title, { x, y: pen.page.getHeight() - 320, size: 9, rotate: degrees(90) });
    pen.line(through(place, wave(0)), RED, { borderWidth: 1.4 });
    pen.line(through(place, wave(2)), BLUE, { borderWidth: 1.4 });
    pen.legend(200, 395, [
      ["Factory workers", RED],
      ["Steel output", BLUE],
    ]);
  });
  expect(table.series.map(({ name, axis }) => [name, axis])).toEqual([
    ["Factory workers", 1],
    ["Steel output", 0],
  ]);
});

test("a sliver of shading between two lines is no third line", async () => {
  const lower = wave(0).map(([year, value]) => [year, value / 2]);
  const upper = lower.map(([year, value], index) => [year, value + (index < 5 ? 0.15 * index : 0.9 * index)]);
  const { table } = await read((pen, place) => {
    const sliver = [...upper.slice(0, 5), ...lower.slice(0, 5).reverse()];
    pen.fill(`M${through(place, sliver).join("L")}Z`, rgb(0.9, 0.7, 0.5));
    pen.line(through(place, upper), RED);
    pen.line(through(place, lower), BLUE);
  });
  expect(table.series).toHaveLength(2);
  expectExact(table.series[0], upper);
  expectExact(table.series[1], lower);
});
