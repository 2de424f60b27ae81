import { doubtsAmong, sum } from "@unchart/table";
import { assign } from "../../assign.ts";
import type { Reading } from "../../read/reading.ts";
import type { Scene } from "../../scene.ts";
import { type Cell, cellOf, type Ruler } from "../cells.ts";
import { matchNumerals, NEAR } from "./match.ts";
import { captionNumerals, numeralsIn, remoteness } from "./numerals.ts";
import { type Pair, rulerFromPrint } from "./ruler.ts";

export interface Printed {
  cells: Cell[];
  /** Set when the print, not an axis, gave the scale. */
  ruler?: Ruler;
  unit?: string;
}

/** Lets the values that the chart prints win over the measured ones. `cells` is empty when there is no value axis. */
export function applyPrint(scene: Scene, { horizontal, tracks }: Reading, cells: Cell[]): Printed {
  const marks = tracks.flatMap((track) => track.marks);
  const isPie = tracks[0]?.kind === "slice";
  const numerals = isPie ? captionNumerals(marks) : numeralsIn(scene.words);
  if (numerals.length === 0 || marks[0]?.stated) return { cells };
  const distances = marks.map((mark) => numerals.map((numeral) => remoteness(mark, numeral, horizontal)));
  const pairs = assign(distances, NEAR).flatMap((index, n): Pair[] =>
    index < 0 ? [] : [{ mark: marks[n]!, numeral: numerals[index]! }],
  );
  const unit = commonUnit(pairs);
  const onAxis = matchNumerals(cells, numerals, horizontal);
  if (onAxis.agreed >= Math.max(Math.min(2, marks.length), pairs.length / 3)) return { cells: onAxis.cells, unit };

  const isEnough = pairs.length >= Math.max(marks.length / 2, marks[0]?.body || isPie ? 2 : 4);
  const ruler = isEnough ? rulerFromPrint(pairs, horizontal) : undefined;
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

/** Marks that are not drawn to scale still have their printed values. Those of a pie bear each other out if they add up. */
function asPrinted(tracks: Reading["tracks"], pairs: readonly Pair[], isPie: boolean): Cell[] | undefined {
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
