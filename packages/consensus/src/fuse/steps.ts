import type { Comparison } from "./compare.ts";
import type { Panel } from "./panel.ts";

const STRAIGHT = 0.004;

/**
 * A line read at every step has rows that may be no data. They are none if the samples leave them all out,
 * and they all lie on the straight lines between the rows that the samples do have.
 */
export function interpolatedRows({ measurement, grid }: Panel, cells: readonly Comparison[][]): Set<number> {
  const all = measurement.rows === "steps" ? [...grid.rows.keys()] : [];
  const isSaid = all.map((row) => cells.some((series) => series[row]!.votes.length > 0));
  const between = new Set<number>();
  let before = -1;
  for (const after of all.filter((row) => isSaid[row])) {
    for (let row = before + 1; before >= 0 && row < after; row++) {
      const share = (row - before) / (after - before);
      const bends = (values: number[], column: number): boolean =>
        Math.abs(values[before]! + share * (values[after]! - values[before]!) - values[row]!) >
        STRAIGHT * cells[column]![row]!.size;
      if (grid.values.some(bends)) return new Set();
      between.add(row);
    }
    before = after;
  }
  return between;
}
