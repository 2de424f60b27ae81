import { sum } from "@unchart/table";
import { isNumeric } from "../align/positions.ts";
import { identityOf, type Label, letters } from "../grid.ts";

/** With more of an axis's labels amiss than this, the rest are not believed either. */
const MOST_AMISS = 0.25;

function isCount(labels: readonly Label[]): boolean {
  const first = Math.min(labels[0]?.value ?? Number.NaN, labels.at(-1)?.value ?? Number.NaN);
  const values = new Set(labels.map(({ value }) => value));
  return (first === 0 || first === 1) && labels.every((_, step) => values.has(first + step));
}

/** Whether the samples put numbers of their own in the place of printed categories. */
export function numbersCategories(printed: readonly Label[], said: readonly Label[]): boolean {
  const categories = new Set(printed.filter(({ text, value }) => value === undefined && text.length > 2).map(letters));
  return isNumeric(said) && categories.size >= 0.8 * printed.length && said.length <= 3 * printed.length;
}

/** From each label to the next: 1 up, -1 down, NaN where either is no number. */
function stepsOf(labels: readonly Label[]): number[] {
  return labels.slice(1).map(({ value = Number.NaN }, row) => Math.sign(value - (labels[row]!.value ?? Number.NaN)));
}

/** The labels that cannot be right: empty, standing for several of the samples', or out of their order. */
function labelsAmiss(printed: readonly Label[], said: readonly Label[]): boolean[] {
  const [printedSteps, saidSteps] = [stepsOf(printed), stepsOf(said)];
  const direction = Math.sign(sum(saidSteps));
  const isOrdered =
    saidSteps.length > 2 &&
    saidSteps.every((step) => step === direction) &&
    printedSteps.filter(Number.isFinite).length > printedSteps.length / 2;
  const meanings = new Map(printed.map((label) => [identityOf(label), new Set<string>()]));
  for (const [row, label] of printed.entries()) meanings.get(identityOf(label))!.add(said[row]!.key);
  return printed.map((label, row) => {
    if (letters(label) === "" || meanings.get(identityOf(label))!.size > 2) return true;
    return isOrdered && (label.value === undefined || [printedSteps[row - 1], printedSteps[row]].includes(-direction));
  });
}

/** Of the rows that both sides have, those that the samples name whatever OCR read. */
export function misreadRows(printed: readonly Label[], said: readonly Label[], isVouched: boolean): boolean[] {
  if (isCount(said)) return printed.map(() => false);
  const amiss = labelsAmiss(printed, said);
  // Numbers that are all far short of the samples' have lost the offset that was printed beside the axis.
  const isOffset = !isVouched && printed.every(({ value }, row) => Math.abs(said[row]!.value!) > 2 * Math.abs(value!));
  const areLost = isOffset || amiss.filter(Boolean).length > MOST_AMISS * amiss.length;
  return amiss.map((isAmiss) => isAmiss || areLost);
}
