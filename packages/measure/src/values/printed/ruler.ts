import { median, type Scale, valueAt } from "@unchart/table";
import type { Mark } from "../../read/reading.ts";
import { placeOf, type Ruler } from "../cells.ts";
import type { Numeral } from "./numerals.ts";

export interface Pair {
  mark: Mark;
  numeral: Numeral;
}

const SLACK_PIXELS = 1.5;
const MOST_TRIED = 24;

/** The scale on which most marks measure what is printed at them, if there is one. */
export function rulerFromPrint(pairs: readonly Pair[], horizontal: boolean): Ruler | undefined {
  const tried = pairs.filter((_, index) => index % Math.ceil(pairs.length / MOST_TRIED) === 0);
  const scales = tried.flatMap((pair, index) => [
    ...scaleFromLength(pair, horizontal),
    ...tried.slice(0, index).flatMap((other) => scaleThrough(pair, other, horizontal)),
  ]);
  const misfitsOn = (scale: Scale): number[] =>
    pairs.map(({ mark, numeral }) => {
      const value =
        valueAt(scale, placeOf(mark, horizontal)) - (mark.from === undefined ? 0 : valueAt(scale, mark.from));
      const slack = mark.share === undefined ? SLACK_PIXELS : 2 * mark.error;
      return Math.min(
        1,
        Math.max(0, Math.abs(value - numeral.value) - numeral.step / 4) / Math.abs(scale.slope) / slack,
      );
    });
  const costs = scales.map((scale) => misfitsOn(scale).reduce((total, misfit) => total + misfit ** 2, 0));
  const scale = scales[costs.indexOf(Math.min(...costs))];
  const fitting = scale ? misfitsOn(scale).filter((misfit) => misfit < 1) : [];
  if (!scale || fitting.length < Math.max(2, 0.6 * pairs.length)) return undefined;
  return { scale, error: pairs[0]!.mark.share === undefined ? 0.5 + median(fitting) : 0 };
}

/** A bar or a slice that starts at 0 gives a scale by itself. */
function scaleFromLength({ mark, numeral }: Pair, horizontal: boolean): Scale[] {
  const { body, share, from } = mark;
  const place = placeOf(mark, horizontal);
  const ends = body && (horizontal ? body.left + body.right : body.top + body.bottom);
  const start = share === undefined ? (ends ?? Number.NaN) - place : 0;
  const slope = numeral.value / (place - start);
  return from === undefined && slope && Number.isFinite(slope) ? [{ log: false, slope, offset: -slope * start }] : [];
}

/** Points on a line have no length, so it takes two. Two always fit, which is why they need company. */
function scaleThrough(a: Pair, b: Pair, horizontal: boolean): Scale[] {
  const [from, to] = [placeOf(a.mark, horizontal), placeOf(b.mark, horizontal)];
  const slope = (b.numeral.value - a.numeral.value) / (to - from);
  const isUsable =
    Math.abs(to - from) > 8 &&
    slope !== 0 &&
    [a, b].every(({ mark }) => mark.from === undefined && mark.share === undefined);
  return isUsable ? [{ log: false, slope, offset: a.numeral.value - slope * from }] : [];
}
