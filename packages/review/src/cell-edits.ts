// What a person's work makes of one cell. Each edit settles only the doubts that it speaks to.
import { type Cell, DOUBTS, type DoubtCode, type Interval, trustOf, xOf } from "@unchart/table";
import type { Change, Line, Sheet } from "./operations.ts";

export type Estimate = Omit<Cell, "row" | "column" | "rowIndex" | "columnIndex">;

const SETTLED_BY_NAME: Record<"row" | "column", DoubtCode[]> = {
  row: ["x-axis", "ambiguous-date", "unnamed-row", "row-label"],
  column: ["unnamed-series", "series-name", "missing-series"],
};

export interface Circumstances {
  row: Line;
  column: Line;
  verdict: Sheet["verdict"];
}

export function isRenamed({ name, read }: Line): boolean {
  return name !== read;
}

/** An arm that is not drawn follows the value. A bar that does not hold the value was another mark's. */
function errorBarAround(value: number, read: Cell | undefined): Interval | undefined {
  const [low, high] = read?.errorBar?.map((end) => (end === read.value ? value : end)) ?? [];
  return low !== undefined && high !== undefined && low <= value && value <= high ? [low, high] : undefined;
}

function entered(read: Cell | undefined, value: number, { at = read?.at, error = 0 }: Change): Estimate {
  const [low, high] = [value - error, value + error].map((end) => (error ? Number(end.toPrecision(12)) : value));
  const { relativeMad = 0, support = 0, votes, xErrorBar, value: original, doubtCodes = [] } = read ?? {};
  const errorBar = errorBarAround(value, read);
  const left = doubtCodes.filter((code) => DOUBTS[code].about !== "value");
  const trust = trustOf(read?.errorBar && !errorBar ? [...left, "error-bar"] : left);
  const kept = { ...(read && xOf(read)), relativeMad, support, votes, at, errorBar, xErrorBar, original };
  return { value, low: low!, high: high!, source: "corrected", ...trust, ...kept };
}

/** A row with another label is at another x, which its new label may tell. */
function relabelled(estimate: Estimate, { row, column }: Circumstances): Estimate {
  const isNamed = (line: Line): boolean => line.name !== "" && isRenamed(line);
  const settled = [...(isNamed(row) ? SETTLED_BY_NAME.row : []), ...(isNamed(column) ? SETTLED_BY_NAME.column : [])];
  const left = estimate.doubtCodes!.filter((code) => !settled.includes(code));
  const named =
    left.length < estimate.doubtCodes!.length ? { ...estimate, doubt: undefined, ...trustOf(left) } : estimate;
  if (!isRenamed(row)) return named;
  const [from = Number.NaN, to = Number.NaN] = estimate.xErrorBar ?? [];
  const xErrorBar = from <= Number(row.name) && Number(row.name) <= to ? estimate.xErrorBar : undefined;
  return { ...named, xDate: undefined, xValue: undefined, xErrorBar };
}

export function estimateOf(read: Cell | undefined, change: Change, circumstances: Circumstances): Estimate | undefined {
  if (change.value === null) return undefined;
  const own = change.value === undefined ? read : entered(read, change.value, change);
  if (!own) return undefined;
  const estimate = relabelled(own, circumstances);
  if (circumstances.verdict === "rejected") return { ...estimate, ...trustOf(["rejected"]) };
  if (change.doubt !== undefined) {
    const { doubtCodes = ["judged-wrong"], doubt } = change;
    return { ...estimate, ...trustOf([...estimate.doubtCodes!, ...doubtCodes]), doubt };
  }
  if (circumstances.verdict === "accepted" || change.confirmed)
    return { ...estimate, ...trustOf([]), doubt: undefined, checked: true };
  return change.value === undefined ? estimate : { ...estimate, checked: true };
}
