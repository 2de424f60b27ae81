import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { type Assessment, type Evaluation, headlineOf, LOSSES, type Summary } from "../evaluate/assess.ts";
import { Markup, markup } from "../markup.ts";
import { pointsOf } from "../score/hits.ts";
import type { Sheet } from "../score/sheet.ts";

const COLOURS = ["#2f6fb5", "#e08a1e", "#2c9a6c", "#b8497f", "#7a66c2", "#8a6d4b"];
const WIDTH = 500;
const LONGEST_LABEL = 18;

function shortened(label: string): string {
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
}

function drawn(options: Plot.PlotOptions): Markup {
  const { document } = parseHTML("<html></html>");
  const plot = Plot.plot({ width: WIDTH, height: 280, marginBottom: 40, marginTop: 28, ...options, document });
  // The page styles every plot at once.
  plot.querySelector("style").remove();
  return new Markup(plot.outerHTML);
}

function colourOf(index: number): string {
  return COLOURS[index % COLOURS.length]!;
}

function legend(names: readonly string[]): Markup {
  const keys = names.map((name, index) => markup`<li><i style="background:${colourOf(index)}"></i>${name}</li>`);
  return markup`<ul class="legend">${keys}</ul>`;
}

export function lossPlot(summaries: readonly (readonly [string, Summary])[]): Markup {
  const bars = summaries.flatMap(([name, { loss }]) => LOSSES.map((part) => ({ name, part, points: loss![part] })));
  const plot = drawn({
    height: 50 + 30 * summaries.length,
    marginLeft: 110,
    marginTop: 6,
    x: { label: "points of strict lost", grid: true, nice: true, labelArrow: false },
    y: { label: null, domain: summaries.map(([name]) => name), tickFormat: shortened, tickSize: 0, padding: 0.3 },
    color: { domain: LOSSES, range: COLOURS },
    marks: [Plot.barX(bars, { x: "points", y: "name", fill: "part" })],
  });
  return markup`${legend(LOSSES)}${plot}`;
}

/** Each way's charts from its worst to its best, which shows whether a loss is a few failures or spread thin. */
export function spreadPlot(ways: readonly Evaluation[], score: string): Markup {
  const lines = ways.map(({ each }, index) => {
    const sorted = each.map(headlineOf).sort((a, b) => a - b);
    const steps = [...sorted, sorted.at(-1)].map((value, rank) => [(100 * rank) / sorted.length, value]);
    return Plot.line(steps, { stroke: colourOf(index), strokeWidth: 2, curve: "step-after" });
  });
  const plot = drawn({
    x: { label: "charts, worst first (%)", labelArrow: false },
    y: { label: score, domain: [0, 100], grid: true, labelArrow: false },
    marks: lines,
  });
  return markup`${legend(ways.map(({ way }) => way))}${plot}`;
}

export function rankingPlot(each: readonly Assessment[], score: string): Markup {
  const dots = Plot.dot(
    each.filter(({ uncertainty }) => uncertainty !== undefined),
    { x: "uncertainty", y: headlineOf, fill: COLOURS[0], fillOpacity: 0.6, r: 4, title: ({ chart }) => chart.name },
  );
  return drawn({
    x: { label: "uncertainty", type: "sqrt", ticks: 6, inset: 8, labelArrow: false },
    y: { label: score, nice: true, grid: true, labelArrow: false },
    marks: [dots],
  });
}

/** Each series' points, with rows placed by their labels' order in `rows`. */
function placed({ rows, columns, entries }: Sheet, order: readonly string[]): [number, number][][] {
  const places = new Map(order.map((label, place) => [label, place]));
  return columns.map((_, column) =>
    rows.flatMap((label, row): [number, number][] => {
      const entry = entries[row]![column];
      return entry ? [[places.get(label)!, entry.value]] : [];
    }),
  );
}

/** The true values as rings, and those that were read as dots. */
export function comparisonPlot({ chart: { truth }, read, hits }: Assessment): Markup {
  const isFree = hits !== undefined;
  const rows = [...new Set([...truth.rows, ...read.rows])];
  const names = [...new Set([...truth.columns, ...read.columns])];
  const marksOf = (sheet: Sheet, paint: "stroke" | "fill", r: number): Plot.Markish[] =>
    (isFree ? pointsOf(sheet) : placed(sheet, rows)).map((points, column) =>
      Plot.dot(points, { [paint]: colourOf(names.indexOf(sheet.columns[column]!)), r, strokeWidth: 1 }),
    );
  const ticks = [...rows.keys()].filter((row) => row % Math.ceil(rows.length / 8) === 0);
  const isWordy = !isFree && ticks.some((row) => rows[row]!.length > 7);
  const plot = drawn({
    marginLeft: 56,
    marginTop: 10,
    marginBottom: isWordy ? 80 : 30,
    x: {
      inset: 14,
      ...(!isFree && { ticks, tickRotate: isWordy ? -30 : 0, tickFormat: (row) => shortened(rows[row]!) }),
    },
    y: {
      grid: true,
      nice: true,
      tickFormat: new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 }).format,
    },
    marks: [marksOf(truth, "stroke", 4.5), marksOf(read, "fill", 2.2)],
  });
  const only = (name: string): string =>
    truth.columns.includes(name) ? (read.columns.includes(name) ? "" : " (true only)") : " (read only)";
  return markup`${legend(names.map((name) => name + only(name)))}${plot}`;
}
