import { mean, type Stop, sum } from "@unchart/table";
import { spearman } from "../score/correlation.ts";
import { hits, type PointKind } from "../score/hits.ts";
import type { Loss } from "../score/rms.ts";
import { type Sheet, transposed } from "../score/sheet.ts";
import { scoreTable } from "../score/table-score.ts";
import { type Trust, type TrustCounts, trustOver } from "../score/trust.ts";
import type { Reading } from "./readings.ts";
import type { KnownChart } from "./set.ts";

export const LOSSES = ["value", "label", "missing", "extra"] as const;
export const TRAITS = ["kind", "library"] as const;

/** Tables have `f1` and `strict`; curves and scatter have `hits`. */
export interface Scores {
  f1?: number;
  strict?: number;
  hits?: number;
  loss?: Loss;
}

export interface Assessment extends Scores {
  chart: KnownChart;
  /** Facing the same way as the truth. */
  read: Sheet;
  trust?: TrustCounts;
  stop?: Stop | null;
  /** Why there is no table. */
  reason?: string | undefined;
  failed: boolean;
  uncertainty?: number;
  calls?: number;
  dollars?: number | undefined;
}

export interface Summary extends Scores {
  charts: number;
  /** With no table, for whatever reason. */
  unread: number;
  /** Means for a chart: what this way would cost if it ran alone. */
  calls: number | null;
  dollars: number | null;
  trust: Trust;
  /** Spearman's correlation of the charts' uncertainty with their headline score. */
  ranking: number | null;
}

export interface Evaluation extends Summary {
  way: string;
  by: Record<(typeof TRAITS)[number], (Summary & { name: string })[]>;
  each: Assessment[];
}

/** The score that charts are ranked by. */
export function headlineOf(scores: Scores): number {
  return scores.strict ?? scores.hits!;
}

function assess(chart: KnownChart, { sheet, result, failure }: Reading, points: PointKind | undefined): Assessment {
  const facts = {
    chart,
    failed: failure !== undefined,
    reason: failure ?? result?.reason,
    ...(result && {
      stop: result.stop,
      uncertainty: result.uncertainty,
      calls: result.samples,
      dollars: result.samples === 0 ? 0 : result.usage.dollars,
    }),
  };
  if (points) return { ...facts, read: sheet, hits: hits(points, chart.truth, sheet, chart.logs) };
  const { isTurned, ...score } = scoreTable(chart.truth, sheet);
  return { ...facts, ...score, read: isTurned ? transposed(sheet) : sheet };
}

function meanScores(each: readonly Assessment[]): Scores {
  const meanOf = (of: (assessment: Assessment) => number | undefined): number => mean(each.map((one) => of(one)!));
  if (each[0]!.hits !== undefined) return { hits: meanOf((one) => one.hits) };
  const loss = Object.fromEntries(LOSSES.map((part) => [part, meanOf((one) => one.loss![part])]));
  return { f1: meanOf(({ f1 }) => f1), strict: meanOf(({ strict }) => strict), loss: loss as unknown as Loss };
}

function summarise(each: readonly Assessment[]): Summary {
  const known = each.filter(({ uncertainty }) => uncertainty !== undefined);
  const isPriced = known.length > 0 && known.every(({ dollars }) => dollars !== undefined);
  return {
    charts: each.length,
    unread: sum(each.map(({ read }) => Number(read.rows.length === 0))),
    ...meanScores(each),
    calls: known.length > 0 ? mean(known.map(({ calls }) => calls!)) : null,
    dollars: isPriced ? mean(known.map(({ dollars }) => dollars!)) : null,
    trust: trustOver(each.flatMap(({ trust }) => trust ?? [])),
    ranking: spearman(
      known.map(({ uncertainty }) => uncertainty!),
      known.map(headlineOf),
    ),
  };
}

/** Scores one way's readings, which are in the order of the charts. */
export function evaluate(
  way: string,
  charts: readonly KnownChart[],
  readings: readonly Reading[],
  points?: PointKind,
): Evaluation {
  const each = charts.map((chart, index) => assess(chart, readings[index]!, points));
  const by = (trait: (typeof TRAITS)[number]): Evaluation["by"]["kind"] =>
    [...new Set(charts.flatMap((chart) => chart[trait] ?? []))]
      .sort()
      .map((name) => ({ name, ...summarise(each.filter(({ chart }) => chart[trait] === name)) }));
  return { way, ...summarise(each), by: { kind: by("kind"), library: by("library") }, each };
}
