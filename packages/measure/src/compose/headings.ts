// A panel's title, and the titles and multipliers of its axes.
import { type Box, centreOf, gapBetween, gapX, heightOf, leastBy, parseNumber, widthOf } from "@unchart/table";
import type { Text } from "../perceive/elements.ts";
import { outwards } from "../pixels/sides.ts";
import type { Axis } from "../scene.ts";
import { isUpright, type Side } from "../spans.ts";
import { areInLine, areStacked, boxOfAll, isLegible, type Label, labelsOf } from "./labels.ts";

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

/** Whether a heading's next line carries it on: it closes its bracket, or is set just as it is and opens none. */
function goesOn(upper: Text, lower: Text): boolean {
  const isAlike =
    upper.confidence === 1 &&
    Math.abs(upper.height / lower.height - 1) < 0.01 &&
    `${upper.colour}` === `${lower.colour}`;
  return (
    upper.centre[1] < lower.centre[1] &&
    (/\([^)]*$/.test(upper.text) ||
      (isAlike &&
        areStacked(upper, lower, 1.8) &&
        ![upper, lower].some(({ text }) => text.startsWith("(") || isUnitLine(text))))
  );
}

export function paragraphsOf(texts: readonly Text[]): Label[] {
  const areOne = (a: Text, b: Text): boolean =>
    areInLine(a, b, 2) ||
    (areStacked(a, b) && (a.block === b.block || a.role === "axis-title" || goesOn(a, b) || goesOn(b, a)));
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

/** The subtitle is the heading that gives a unit. The title stands just over it, or else is the largest. */
export function titlesOf(texts: readonly Text[]): { title?: string; subtitle?: string } {
  const headings = paragraphsOf(texts).filter(({ text }) => /\p{L}{2}|%|= ?100/u.test(text));
  const unit = headings.findLast(({ text }) => isUnitLine(text));
  const others = headings.filter((heading) => heading !== unit);
  const over = others.filter(
    ({ box }) => unit && box.top < unit.box.top && gapBetween(box, unit.box) < 1.5 * unit.height,
  );
  const title = leastBy(over.length > 0 ? over : others, ({ height, box }) => -height - box.top / 1e3)?.text;
  return { title, subtitle: unit?.text ?? /\([^()]*\)$/.exec(title ?? "")?.[0] };
}

/** The short words that stand at the head of a column of numbers, such as "USD/t". They are its title, whatever they looked like. */
export function headsOf(labels: readonly Text[], texts: readonly Text[]): Text[] {
  const numbers = labels.filter(({ number }) => number);
  if (numbers.length < Math.max(3, labels.length - 1)) return [];
  const column = boxOfAll(numbers);
  return [...labels, ...texts].filter(
    ({ text, number, box, angle, height, role }) =>
      !number &&
      angle === 0 &&
      role !== "panel-letter" &&
      /^(?=.*(?:\p{L}{2}|[%\p{Sc}]))\D{1,10}$/u.test(text) &&
      box.bottom < column.top + 1 &&
      gapBetween(box, column) < 2 * height &&
      gapX(box, column) < 0 &&
      height < 1.25 * numbers[0]!.height,
  );
}
