import { likeness } from "../align/labels.ts";
import type { Rule } from "../rule.ts";
import type { Ensemble } from "./ensemble.ts";

type Medians = readonly (readonly number[])[];

function isFilled(column: readonly number[] = []): boolean {
  return column.some((value) => !Number.isNaN(value));
}

function filledRows(medians: Medians, length: number): boolean[] {
  const filled = new Array<boolean>(length).fill(false);
  for (const column of medians) {
    for (let row = 0; row < column.length; row++) filled[row] ||= !Number.isNaN(column[row]);
  }
  return filled;
}

/** Whether an update kept the rows and columns, and moved few enough cells. Moves are relative, so no unit is favoured. */
export function isStable(
  before: Medians,
  after: Medians,
  { coverage, tolerance }: Pick<Rule, "coverage" | "tolerance">,
): boolean {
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

/** Whether most samples that have a series call it much the same. A lone series' name is seldom printed, so it is free. */
export function areNamesSettled({ columns }: Ensemble, medians: Medians): boolean {
  const kept = columns.filter((_, column) => isFilled(medians[column]));
  return (
    kept.length === 1 ||
    kept.every(
      ({ name, spellings }) => spellings.filter((label) => likeness(label, name) > 0).length > spellings.length / 2,
    )
  );
}
