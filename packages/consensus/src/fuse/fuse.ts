import type { Consensus } from "@unchart/table";
import { consensusOf, type Estimate } from "../cells.ts";
import { fromSamples, notesOn } from "../conclude.ts";
import { commonest } from "../ensemble/ensemble.ts";
import { mergeOrders } from "../ensemble/order.ts";
import type { Tally } from "../ensemble/tally.ts";
import type { Rule } from "../rule.ts";
import { compare, type Overview, resembles } from "./compare.ts";
import { estimateCell, type Standing } from "./estimate.ts";
import { chooseLabel, literacyOf } from "./names.ts";
import type { Mend, Panel } from "./panel.ts";
import { snapToInk } from "./snap.ts";

const AGREEING = 0.6;
const VOUCHED = 0.5;
const LITERATE = 0.7;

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

function standingOf(
  { mends }: Panel,
  { cells, agreement, measurementCovered, samplesCovered, usualGap }: Overview,
): Standing {
  const printed = cells.flat().filter(({ point, votes }) => point?.source === "printed" && votes.length > 0);
  const dispute = MENDS.find(([applies]) => mends.every(applies));
  return {
    agreeing: agreement >= AGREEING && Math.max(measurementCovered, samplesCovered) >= AGREEING,
    readsPrint: printed.filter(({ point, votes }) => votes.includes(point!.value)).length > printed.length / 2,
    usualGap,
    dispute: dispute && `the model ${dispute[1]}`,
  };
}

function namesOf({ grid, ensemble, measurement }: Panel): { rows: string[]; columns: string[] } {
  const named = grid.columns.filter((_, column) => measurement.table.series[column]!.named);
  const namedClusters = ensemble.columns.filter((_, column) => measurement.table.series[column]?.named);
  const isLiterate =
    literacyOf([...grid.rows, ...named], [...ensemble.rows.slice(0, grid.rows.length), ...namedClusters]) >= LITERATE;
  return {
    rows: ensemble.rows.map((cluster, row) =>
      grid.rows[row] ? chooseLabel(grid.rows[row], cluster, isLiterate) : cluster.name.text,
    ),
    columns: ensemble.columns.map((cluster, column) =>
      measurement.table.series[column]?.named
        ? chooseLabel(grid.columns[column]!, cluster, isLiterate)
        : cluster.name.text || "value",
    ),
  };
}

function assemble(panel: Panel, estimates: (Estimate | undefined)[][]): Consensus {
  const { grid, ensemble, measurement, mends } = panel;
  const names = namesOf(panel);
  const orders = [[...grid.rows.keys()], ...ensemble.members.map(({ rows }) => rows)];
  const rows = mergeOrders(orders, (row) => grid.rows[row] ?? ensemble.rows[row]!.name).filter((row) =>
    estimates.some((series) => series[row]),
  );
  const columns = [...estimates.keys()].filter((column) => estimates[column]!.some(Boolean));
  const xNames = ensemble.members.filter(({ turned }) => !turned).map(({ xName }) => xName);
  const mended = MENDS.filter(([applies]) => mends.some(applies)).map(
    ([, what]) => `A sample ${what}; the measurement was followed.`,
  );
  const consensus = consensusOf({
    xName: grid.xName || (commonest(xNames, (name) => name) ?? ""),
    rows: rows.map((row) => names.rows[row]!),
    columns: columns.map((column) => names.columns[column]!),
    notes: [...notesOn(measurement), ...mended],
    estimates: columns.map((column) => rows.map((row) => estimates[column]![row])),
  });
  return { title: measurement.title, unit: measurement.unit, ...consensus };
}

/** The best table that a measurement and at least one sample support. `tally` is what the samples say alone. */
export function fuse(panel: Panel, tally: Tally | undefined, rule: Rule): Fusion {
  const overview = compare(panel, rule.minSupport);
  const standing = standingOf(panel, overview);
  if (tally && (!standing.agreeing || standing.dispute)) {
    const { onInk } = snapToInk(panel.measurement.frame, tally.grid);
    if (panel.vouched < VOUCHED || (!standing.agreeing && onInk > 0.8))
      return { consensus: fromSamples(tally, panel.measurement), agreed: false };
  }
  const estimates = overview.cells.map((series) => series.map((cell) => estimateCell(cell, standing)));
  const kept = overview.cells.flatMap((series, column) =>
    series.flatMap((cell, row) => (estimates[column]![row] ? [{ cell, estimate: estimates[column]![row]! }] : [])),
  );
  const settled = kept.filter(({ cell, estimate }) => estimate.trusted || resembles(cell));
  return {
    consensus: assemble(panel, estimates),
    agreed: standing.agreeing && !standing.dispute && settled.length >= kept.length * rule.coverage,
  };
}
