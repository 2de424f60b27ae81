import { pageOfPixels } from "@unchart/documents";
import { expect, test } from "vitest";
import { findFigures, measure } from "../src/index.ts";
import { near } from "./support/reading.ts";
import { bars, draw, levelAxis, uprightAxis } from "./support/svg-chart.ts";

test("two charts in one picture are each read on their own axis", async () => {
  const chart = (left, labels, heights) =>
    `<g transform="translate(${left} 90) scale(0.65)">${uprightAxis(labels)}${levelAxis(["Oak", "Ash", "Elm"])}${bars(heights)}</g>`;
  const charts = [
    chart(-25, ["0", "10", "20", "30"], [100, 250, 180]),
    chart(350, ["0", "200", "400", "600"], [220, 60, 140]),
  ];
  const figures = await findFigures(pageOfPixels(await draw(charts, { zoom: 1.5 })), true);
  expect(figures.map((figure) => measure(figure).table.series[0].points.map(({ value }) => value))).toEqual([
    [10, 25, 18].map((value) => near(value, 0.2)),
    [440, 120, 280].map((value) => near(value, 4)),
  ]);
});
