import { doubtsAmong, sum } from "@unchart/table";
import { assign } from "../../assign.ts";
import type { Reading, Track } from "../../read/reading.ts";
import type { Scene } from "../../scene.ts";
import { type Cell, cellOf, type Ruler } from "../cells.ts";
import { contradicted, matchNumerals, NEAR } from "./match.ts";
import { captionNumerals, type Numeral, numeralsIn, remoteness } from "./numerals.ts";
import { type Pair, rulerFromPrint } from "./ruler.ts";

export interface Printed {
  cells: Cell[];
  /** Set when the print, not an axis, gave the scale. */
  ruler?: Ruler;
  unit?: string;
  /** That of the lines over bars, where they have no axis. */
  secondUnit?: string;
}

/** Lets the values that the chart prints win over the measured ones. `cells` is empty when there is no value axis. */
export function applyPrint(scene: Scene, { horizontal, tracks }: Reading, cells: Cell[]): Printed {
  const marks = tracks.flatMap((track) => track.marks);
  const numerals = tracks[0]?.kind === "slice" ? captionNumerals(marks) : numeralsIn(scene.words);
  if (numerals.length === 0 || marks[0]?.stated) return { cells };
  const [bars, others] = [tracks.filter(({ kind }) => kind === "bar"), tracks.filter(({ kind }) => kind !== "bar")];
  const ofTracks = (own: readonly Track[]): Cell[] => cells.filter(({ track }) => own.includes(track));
  if (bars.length === 0 || others.length === 0) return printedOn(tracks, cells, numerals, horizontal);
  // A line over bars often has a scale of its own, with no axis to show it.
  const ofBars = printedOn(bars, ofTracks(bars), numerals, horizontal);
  const isTaken = (numeral: Numeral): boolean =>
    ofBars.cells.some(
      ({ isPrinted, value, measured, mark }) =>
        isPrinted && measured === undefined && value === numeral.value && remoteness(mark, numeral, horizontal) < NEAR,
    );
  const rest = numerals.filter((numeral) => !isTaken(numeral));
  const ofOthers = others.map((track): Printed => {
    const own = printedOn([track], ofTracks([track]), rest, horizontal);
    const { ruler } = ofBars;
    if (own.cells.length === 0 && ruler)
      return { cells: track.marks.map((mark) => cellOf(track, mark, horizontal, { ...ruler, isDoubtful: true })) };
    const isApart = own.ruler !== undefined || cells.length === 0;
    return isApart ? { cells: own.cells.map((cell) => ({ ...cell, axis: 1 })), unit: own.unit } : { cells: own.cells };
  });
  return {
    ...ofBars,
    cells: [ofBars, ...ofOthers].flatMap((each) => each.cells),
    secondUnit: ofOthers.find(({ unit }) => unit)?.unit,
  };
}

/** The same for series that share a scale. */
function printedOn(
  tracks: readonly Track[],
  cells: Cell[],
  numerals: readonly Numeral[],
  horizontal: boolean,
): Printed {
  const marks = tracks.flatMap((track) => track.marks);
  const isPie = tracks[0]?.kind === "slice";
  const distances = marks.map((mark) => numerals.map((numeral) => remoteness(mark, numeral, horizontal)));
  const pairs = assign(distances, NEAR).flatMap((index, n): Pair[] =>
    index < 0 ? [] : [{ mark: marks[n]!, numeral: numerals[index]! }],
  );
  const unit = commonUnit(pairs);
  const onAxis = matchNumerals(cells, numerals, horizontal);
  if (onAxis.agreed >= Math.max(Math.min(2, marks.length), pairs.length / 3)) return { cells: onAxis.cells, unit };

  const isEnough = pairs.length >= Math.max(marks.length / 2, marks[0]?.body || isPie ? 2 : 4);
  const ruler = isEnough ? rulerFromPrint(pairs, horizontal) : undefined;
  if (!ruler && !isPie && isEnough && areRoughlyDrawn(cells, pairs))
    return { cells: onAxis.cells.map((cell) => overruled(cell, pairs)), unit };
  if (!ruler)
    return cells.length === 0 || isPie ? { cells: asPrinted(tracks, pairs, isPie) ?? cells, unit } : { cells };
  const remeasured = tracks.flatMap((track) => track.marks.map((mark) => cellOf(track, mark, horizontal, ruler)));
  const printed = matchNumerals(remeasured, numerals, horizontal).cells;
  if (cells.length === 0 || isPie) return { cells: printed, ruler, unit };
  return {
    cells: printed.map((cell, index) => ({
      ...cell,
      measured: cells[index]!.value,
      doubts: doubtsAmong([...cell.doubts, "print-disagrees"]),
    })),
    ruler,
    unit,
  };
}

/** Whether the marks come near what is printed at them, as those that were drawn by hand or never brought up to date do. */
function areRoughlyDrawn(cells: readonly Cell[], pairs: readonly Pair[]): boolean {
  const isNear = ({ mark, numeral }: Pair): boolean =>
    cells.some((cell) => cell.mark === mark && Math.abs(cell.value / numeral.value - 1) < 0.2);
  return pairs.filter(isNear).length > 0.7 * pairs.length;
}

function overruled(cell: Cell, pairs: readonly Pair[]): Cell {
  const pair = pairs.find(({ mark }) => mark === cell.mark);
  return pair && !cell.isPrinted ? contradicted(cell, pair.numeral.value) : cell;
}

/** Marks that are not drawn to scale still have their printed values. Those of a pie bear each other out if they add up. */
function asPrinted(tracks: readonly Track[], pairs: readonly Pair[], isPie: boolean): Cell[] | undefined {
  const addsUp =
    isPie &&
    Math.abs(sum(pairs.map(({ numeral }) => numeral.value)) - 100) <
      0.5 * sum(pairs.map(({ numeral }) => numeral.step)) + 0.01;
  if (isPie ? !addsUp : pairs.length < Math.max(2, 0.6 * sum(tracks.map(({ marks }) => marks.length))))
    return undefined;
  return pairs.map(({ mark, numeral }) => ({
    track: tracks.find(({ marks }) => marks.includes(mark))!,
    mark,
    axis: 0,
    value: numeral.value,
    error: numeral.step / 2,
    isPrinted: true,
    doubts: addsUp && Math.abs(numeral.value - mark.share!) < 4 + numeral.value / 5 ? [] : ["print-disagrees"],
  }));
}

function commonUnit(pairs: readonly Pair[]): string | undefined {
  const units = pairs.map(({ numeral }) => /%|\p{Sc}/u.exec(numeral.text)?.[0]);
  return units.find((unit) => unit && units.filter((other) => other === unit).length > units.length / 2);
}
