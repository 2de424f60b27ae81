import type { Library } from "../chart.ts";
import { drawWithChartJs } from "./chart-js.ts";
import { drawWithEcharts } from "./echarts.ts";
import { drawWithPlot } from "./plot.ts";
import { drawWithVegaLite } from "./vega-lite.ts";

export const LIBRARIES: readonly (readonly [name: string, draw: Library])[] = [
  ["vegalite", drawWithVegaLite],
  ["echarts", drawWithEcharts],
  ["chartjs", drawWithChartJs],
  ["plot", drawWithPlot],
];
