import type { Consensus } from "@unchart/table";
import { isNumeric } from "../align/positions.ts";
import { consensusOf, type Estimate } from "../cells.ts";
import { fromSamples, notesOn } from "../conclude.ts";
import { commonest } from "../ensemble/ensemble.ts";
import { mergeOrders } from "../ensemble/order.ts";
import type { Tally } from "../ensemble/tally.ts";
import type { Rule } from "../rule.ts";
import { compare, confirms, type Overview, resembles } from "./compare.ts";
import { estimateCell, SHARP, type Standing } from "./estimate.ts";
import { namesOf } from "./names.ts";
import type { Mend, Panel } from "./panel.ts";
import { printCopiedBy } from "./print.ts";
import { snapToInk } from "./snap.ts";
import { interpolatedRows } from "./steps.ts";

// Shares of a table's cells.
const AGREEING = 0.6;
const VOUCHED = 0.5;
const NEARLY_ALL = 0.8;

const SEVERAL_SAMPLES = 3;

export interface Fusion {
  consensus: Consensus;
  /** More samples would add little. */
  agreed: boolean;
}

const MENDS: [applies: (mend: Mend) => boolean, what: string][] = [
  [({ factor }) => factor !== 1, "reads the values a power of ten apart"],
  [({ restacked }) => restacked, "differs on whether the series are stacked"],
  [({ swapped }) => swapped, "names the series the other way round"],
  [({ shifted }) => shifted, "puts the values in other rows"],
];

function standingOf({ mends, measurement }: Panel, overview: Overview, tally: Tally | undefined): Standing {
  const { agreement, measurementCovered, samplesCovered, usualGap } = overview;
  const dispute = MENDS.find(([applies]) => mends.every(applies));
  return {
    agreeing: agreement >= AGREEING && Math.max(measurementCovered, samplesCovered) >= AGREEING,
    readsPrint: tally !== undefined && printCopiedBy(tally.grid, measurement) !== undefined,
    isThorough: measurement.rows !== "free" && measurementCovered >= AGREEING,
    usualGap,
    dispute: dispute && `the model ${dispute[1]}`,
  };
}

/** Whether the measurement has misunderstood the chart, so that the samples' own table is the better one. */
function isOverruled(
  panel: Panel,
  tally: Tally,
  { cells, measurementCovered, usualGap }: Overview,
  { agreeing, dispute, readsPrint }: Standing,
): boolean {
  // Samples that put numbers of their own for printed categories have not read the chart either.
  const categories = panel.grid.rows.filter(({ text, value }) => value === undefined && text.length > 2);
  if (isNumeric(tally.grid.rows) && categories.length >= panel.grid.rows.length * NEARLY_ALL) return false;
  const isVouched = panel.vouched >= VOUCHED;
  if (readsPrint && !isVouched) {
    const measured = cells.flat().filter(({ point }) => point);
    if (measured.filter(confirms).length < measured.length * NEARLY_ALL) return true;
  }
  // Models misplace most points of a curve or a cloud, so there only a wrong scale counts.
  if (panel.measurement.rows === "free") return !isVouched && panel.mends.every(({ factor }) => factor !== 1);
  const isPadded = measurementCovered < AGREEING && usualGap <= SHARP;
  if (agreeing) return dispute === undefined ? !isVouched && isPadded : !isVouched || readsPrint;
  const lacksSeries = tally.grid.columns.length > panel.grid.columns.length;
  return !isVouched || readsPrint || lacksSeries || snapToInk(panel.measurement.frame, tally.grid).onInk > NEARLY_ALL;
}

function assemble(
  panel: Panel,
  estimates: (Estimate | undefined)[][],
  notes: readonly string[],
  readsPrint: boolean,
): Consensus {
  const { grid, ensemble, measurement, mends } = panel;
  const names = namesOf(panel, readsPrint);
  const orders = [[...grid.rows.keys()], ...ensemble.members.map(({ rows }) => rows)];
  const rows = mergeOrders(orders, (row) => grid.rows[row] ?? ensemble.rows[row]!.name).filter((row) =>
    estimates.some((series) => series[row]),
  );
  const columns = [...estimates.keys()].filter((column) => estimates[column]!.some(Boolean));
  const xNames = ensemble.members.filter(({ turned }) => !turned).map(({ xName }) => xName);
  const mended = MENDS.filter(([applies]) => mends.some(applies));
  const consensus = consensusOf({
    xName: grid.xName || (commonest(xNames, (name) => name) ?? ""),
    rows: rows.map((row) => names.rows[row]!),
    columns: columns.map((column) => names.columns[column]!),
    notes: [...notes, ...mended.map(([, what]) => `A sample ${what}; the measurement was followed.`)],
    estimates: columns.map((column) => rows.map((row) => estimates[column]![row])),
  });
  return { title: measurement.title, unit: measurement.unit, ...consensus };
}

/** The best table that a measurement and at least one sample support. `tally` is what the samples say alone. */
export function fuse(panel: Panel, tally: Tally | undefined, rule: Rule): Fusion {
  const overview = compare(panel, rule.minSupport);
  const standing = standingOf(panel, overview, tally);
  if (tally && isOverruled(panel, tally, overview, standing)) {
    return { consensus: fromSamples(tally, panel.measurement), agreed: false };
  }
  const interpolated = interpolatedRows(panel, overview.cells);
  const estimates = overview.cells.map((series, column) => {
    // A free point that lies near no measured one of its series is misplaced, not missed.
    const isClosed = panel.measurement.rows === "free" && column < panel.grid.columns.length;
    return series.map((cell, row) =>
      interpolated.has(row) || (isClosed && !cell.point) ? undefined : estimateCell(cell, standing),
    );
  });
  const settled = estimates.flatMap((series, column) =>
    series.flatMap((estimate, row) => (estimate ? [estimate.trusted || resembles(overview.cells[column]![row]!)] : [])),
  );
  // Cells that several samples left open are ones that the model cannot see.
  const coverage = panel.mends.length >= SEVERAL_SAMPLES ? Math.min(rule.coverage, NEARLY_ALL) : rule.coverage;
  return {
    consensus: assemble(panel, estimates, interpolated.size > 0 ? [] : notesOn(panel.measurement), standing.readsPrint),
    agreed: standing.agreeing && !standing.dispute && settled.filter(Boolean).length >= settled.length * coverage,
  };
}
