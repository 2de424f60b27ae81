import { type Position, parseNumber, sum } from "@unchart/table";
import { bestPairs } from "./assignment.ts";
import type { Sheet } from "./sheet.ts";

export type PointKind = "curves" | "scatter";

/** Which axes are logarithmic. */
export interface Logs {
  x: boolean;
  y: boolean;
}

/** As a share of the true data's extent. */
const REACH = 0.02;

/** Each series that has a point with a number for x, from left to right. */
export function pointsOf({ rows, columns, entries }: Sheet): Position[][] {
  const xs = rows.map((label) => parseNumber(label));
  return columns
    .map((_, column) =>
      xs
        .flatMap((x, row): Position[] => {
          const entry = entries[row]![column];
          return x === undefined || !entry ? [] : [[x, entry.value]];
        })
        .sort((a, b) => a[0] - b[0]),
    )
    .filter(({ length }) => length > 0);
}

/** Turns a value into units of the true values' extent. */
function rulerFor(values: readonly number[], isLog: boolean): (value: number) => number {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const bend = (value: number): number => (isLog && low > 0 ? Math.log(Math.max(value, Number.MIN_VALUE)) : value);
  const extent = bend(high) - bend(low) || Math.abs(high) || 1;
  return (value) => bend(value) / extent;
}

function isNear([x, y]: Position, [fromX, fromY]: Position, [toX, toY]: Position = [fromX, fromY]): boolean {
  const [runX, runY, offX, offY] = [toX - fromX, toY - fromY, x - fromX, y - fromY];
  const along = Math.min(1, Math.max(0, (offX * runX + offY * runY) / (runX ** 2 + runY ** 2) || 0));
  return Math.hypot(offX - along * runX, offY - along * runY) <= REACH;
}

function shareOn(line: readonly Position[], points: readonly Position[]): number {
  return points.filter((point) => line.some((from, at) => isNear(point, from, line[at + 1]))).length / points.length;
}

const SERIES_F1: Record<PointKind, (truth: Position[], read: Position[]) => number> = {
  curves: (truth, read) => 2 / (1 / shareOn(read, truth) + 1 / shareOn(truth, read)),
  scatter: (truth, read) =>
    (2 * bestPairs(truth, read, (a, b) => Number(isNear(a, b))).length) / (truth.length + read.length),
};

/** The F1 of points near the truth, for charts whose x values are free. Series are paired by fit, not by name. */
export function hits(kind: PointKind, truth: Sheet, read: Sheet, logs: Logs): number {
  const [wanted, given] = [pointsOf(truth), pointsOf(read)];
  const [across, up] = [logs.x, logs.y].map((isLog, axis) =>
    rulerFor(
      wanted.flat().map((point) => point[axis]!),
      isLog,
    ),
  );
  const scaled = (series: Position[][]): Position[][] =>
    series.map((points) => points.map(([x, y]): Position => [across!(x), up!(y)]));
  const pairs = bestPairs(scaled(wanted), scaled(given), SERIES_F1[kind]);
  return (200 * sum(pairs.map(({ weight }) => weight))) / (wanted.length + given.length || 1);
}
