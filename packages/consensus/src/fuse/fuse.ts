import type { Consensus, DoubtCode } from "@unchart/table";
import { fromSamples, notesOn } from "../conclude.ts";
import type { Tally } from "../ensemble/tally.ts";
import type { Rule } from "../rule.ts";
import { assemble, type Fused } from "./assemble.ts";
import { AGREEING, compare, isAskedFor, type Overview, resembles } from "./compare.ts";
import { confirmPoint, estimateCell, type Standing, UNAIDED } from "./estimate.ts";
import { isVouched, type Mend, type Panel } from "./panel.ts";
import { printCopiedBy } from "./print.ts";
import { interpolatedRows } from "./steps.ts";
import { modelCredit, outweighsTable } from "./weigh.ts";

/** Of a table's cells. */
const NEARLY_ALL = 0.8;
const SEVERAL_SAMPLES = 3;
/** In credit. */
const VERY_PRECISE = 2;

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
  const dispute = MENDS.flatMap(([applies, , doubt]) => (mends.every(applies) ? [doubt] : []));
  const readsPrint = tally !== undefined && printCopiedBy(tally.grid, measurement) !== undefined;
  return {
    agreeing,
    usualGap,
    modelError,
    readsPrint,
    credit: modelCredit(overview, readsPrint),
    isThorough: measurementCovered >= AGREEING,
    dispute,
  };
}

/** The factor that every sample needs to lie on the measurement; 1 if they differ. */
function sharedFactor({ mends }: Panel): number {
  const { factor } = mends[0]!;
  return mends.every((mend) => mend.factor === factor) ? factor : 1;
}

function estimatesOf(
  panel: Panel,
  { cells }: Overview,
  standing: Standing,
  skipped: ReadonlySet<number>,
): Fused["estimates"] {
  const { measurement, columns, grid, ensemble } = panel;
  // A free series that lies near no measured one is misplaced, not missed, unless the samples count more of them.
  const lacksSeries = ensemble.members.some((member) => member.columns.length > columns.filter(isAskedFor).length);
  return cells.map((series, column) => {
    // A free point stays where it was measured, since a model's is placed too roughly to be paired with it for certain.
    const isClosed = measurement.rows === "free" && (column < grid.columns.length || !lacksSeries);
    const isUnasked = columns[column] !== undefined && !isAskedFor(columns[column]);
    const estimate = isClosed || isUnasked ? confirmPoint : estimateCell;
    return series.map((cell, row) => (skipped.has(row) ? undefined : estimate(cell, standing)));
  });
}

/** What was mended, and how far the samples' word is taken on the scale and the labels. */
function termsOf(panel: Panel, { agreeing, readsPrint, credit }: Standing): Omit<Fused, "cells" | "estimates"> {
  // A model's precision says nothing of its sense of scale, so only print or the measurement's own doubt decides that.
  const factor = agreeing && (readsPrint || !isVouched(panel)) ? sharedFactor(panel) : 1;
  const outcome = factor === 1 ? "the measured values were kept" : "its scale was taken";
  const mended = MENDS.filter(([applies]) => panel.mends.some(applies));
  const isLiterate = readsPrint || (credit >= VERY_PRECISE && !isVouched(panel));
  return { factor, isLiterate, credit, notes: mended.map(([, what]) => `A sample ${what}; ${outcome}.`) };
}

/** The best table that a measurement and at least one sample support. `tally` is what the samples say alone. */
export function fuse(panel: Panel, tally: Tally | undefined, rule: Rule): Fusion {
  const overview = compare(panel, rule.minSupport);
  const standing = standingOf(panel, overview, tally);
  const isInConflict = !standing.agreeing || (standing.dispute.length > 0 && sharedFactor(panel) === 1);
  if (tally && isInConflict && outweighsTable(standing.credit, panel, tally, overview)) {
    const bias = overview.agreeing ? UNAIDED * overview.modelError : undefined;
    return { consensus: fromSamples(tally, panel.measurement, { bias, credit: standing.credit }), agreed: false };
  }
  const interpolated = interpolatedRows(panel, overview.cells);
  const estimates = estimatesOf(panel, overview, standing, interpolated);
  const settled = estimates.flatMap((series, column) =>
    panel.columns[column] && !isAskedFor(panel.columns[column])
      ? []
      : series.flatMap((estimate, row) =>
          estimate ? [estimate.trusted || resembles(overview.cells[column]![row]!)] : [],
        ),
  );
  // Cells that several samples, or one very precise one, left open will not be settled by another.
  const isSpent = panel.mends.length >= SEVERAL_SAMPLES || standing.credit >= VERY_PRECISE;
  const coverage = isSpent ? Math.min(rule.coverage, NEARLY_ALL) : rule.coverage;
  const terms = termsOf(panel, standing);
  const notes = [...(interpolated.size > 0 ? [] : notesOn(panel.measurement)), ...terms.notes];
  return {
    consensus: assemble(panel, { ...terms, notes, cells: overview.cells, estimates }),
    agreed:
      standing.agreeing && standing.dispute.length === 0 && settled.filter(Boolean).length >= settled.length * coverage,
  };
}
