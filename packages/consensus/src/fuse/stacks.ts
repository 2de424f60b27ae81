import { sum } from "@unchart/table";
import { type Grid, present, tidy } from "../grid.ts";

/** Segment sizes, supposing that the grid holds a stack's running totals. */
export function unstack(grid: Grid): Grid {
  const weights = grid.values.map((values) => Math.abs(sum(present(values))) / present(values).length);
  const upwards = [...grid.values.keys()].sort((a, b) => weights[a]! - weights[b]!);
  const floors = grid.rows.map(() => 0);
  const values = [...grid.values];
  for (const column of upwards) {
    values[column] = grid.values[column]!.map((total, row) => {
      const size = tidy(total - floors[row]!);
      if (!Number.isNaN(total)) floors[row] = total;
      return size;
    });
  }
  return { ...grid, values, errorBars: undefined };
}

/** Running totals, with the first series at the bottom or, if `reversed`, the last. */
export function stack(grid: Grid, reversed: boolean): Grid {
  const floors = grid.rows.map(() => 0);
  const values = [...grid.values];
  for (const column of reversed ? [...values.keys()].reverse() : values.keys()) {
    values[column] = grid.values[column]!.map((size, row) => {
      if (!Number.isNaN(size)) floors[row] = tidy(floors[row]! + size);
      return Number.isNaN(size) ? size : floors[row]!;
    });
  }
  return { ...grid, values, errorBars: undefined };
}
