import { gapX } from "@unchart/ocr";
import { type Box, centreOf, grow, heightOf, holds, median, widthOf } from "@unchart/table";
import { chroma, distance } from "../pixels/colour.ts";
import { mergeSpans } from "./lattice.ts";
import { boxOfEntry, type Entry } from "./legend-entries.ts";
import { colourOfText } from "./page.ts";
import { spanOf } from "./sides.ts";
import { isOfSize, isTwin } from "./swatch.ts";

/** An entry whose name has been read. */
export interface Named extends Entry {
  name: string;
  confidence: number;
  isUnsure?: boolean;
}

const NUMBER = /^-?[\d.,:% ]+$/;

function shareOf(group: readonly Named[], test: (entry: Named) => boolean): number {
  return group.filter(test).length / group.length;
}

function liesWithin(group: readonly Named[], plot: Box): boolean {
  return shareOf(group, ({ swatch }) => holds(grow(plot, 2), centreOf(swatch))) > 0.7;
}

/** Whether all entries are set alike: the same distance to the name from the swatch's middle, or from its end. */
function isUniform(group: readonly Named[], height: number): boolean {
  const gaps = group.map(({ swatch, lines }) => gapX(swatch, lines[0]!.box));
  const isAlike = (offsets: number[]): boolean =>
    offsets.filter((offset) => Math.abs(offset - median(offsets)) <= 0.35 * height + 1).length >= 0.65 * group.length;
  const lefts = group.map(({ swatch, lines }) => swatch.left - lines[0]!.box.left);
  return (
    isAlike(gaps) ||
    (lefts.every((left) => left > 0) && isAlike(lefts)) ||
    isAlike(gaps.map((gap, i) => gap + widthOf(group[i]!.swatch) / 2))
  );
}

/** Whether the entries stand close together. */
export function isBlock(group: readonly Named[], height: number): boolean {
  return [true, false].every(
    (upright) =>
      mergeSpans(
        group.map((entry) => spanOf(boxOfEntry(entry), upright)),
        3 * height,
      ).length === 1,
  );
}

function isOneLook(group: readonly Named[]): boolean {
  return group.every(({ colour, shape }) => distance(colour, group[0]!.colour) < 30 && shape === group[0]!.shape);
}

export function isInTextColour({ colour, lines }: Entry): boolean {
  return distance(colour, colourOfText(lines)) < 70;
}

/** Dashes and initials in running text pass for small swatches. */
export function isPunctuation(entry: Entry, height: number): boolean {
  const { shape, swatch, isDrawn } = entry;
  const isSmall = widthOf(swatch) < (isDrawn ? 1.3 : 1.9) * height;
  return shape !== "patch" && isSmall && (isInTextColour(entry) || heightOf(swatch) < 0.35 * height);
}

export function isWordy({ name, confidence }: Named): boolean {
  return confidence > 0.8 && /\p{L}{3}|\p{Lo}{2}/u.test(name);
}

/** Names at the ends of leaders: round a pie, or beside lines and in their colours. */
function areLabels(group: readonly Named[], plot: Box | undefined, height: number): boolean {
  const areLines = shareOf(group, ({ shape }) => shape === "line") > 0.5;
  if (!plot) return areLines || shareOf(group, ({ swatch }) => heightOf(swatch) < 0.6 * height) > 0.5;
  if (!areLines || shareOf(group, ({ lines }) => chroma(colourOfText(lines)) > 45) < 0.5) return false;
  const isAtEdge = ({ swatch }: Named): boolean =>
    swatch.left < plot.right - 2 && swatch.right > plot.right - 2 * height;
  return (
    isOneLook(group) || shareOf(group, ({ colour }) => chroma(colour) < 25) > 0.5 || shareOf(group, isAtEdge) > 0.5
  );
}

/** Numbers beside the bars or markers whose values they are. */
function areValues(group: readonly Named[], plot: Box, height: number): boolean {
  const isOnAxis = ({ swatch }: Named): boolean => swatch.left <= plot.left + 2 && swatch.right > plot.left;
  if (!isBlock(group, height) || shareOf(group, isOnAxis) > 0.5) return true;
  if (group.length < 3 && shareOf(group, ({ name }) => /[.%]/.test(name)) > 0.5) return true;
  return isOneLook(group) && (group[0]!.shape !== "line" || chroma(group[0]!.colour) > 40);
}

/** Whether a group only labels the marks that it stands beside, with their values or their names. */
export function labelsMarks(group: readonly Named[], plot: Box | undefined, height: number): boolean {
  if (areLabels(group, plot, height)) return true;
  if (!plot) return shareOf(group, (entry) => isTwin(entry, group[0]!)) < 0.75;
  if (!liesWithin(group, plot) || shareOf(group, ({ name }) => NUMBER.test(name)) < 0.5) return false;
  const areOfOneSize = shareOf(group, (entry) => isOfSize(entry, group[0]!)) > 0.7;
  return areValues(group, plot, height) || !isUniform(group, height) || !areOfOneSize;
}

/** A lone entry has no others to vouch for it, so it must be unmistakable. */
function isClear(entry: Named, isInside: boolean, height: number): boolean {
  const { swatch, shape, lines, isJoined } = entry;
  const isLong =
    heightOf(swatch) < 1.3 * height && widthOf(swatch) > Math.max(2 * height, (isInside ? 3 : 1.5) * heightOf(swatch));
  const isApart = gapX(swatch, lines[0]!.box) >= 0.2 * height;
  const isSample = isLong || (isApart && (shape === "patch" || !isInside) && !isInTextColour(entry));
  return isWordy(entry) && !isJoined && isSample && chroma(colourOfText(lines)) <= 45;
}

/**
 * How much a group looks like a legend: 0 not at all, under 2 only for want of a better one.
 * `plot` is absent where the chart has no axes.
 */
export function meritOf(group: readonly Named[], plot: Box | undefined, height: number): number {
  if (group.length === 0 || !isUniform(group, height) || areLabels(group, plot, height)) return 0;
  const isInside = plot !== undefined && liesWithin(group, plot);
  if (group.length === 1) return plot && isClear(group[0]!, isInside, height) ? 0.5 : 0;
  const areNumbers = shareOf(group, ({ name }) => NUMBER.test(name)) >= 0.5;
  const areTerse = shareOf(group, ({ name }) => name.replaceAll(" ", "").length <= 2) > 0.5;
  const hasText = group.some(
    ({ name, confidence }) => confidence > (isInside ? 0.85 : 0.7) && /[^\p{P}\p{S}oOxX0IlH1 ]/u.test(name),
  );
  const areJoined = shareOf(group, ({ isJoined }) => isJoined) > 0.3;
  if (!hasText || (areJoined && (areNumbers || areTerse || isOneLook(group)))) return 0;
  if (isInside && (areNumbers ? areValues(group, plot, height) : areTerse && !isBlock(group, height))) return 0;
  const areSame = isOneLook(group) && group[0]!.shape === "patch" && !isBlock(group, height / 2);
  if (
    shareOf(group, (entry) => isPunctuation(entry, height)) > 0.7 ||
    areSame ||
    (isInside && (areNumbers || areTerse))
  )
    return 1 + group.length / 100;
  // Bullets and initials in a note make entries too, but seldom have swatches of one size in several colours.
  const isKey = group.every((entry) => isTwin(entry, group[0]!)) && !isOneLook(group);
  return (isInside ? 1 : 2) * (isKey ? 2.5 : 1) * group.length;
}
