import { expect, test } from "vitest";
import { BLACK, BLUE, pdfOf, RED } from "../../documents/test/drawing.ts";
import { measure } from "../src/index.ts";
import { figuresIn, measurePicture, near } from "./support/reading.ts";
import { bars, columnPlaces, draw, levelAxis, PLOT, text, uprightAxis } from "./support/svg-chart.ts";

const SHOPS = ["North", "South", "East", "West"];
const line = (place, numberAt) => [2000, 2005, 2010, 2015, 2020].map((year, index) => place(year, numberAt(index)));

test("a subtitle gives the unit", async () => {
  const headings = [text(335, 18, "Public debt", { size: 19 }), text(335, 41, "(Percent of GDP)")];
  const { title, table } = await measurePicture(
    await draw([...headings, uprightAxis(["0", "10", "20", "30"]), levelAxis(SHOPS), bars([120, 250, 80, 190])]),
  );
  expect([title, table.series[0].unit]).toEqual(["Public debt", "Percent of GDP"]);
});

test("bars with no value axis give the values that they print", async () => {
  const values = [124, 251, 83, 196];
  const printed = columnPlaces(4).map((x, index) => text(x, PLOT.bottom - values[index] - 12, values[index]));
  const { table } = await measurePicture(await draw([levelAxis(SHOPS), bars(values), ...printed]));
  expect(table.series[0].points.map(({ x, value, source }) => [x, value, source])).toEqual(
    SHOPS.map((shop, index) => [shop, values[index], "printed"]),
  );
});

test("curves take the names that stand beside them", async () => {
  const [figure] = await figuresIn(
    await pdfOf((pen) => {
      const place = pen.axes();
      pen.line(
        line(place, (step) => 22 + step * step),
        BLUE,
      );
      pen.line(
        line(place, (step) => 14 - 0.6 * step * step),
        RED,
      );
      pen.text("Imports", ...place(2008, 29), 0.5);
      pen.text("Exports", ...place(2007, 9.5), 0.5);
    }),
  );
  expect(measure(figure).table.series.map(({ name, points }) => [name, points[0].value])).toEqual([
    ["Imports", near(22, 0.01)],
    ["Exports", near(14, 0.01)],
  ]);
});

test("a caption close under an axis is no part of its title", async () => {
  const [figure] = await figuresIn(
    await pdfOf((pen) => {
      pen.lineChart({}, [BLACK]);
      pen.text("Year of survey", 250, 386, 0.5);
      pen.text("Figure 4.", 250, 399, 0.5);
      pen.text("Source: River Office.", 100, 415);
    }),
  );
  expect([measure(figure).table.xName, figure.caption, figure.sourceNote]).toEqual([
    "Year of survey",
    "Figure 4.",
    "Source: River Office.",
  ]);
});

test("dashes that are typed as tick marks are no minus signs", async () => {
  const [figure] = await figuresIn(
    await pdfOf((pen) => {
      const place = pen.axes({ yLabels: false });
      for (const value of [0, 10, 20, 30, 40]) {
        const [x, y] = place(2000, value);
        pen.text(`${value} –`, x - 4, y, 1);
        pen.text(`– ${value}`, x + 304, y);
      }
      pen.line(
        line(place, (step) => 12 + step * step),
        BLUE,
      );
    }),
  );
  expect(measure(figure).table.series[0].points.map(({ value }) => value)).toEqual(
    [12, 13, 16, 21, 28].map((value) => near(value, 0.2)),
  );
});

test("a word at the head of an axis is its unit, and a subtitle may wrap", async () => {
  const [head, wrapped] = await Promise.all(
    [
      (pen) => pen.text("USD/t", 96, 187, 1),
      (pen) => {
        pen.text("Forward exchange rate", 80, 158, 0, 11);
        pen.text("(Percent deviation from the spot rate,", 80, 172);
        pen.text("monthly data)", 80, 184);
      },
    ].map(async (write) => {
      const pdf = await pdfOf((pen) => {
        pen.lineChart();
        write(pen);
      });
      return measure((await figuresIn(pdf))[0]);
    }),
  );
  expect(head.table.series[0].unit).toBe("USD/t");
  expect([wrapped.title, wrapped.unit]).toEqual([
    "Forward exchange rate",
    "Percent deviation from the spot rate, monthly data",
  ]);
});
