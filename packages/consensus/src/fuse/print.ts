import type { Measurement } from "@unchart/table";
import { type Grid, present } from "../grid.ts";

/** The numbers that the chart prints beside its marks, if most of the grid's values are among them. */
export function printCopiedBy(grid: Grid, measurement: Measurement | undefined): Set<number> | undefined {
  if (!measurement?.numerals?.length) return undefined;
  const printed = new Set(measurement.numerals);
  const values = [...new Set(present(grid.values.flat()))];
  const copied = values.filter((value) => printed.has(value)).length;
  return copied >= 2 && copied > values.length / 2 ? printed : undefined;
}
