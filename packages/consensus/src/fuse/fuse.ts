import type { Consensus, DoubtCode, MeasuredPoint } from "@unchart/table";
import { consensusOf, dividedBy, type Estimate, withDoubts } from "../cells.ts";
import { fromSamples, notesOn } from "../conclude.ts";
import { commonest } from "../ensemble/ensemble.ts";
import { mergeOrders } from "../ensemble/order.ts";
import type { Tally } from "../ensemble/tally.ts";
import type { Rule } from "../rule.ts";
import { AGREEING, compare, type Overview, resembles } from "./compare.ts";
import { confirmPoint, estimateCell, type Standing, UNAIDED } from "./estimate.ts";
import { type Name, namesOf } from "./names.ts";
import { isVouched, type Mend, type Panel } from "./panel.ts";
import { printCopiedBy } from "./print.ts";
import { interpolatedRows } from "./steps.ts";
import { modelCredit, outweighsTable } from "./weigh.ts";

/** Of a table's cells. */
const NEARLY_ALL = 0.8;
const SEVERAL_SAMPLES = 3;
/** In credit. */
const VERY_PRECISE = 2;

/** By column, then row. */
type Estimates = (Estimate | undefined)[][];

export interface Fusion {
  consensus: Consensus;
  /** More samples would add little. */
  agreed: boolean;
}

const MENDS: [applies: (mend: Mend) => boolean, what: string, doubt: DoubtCode][] = [
  [({ factor }) => factor !== 1, "reads the values a power of ten apart", "model-disagrees"],
  [({ restacked }) => restacked, "differs on whether the series are stacked", "stacking"],
  [({ swapped }) => swapped, "names the series the other way round", "series-name"],
  [({ shifted }) => shifted, "puts the values in other rows", "row-label"],
];

function standingOf({ mends, measurement }: Panel, overview: Overview, tally: Tally | undefined): Standing {
  const { agreeing, measurementCovered, usualGap, modelError } = overview;
  const disputes = MENDS.flatMap(([applies, , doubt]) => (mends.every(applies) ? [doubt] : []));
  const readsPrint = tally !== undefined && printCopiedBy(tally.grid, measurement) !== undefined;
  return {
    agreeing,
    usualGap,
    modelError,
    readsPrint,
    credit: modelCredit(overview, readsPrint),
    isThorough: measurementCovered >= AGREEING,
    dispute: disputes.length > 0 ? disputes : undefined,
  };
}

/** The factor that every sample needs to lie on the measurement; 1 if they differ. */
function sharedFactor({ mends }: Panel): number {
  const { factor } = mends[0]!;
  return mends.every((mend) => mend.factor === factor) ? factor : 1;
}

function estimatesOf(panel: Panel, { cells }: Overview, standing: Standing, skipped: ReadonlySet<number>): Estimates {
  const { measurement, grid, ensemble } = panel;
  // A free series that lies near no measured one is misplaced, not missed, unless the samples count more of them.
  const lacksSeries = ensemble.members.some(({ columns }) => columns.length > grid.columns.length);
  return cells.map((series, column) => {
    const isClosed = measurement.rows === "free" && (column < grid.columns.length || !lacksSeries);
    const estimate = isClosed ? confirmPoint : estimateCell;
    return series.map((cell, row) => (skipped.has(row) ? undefined : estimate(cell, standing)));
  });
}

/** Agreeing on a value says nothing of its labels, which may be what the point was doubted for. */
function labelDoubt(point: MeasuredPoint | undefined, row: Name, column: Name): DoubtCode[] {
  if (row.restsOn === "model") return ["row-label"];
  return row.restsOn === "ocr" || column.restsOn === "ocr" ? (point?.doubts ?? []) : [];
}

function assemble(panel: Panel, estimates: Estimates, notes: readonly string[], standing: Standing): Consensus {
  const { grid, ensemble, measurement, mends } = panel;
  const { agreeing, readsPrint, credit } = standing;
  // A model's precision says nothing of its sense of scale, so only print or the measurement's own doubt decides that.
  const factor = agreeing && (readsPrint || !isVouched(panel)) ? sharedFactor(panel) : 1;
  const names = namesOf(panel, readsPrint || (credit >= VERY_PRECISE && !isVouched(panel)));
  const orders = [[...grid.rows.keys()], ...ensemble.members.map(({ rows }) => rows)];
  const rows = mergeOrders(orders, (row) => grid.rows[row] ?? ensemble.rows[row]!.name).filter((row) =>
    estimates.some((series) => series[row]),
  );
  const columns = [...estimates.keys()].filter((column) => estimates[column]!.some(Boolean));
  const xNames = ensemble.members.filter(({ turned }) => !turned).map(({ xName }) => xName);
  const mended = MENDS.filter(([applies]) => mends.some(applies));
  const outcome = factor === 1 ? "the measured values were kept" : "its scale was taken";
  const estimateAt = (column: number, row: number): Estimate | undefined => {
    const estimate = dividedBy(factor, estimates[column]![row]);
    const doubts = labelDoubt(panel.points[column]?.[row], names.rows[row]!, names.columns[column]!);
    return estimate && withDoubts(estimate, doubts);
  };
  const consensus = consensusOf({
    credit,
    xName: grid.xName || (commonest(xNames, (name) => name) ?? ""),
    rows: rows.map((row) => names.rows[row]!.text),
    columns: columns.map((column) => names.columns[column]!.text),
    notes: [...notes, ...mended.map(([, what]) => `A sample ${what}; ${outcome}.`)],
    estimates: columns.map((column) => rows.map((row) => estimateAt(column, row))),
  });
  return { title: measurement.title, unit: measurement.unit, ...consensus };
}

/** The best table that a measurement and at least one sample support. `tally` is what the samples say alone. */
export function fuse(panel: Panel, tally: Tally | undefined, rule: Rule): Fusion {
  const overview = compare(panel, rule.minSupport);
  const standing = standingOf(panel, overview, tally);
  const isInConflict = !standing.agreeing || (standing.dispute !== undefined && sharedFactor(panel) === 1);
  if (tally && isInConflict && outweighsTable(standing.credit, panel, tally, overview)) {
    const bias = overview.agreeing ? UNAIDED * overview.modelError : undefined;
    return { consensus: fromSamples(tally, panel.measurement, { bias, credit: standing.credit }), agreed: false };
  }
  const interpolated = interpolatedRows(panel, overview.cells);
  const estimates = estimatesOf(panel, overview, standing, interpolated);
  const settled = estimates.flatMap((series, column) =>
    series.flatMap((estimate, row) => (estimate ? [estimate.trusted || resembles(overview.cells[column]![row]!)] : [])),
  );
  // Cells that several samples, or one very precise one, left open will not be settled by another.
  const isSpent = panel.mends.length >= SEVERAL_SAMPLES || standing.credit >= VERY_PRECISE;
  const coverage = isSpent ? Math.min(rule.coverage, NEARLY_ALL) : rule.coverage;
  return {
    consensus: assemble(panel, estimates, interpolated.size > 0 ? [] : notesOn(panel.measurement), standing),
    agreed: standing.agreeing && !standing.dispute && settled.filter(Boolean).length >= settled.length * coverage,
  };
}
