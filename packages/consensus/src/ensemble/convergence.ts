import type { Rule } from "../rule.ts";

type Medians = readonly (readonly number[])[];

function filledRows(medians: Medians, length: number): boolean[] {
  return Array.from({ length }, (_, row) => medians.some((column) => !Number.isNaN(column[row] ?? Number.NaN)));
}

/** Whether an update kept the rows and columns, and moved few enough cells. Moves are relative, so no unit is favoured. */
export function isStable(
  before: Medians,
  after: Medians,
  { coverage, tolerance }: Pick<Rule, "coverage" | "tolerance">,
): boolean {
  const isFilled = (column: readonly number[] = []): boolean => column.some((value) => !Number.isNaN(value));
  if (after.some((column, index) => isFilled(column) !== isFilled(before[index]))) return false;
  const height = after[0]?.length ?? 0;
  const rowsBefore = filledRows(before, height);
  if (filledRows(after, height).some((filled, row) => filled !== rowsBefore[row])) return false;
  let cells = 0;
  let still = 0;
  after.forEach((column, index) => {
    column.forEach((value, row) => {
      const old = before[index]?.[row] ?? Number.NaN;
      if (Number.isNaN(value) && Number.isNaN(old)) return;
      cells++;
      if (Math.abs(value - old) <= tolerance * Math.abs(old) * (1 + 1e-9)) still++;
    });
  });
  return still >= cells * coverage;
}
