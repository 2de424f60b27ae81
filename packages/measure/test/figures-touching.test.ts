import { expect, test } from "vitest";
import { BLACK, BLUE, pdfOf, RED } from "../../documents/test/drawing.ts";
import { measure } from "../src/index.ts";
import { figuresIn, near } from "./support/reading.ts";

const valuesOf = (figure) => measure(figure).table.series.flatMap(({ points }) => points.map(({ value }) => value));
const YEARS = [2000, 2004, 2008, 2012, 2016, 2020];

test("plots that are stacked in one frame are each read on their own scale", async () => {
  const panels = [
    { step: 1, values: [1.2, 2.5, 0.7, 3.1, 2.2, 3.6] },
    { step: 50, values: [160, 30, 85, 120, 45, 175] },
    { step: 2, values: [2.5, 7.1, 4.4, 1.2, 6.3, 3.9] },
  ];
  const pdf = await pdfOf((pen) => {
    for (const [row, { step, values }] of panels.entries()) {
      const [top, bottom] = [200 + 80 * row, 280 + 80 * row];
      const place = (year, value) => [100 + 15 * (year - 2000), bottom - (20 * value) / step];
      pen.line([
        [100, top],
        [400, top],
        [400, bottom],
        [100, bottom],
        [100, top],
      ]);
      for (const tick of [1, 2, 3]) {
        pen.line([
          [97, bottom - 20 * tick],
          [100, bottom - 20 * tick],
        ]);
        pen.text(String(step * tick), 94, bottom - 20 * tick, 1);
      }
      pen.line(values.map((value, index) => place(YEARS[index], value)));
    }
    for (const year of YEARS) pen.text(String(year), 100 + 15 * (year - 2000), 451, 0.5);
  });
  expect((await figuresIn(pdf)).map(valuesOf)).toEqual(
    panels.map(({ step, values }) => values.map((value) => near(value, step / 50))),
  );
});

test("two-digit years that pass a century are one axis", async () => {
  const pdf = await pdfOf((pen) => {
    pen.lineChart({ xLabels: false });
    for (const [index, year] of ["94", "96", "98", "00", "02", "04", "06"].entries()) {
      pen.text(year, 100 + 50 * index, 371, 0.5);
      pen.line(
        [
          [100 + 50 * index, 200],
          [100 + 50 * index, 360],
        ],
        BLACK,
        { borderWidth: 0.2 },
      );
    }
  });
  expect(await figuresIn(pdf)).toHaveLength(1);
});

test("a legend is not lent across a caption", async () => {
  const pdf = await pdfOf((pen) => {
    pen.lineChart({ top: 120 }, [BLUE, RED]);
    pen.text("Figure 1: Rainfall at two stations, in millimetres a month, since the records began.", 100, 320);
    pen.lineChart({ top: 380 }, [BLUE, RED]);
    pen.legend(415, 390, [
      ["Wheat", BLUE],
      ["Barley", RED],
    ]);
  });
  const names = (await figuresIn(pdf)).map((figure) => measure(figure).table.series.map(({ name }) => name));
  expect(names).toEqual([
    ["Series 1", "Series 2"],
    ["Wheat", "Barley"],
  ]);
});

test("a line over bars with no axis takes the values that are printed at it", async () => {
  const [sales, margins] = [
    [412, 468, 530, 605, 577],
    [11.2, 14.9, 12.4, 17.5, 15.1],
  ];
  const pdf = await pdfOf((pen) => {
    const points = margins.map((margin, index) => [140 + 60 * index, 270 - 4 * margin]);
    for (const [index, [x, y]] of points.entries()) {
      pen.box(x - 18, 380 - sales[index] / 5, 36, sales[index] / 5, BLUE);
      pen.text(String(sales[index]), x, 373 - sales[index] / 5, 0.5);
      pen.text(`${margins[index]}%`, x, y - 10, 0.5);
      pen.text(String(2018 + index), x, 391, 0.5);
      pen.dot(x, y, RED);
    }
    pen.line([
      [110, 380],
      [410, 380],
    ]);
    pen.line(points, RED, { borderWidth: 1.4 });
  });
  const { series } = measure((await figuresIn(pdf))[0]).table;
  expect(series.map(({ mark, unit, points }) => [mark, unit, points.map(({ value }) => value)])).toEqual([
    ["bar", undefined, sales],
    ["line", "%", margins],
  ]);
});
