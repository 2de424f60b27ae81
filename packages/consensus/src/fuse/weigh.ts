// Where the measurement and the samples conflict, the side with more credit wins. Credit is roughly log-odds.
import { isValueDoubted, type MeasuredPoint } from "@unchart/table";
import type { Tally } from "../ensemble/tally.ts";
import type { Overview } from "./compare.ts";
import type { Panel } from "./panel.ts";
import { numbersCategories } from "./row-labels.ts";
import { snapToInk } from "./snap.ts";

/** The usual gap that earns a model nothing. Each halving earns it 1. */
const ORDINARY_GAP = 0.006;
const MOST_FOR_PRECISION = 2.5;
/** With this many agreeing cells, precision counts half, since a few may agree by luck. */
const FEW_CELLS = 3;
const FOR_READING_PRINT = 1.5;
/** A slip is seldom made twice, though a misunderstanding is made every time, so further samples add no more. */
const FOR_REPEATING = 0.5;

const POINT_CREDIT: Record<MeasuredPoint["source"], number> = { measured: 1.8, printed: 3, vector: 5 };
const DOUBTED_POINT_CREDIT = 0.6;
const GROSS_GAP = 0.15;
/** From a measurement that doubts every point to one that doubts none, by what the samples make of its values. */
const TABLE_CREDIT = { borneOut: [0.2, 2.5], contradicted: [-0.7, 1.8] } as const;
/** About this share of any guesses lie near some mark. */
const ON_INK_BY_CHANCE = 0.3;

/** What the samples have shown of themselves on this chart. Measured values never reach the model, so it is earned. */
export function modelCredit({ usualGap, resembling }: Overview, readsPrint: boolean): number {
  const precision = Math.max(0, Math.min(MOST_FOR_PRECISION, Math.log2(ORDINARY_GAP / usualGap))) || 0;
  return (precision * resembling) / (resembling + FEW_CELLS) + (readsPrint ? FOR_READING_PRINT : 0);
}

/** A doubted point is likelier to be on the wrong mark than a model is to be far off, so a wide gap counts against it. */
export function outweighs(credit: number, point: MeasuredPoint, gap = 0): boolean {
  return credit > (isValueDoubted(point) ? DOUBTED_POINT_CREDIT * (1 - gap / GROSS_GAP) : POINT_CREDIT[point.source]);
}

/** With no measured values to agree with, samples earn credit by lying on the ink and by seeing more of the chart. */
function creditApart({ measurement }: Panel, { grid }: Tally, { samplesCovered }: Overview): number {
  const { onInk, onTheMark } = snapToInk(measurement.frame, grid);
  return 2 * (Math.max(0, onInk - ON_INK_BY_CHANCE) + onTheMark + (1 - samplesCovered));
}

/** Of two sides that differ about the whole table, whether the samples are likelier to have understood the chart. */
export function outweighsTable(credit: number, panel: Panel, tally: Tally, overview: Overview): boolean {
  // Models misplace most points of a curve or a cloud, and one that numbers the categories has not read them.
  if (panel.measurement.rows === "free" || numbersCategories(panel.grid.rows, tally.grid.rows)) return false;
  const [least, most] = overview.agreeing ? TABLE_CREDIT.borneOut : TABLE_CREDIT.contradicted;
  const earned =
    credit + (tally.tables > 1 ? FOR_REPEATING : 0) + (overview.agreeing ? 0 : creditApart(panel, tally, overview));
  return earned > least + (most - least) * panel.vouched ** 2;
}
