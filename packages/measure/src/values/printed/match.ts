import { doubtsAmong, median } from "@unchart/table";
import { assign } from "../../assign.ts";
import type { Cell } from "../cells.ts";
import { type Numeral, remoteness } from "./numerals.ts";

/** In heights of the text: how far a label may lie from its mark when their values agree, and when they do not. */
const FAR = 5;
export const NEAR = 1.8;
const SURE_READING = 0.95;

type Amount = Pick<Numeral, "value" | "step">;

export interface Matched {
  cells: Cell[];
  /** How many numerals agree with their marks just as they were read. */
  agreed: number;
}

/** Gives each cell the numeral that labels it. */
export function matchNumerals(cells: readonly Cell[], numerals: readonly Numeral[], horizontal: boolean): Matched {
  const aways = cells.map(({ mark }) => numerals.map((numeral) => remoteness(mark, numeral, horizontal)));
  const agrees = (cell: number, numeral: number): boolean =>
    aways[cell]![numeral]! < FAR && borneOut(cells[cell]!, numerals[numeral]!) !== undefined;
  // Labels that agree show how far off this chart sets them.
  const usual = aways.flatMap((row, cell) => row.find((_, numeral) => agrees(cell, numeral)) ?? []);
  const near = usual.length > Math.max(2, cells.length / 4) ? Math.max(NEAR, 1.3 * median(usual)) : NEAR;
  const costs = aways.map((row, cell) =>
    row.map((away, numeral) => (agrees(cell, numeral) ? away : away < near ? FAR + away : Number.POSITIVE_INFINITY)),
  );
  const chosen = assign(costs, FAR + near).map((index) => numerals[index]);
  const amounts = chosen.map((numeral, index) => numeral && borneOut(cells[index]!, numeral));
  const agreed = chosen.filter(
    (numeral, index): numeral is Numeral => numeral !== undefined && numeral.step === amounts[index]?.step,
  );
  // Labels drop their trailing zeros, so the finest of them tells how all were rounded.
  const steps = amounts.flatMap((amount) => amount?.step || []);
  const largest = cells.reduce((most, { value }) => Math.max(most, Math.abs(value)), 0);
  const labelled = cells.map((cell, index): Cell => {
    const [numeral, amount] = [chosen[index], amounts[index]];
    if (amount) {
      const error = steps.length > 0 ? Math.min(...steps) / 2 : cell.error;
      return { ...cell, value: amount.value, error, isPrinted: true, doubts: doubtsAmong([cell.mark.doubt]) };
    }
    if (!numeral || isFragment(numeral, cell)) return cell;
    const isCredible =
      numeral.confidence >= SURE_READING &&
      Math.abs(numeral.value) < 1.5 * largest &&
      agreed.some((other) => formOf(other) === formOf(numeral));
    if (isCredible) return contradicted(cell, numeral.value);
    return agreed.length > cells.length / 2
      ? { ...cell, doubts: doubtsAmong([...cell.doubts, "print-disagrees"]) }
      : cell;
  });
  return { cells: labelled, agreed: agreed.length };
}

export function contradicted(cell: Cell, value: number): Cell {
  const measured = cell.value;
  return {
    ...cell,
    value,
    measured,
    error: Math.abs(value - measured) + cell.error,
    isPrinted: true,
    doubts: doubtsAmong([...cell.doubts, "print-disagrees"]),
  };
}

/** The printed value, with its sign or its decimal point restored if OCR lost it, when the mark bears it out. */
function borneOut({ value, error }: Cell, numeral: Numeral): Amount | undefined {
  const factors = Math.abs(value) > 10 * error ? [1, -1, 0.1, 0.01, 0.001, 1000] : [1];
  return factors
    .map((factor) => ({
      value: Number((numeral.value * factor).toPrecision(12)),
      step: numeral.step * Math.abs(factor),
    }))
    .find((each) => Math.abs(each.value - value) <= 2 * error + Math.min(each.step / 2, 5 * error));
}

/** The shape of a number as written: its decimals and what follows them. */
function formOf({ text }: Numeral): string {
  return text.replace(/^\D*[\d ]+|[*†]/g, "").replace(/\d/g, "0");
}

/** A label that is partly hidden, or read in pieces, has fewer digits than its mark calls for. */
function isFragment(numeral: Numeral, { value }: Cell): boolean {
  return Math.abs(numeral.value) < Math.abs(value) / 4;
}
