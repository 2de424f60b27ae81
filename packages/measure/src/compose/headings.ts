// A panel's title, and the titles and multipliers of its axes.
import { type Box, centreOf, gapBetween, heightOf, leastBy, parseNumber, widthOf } from "@unchart/table";
import type { Text } from "../perceive/elements.ts";
import { outwards } from "../pixels/sides.ts";
import type { Axis } from "../scene.ts";
import { isUpright, type Side } from "../spans.ts";
import { areInLine, areStacked, isLegible, type Label, labelsOf } from "./labels.ts";

const MULTIPLIER = /^[x×*·]?(?:[1lI][eE]|[1lI]0\^)([-+−]?\d{1,3})$/;
const OFFSET = /^[-+]\d(?:\.\d+)?e-?\d{1,2}$/;
const MISREAD_MULTIPLIER = /^[x×*] ?10|^[+1lI] ?[ec][-+]?\d|^\+\d/;

function compact({ text }: Pick<Text, "text">): string {
  return text.replaceAll(" ", "");
}

/** Whether the text could be a factor such as "1e9" or "×10^-3", or a sum such as "+2e3". */
export function isMultiplier(text: Text): boolean {
  return (
    text.text.length <= 14 &&
    (MULTIPLIER.test(compact(text)) ||
      OFFSET.test(compact(text)) ||
      (MISREAD_MULTIPLIER.test(text.text) && text.role === "axis-title"))
  );
}

/** How far a text lies from the far end of an axis, where its multiplier is written, in heights of the text. */
export function fromEnd(text: Text, plot: Box, side: Side): number {
  const [x, y] = isUpright(side)
    ? [plot[side], plot.top - 0.5 * text.height]
    : [plot.right, plot[side] + 2 * outwards(side) * text.height];
  return gapBetween(text.box, { left: x, right: x, top: y, bottom: y }) / text.height;
}

export function withMultiplier(axis: Axis, multiplier: Text): Axis {
  const { scale, ticks } = axis;
  if (!scale || scale.log) return axis;
  if (OFFSET.test(compact(multiplier))) {
    const offset = Number(compact(multiplier));
    const shifted = ticks.map((tick) => ({
      ...tick,
      label: String(Number(((parseNumber(tick.label) ?? Number.NaN) + offset).toPrecision(12))),
    }));
    const areYears = shifted.every(({ label }) => /^(?:19|20)\d\d$/.test(label));
    const calendar = areYears ? ({ unit: "year", hasEvenMonths: false, stated: "year" } as const) : undefined;
    return { ...axis, ticks: shifted, calendar, scale: { ...scale, offset: scale.offset + offset } };
  }
  const power = MULTIPLIER.exec(compact(multiplier))?.[1]?.replace("−", "-");
  if (power === undefined) return { ...axis, isDoubtful: true };
  const factor = Number(`1e${power}`);
  return {
    ...axis,
    factor,
    calendar: undefined,
    scale: {
      log: false,
      offset: scale.offset * factor,
      slope: scale.slope * factor,
      knots: scale.knots?.map(([pixel, value]) => [pixel, value * factor]),
    },
  };
}

export function paragraphsOf(texts: readonly Text[]): Label[] {
  const areOne = (a: Text, b: Text): boolean =>
    areInLine(a, b, 2) || (areStacked(a, b) && (a.block === b.block || a.role === "axis-title"));
  return labelsOf(texts, areOne).filter(isLegible);
}

/** The side of the plot that an axis's title is for. Level text over a corner is for the upright axis under it. */
export function sideOfTitle({ box, angle }: Label, plot: Box, sides: readonly Side[]): Side {
  const [x, y] = centreOf(box);
  const nearer = x < centreOf(plot)[0] ? "left" : "right";
  if (Math.abs(angle) > 45) return nearer;
  if (y > plot.bottom - 0.1 * heightOf(plot)) return "bottom";
  const isCentred = Math.abs(x - centreOf(plot)[0]) < 0.2 * widthOf(plot);
  if (sides.includes("top") && isCentred) return "top";
  return sides.includes(nearer) ? nearer : nearer === "left" ? "right" : "left";
}

/** Text that says what the values are measured in. */
export function isUnitLine(text: string): boolean {
  return /^\(.*\)$|^(?:in|per ?cent|index|basis points|(?:thousand|[mbt]r?illion)s?)\b|^[%\p{Sc}]/iu.test(text);
}

/** The title is the largest of the headings, and the subtitle the one that gives a unit. */
export function titlesOf(texts: readonly Text[]): { title?: string; subtitle?: string } {
  const headings = paragraphsOf(texts).filter(({ text }) => /\p{L}{2}|%/u.test(text));
  const unit = headings.findLast(({ text }) => isUnitLine(text));
  const title = leastBy(
    headings.filter((heading) => heading !== unit),
    ({ height, box }) => -height - box.top / 1e3,
  )?.text;
  return { title, subtitle: unit?.text ?? /\([^()]*\)$/.exec(title ?? "")?.[0] };
}
