import { assign } from "../assign.ts";
import type { Ruler } from "../cells.ts";
import { type Cell, cellOf } from "../cells.ts";
import type { Mark, Reading } from "../reading.ts";
import type { Scene } from "../scene.ts";
import { type Numeral, numeralsIn, remoteness } from "./numerals.ts";
import { type Pair, rulerFromPrint } from "./ruler.ts";

/** In heights of the text: how far a label may lie from its mark when their values agree, and when they do not. */
const FAR = 5;
const NEAR = 1.8;
const SURE_READING = 0.95;
const UNCLEAR = "the number beside the mark is not the mark's value";
const DISAGREES = "the printed value disagrees with the mark";

export interface Printed {
  cells: Cell[];
  /** Set when the print, not an axis, gave the scale. */
  ruler?: Ruler;
  unit?: string;
}

/** Lets the values that the chart prints win over the measured ones. `cells` is empty when there is no value axis. */
export function applyPrint(scene: Scene, reading: Reading, cells: Cell[]): Printed {
  const { horizontal, tracks } = reading;
  const marks = tracks.flatMap((track) => track.marks);
  const isPie = tracks[0]?.kind === "slice";
  const numerals = isPie ? marks.flatMap(ownNumeral) : numeralsIn(scene.words);
  if (numerals.length === 0) return { cells };
  const near = (mark: Mark, numeral: Numeral): number =>
    isPie ? (numeral.box.left === mark.station ? 0 : Number.POSITIVE_INFINITY) : remoteness(mark, numeral, horizontal);
  const onAxis = match(cells, numerals, near);
  const pairs = assign(
    marks.map((mark) => numerals.map((numeral) => near(mark, numeral))),
    NEAR,
  ).flatMap((index, n): Pair[] => (index < 0 ? [] : [{ mark: marks[n]!, numeral: numerals[index]! }]));
  const agreed = onAxis.filter(({ isPrinted, doubt }) => isPrinted && doubt !== DISAGREES).length;
  const unit = commonUnit(pairs);
  if (agreed >= Math.max(Math.min(2, marks.length), pairs.length / 3)) return { cells: onAxis, unit };
  const isEnough = pairs.length >= Math.max(marks.length / 2, marks[0]?.body || isPie ? 2 : 4);
  const ruler = isEnough ? rulerFromPrint(pairs, horizontal) : undefined;
  if (!ruler) return { cells };
  const remeasured = tracks.flatMap((track) => track.marks.map((mark) => cellOf(track, mark, horizontal, ruler)));
  const printed = match(remeasured, numerals, near);
  if (cells.length === 0 || isPie) return { cells: printed, ruler, unit: unit ?? "" };
  return {
    cells: printed.map((cell, index) => ({ ...cell, measured: cells[index]!.value, doubt: DISAGREES })),
    ruler,
    unit,
  };
}

/** A slice's label is found with its name, so its box only records whose it is. */
function ownNumeral({ printed, station = 0 }: Mark): Numeral[] {
  const box = { left: station, right: station, top: 0, bottom: 0 };
  return printed ? numeralsIn([{ text: printed, box, angle: 0, confidence: 1 }]) : [];
}

function commonUnit(pairs: readonly Pair[]): string | undefined {
  const units = pairs.map(({ numeral }) => /%|\p{Sc}/u.exec(numeral.text)?.[0]);
  return units.find((unit) => unit && units.filter((other) => other === unit).length > units.length / 2);
}

/** The printed value, with its sign or its decimal point restored if OCR lost it, when the mark bears it out. */
function borneOut({ value, error }: Cell, numeral: Numeral): Pick<Numeral, "value" | "step"> | undefined {
  const factors = Math.abs(value) > 10 * error ? [1, -1, 0.1, 0.01, 0.001, 1000] : [1];
  return factors
    .map((factor) => ({
      value: Number((numeral.value * factor).toPrecision(12)),
      step: numeral.step * Math.abs(factor),
    }))
    .find((each) => Math.abs(each.value - value) <= 3.5 * error + Math.min(each.step / 2, 10 * error));
}

/** The shape of a number as written: its decimals and what follows them. */
const formOf = ({ text }: Numeral): string =>
  text
    .replace(/^[^\d]*[\d ]+/, "")
    .replace(/\d/g, "0")
    .replace(/[*†]/g, "");

function match(
  cells: readonly Cell[],
  numerals: readonly Numeral[],
  near: (mark: Mark, numeral: Numeral) => number,
): Cell[] {
  const costs = cells.map((cell) =>
    numerals.map((numeral) => {
      const away = near(cell.mark, numeral);
      if (away < FAR && borneOut(cell, numeral)) return away;
      return away < NEAR ? FAR + away : Number.POSITIVE_INFINITY;
    }),
  );
  const chosen = assign(costs, FAR + NEAR).map((index) => numerals[index]);
  const values = chosen.map((numeral, index) => numeral && borneOut(cells[index]!, numeral));
  const agreed = chosen.filter(
    (numeral, index): numeral is Numeral => numeral !== undefined && values[index] !== undefined,
  );
  const finest = Math.min(...values.flatMap((printed) => printed?.step || []));
  const largest = Math.max(...cells.map(({ value }) => Math.abs(value)));
  const isCredible = (numeral: Numeral, { value }: Cell): boolean =>
    numeral.confidence >= SURE_READING &&
    Math.abs(numeral.value) < 1.5 * largest &&
    agreed.some((other) => formOf(other) === formOf(numeral)) &&
    !isFragment(numeral, value);
  return cells.map((cell, index) => {
    const [numeral, printed] = [chosen[index], values[index]];
    if (printed)
      return {
        ...cell,
        value: printed.value,
        error: Math.min(finest / 2, 4 * cell.error),
        isPrinted: true,
        doubt: cell.mark.doubt,
      };
    if (!numeral) return cell;
    if (!isCredible(numeral, cell))
      return agreed.length > cells.length / 2 && !isFragment(numeral, cell.value)
        ? { ...cell, doubt: cell.doubt ?? UNCLEAR }
        : cell;
    const error = Math.abs(numeral.value - cell.value) + cell.error;
    return { ...cell, value: numeral.value, measured: cell.value, error, isPrinted: true, doubt: DISAGREES };
  });
}

/** A label that is partly hidden, or read in pieces, has fewer digits than its mark calls for. */
function isFragment({ value }: Numeral, measured: number): boolean {
  return Math.abs(value) < Math.abs(measured) / 4;
}
