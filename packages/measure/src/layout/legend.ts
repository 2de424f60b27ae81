import { gapX, gapY, type Line, letterHeightOf } from "@unchart/ocr";
import { type Box, centreOf, grow, heightOf, holds, parseNumber, unionOf, widthOf } from "@unchart/table";
import { distance } from "../pixels/colour.ts";
import type { LegendEntry } from "../scene.ts";
import { isYear } from "./dates.ts";
import { colourOfText, isLegible, joinLines, looksLikeText, type Page, sharesRow } from "./page.ts";
import { readTickLabel } from "./sides.ts";
import { type Swatch, swatchBeside } from "./swatch.ts";

interface Candidate extends Swatch {
  lines: Line[];
}

export interface Legend {
  entries: LegendEntry[];
  lines: Line[];
  /** The ink of each entry, and the frame round them. */
  boxes: Box[];
}

/** Joins the words of one name that a wide space has parted. */
export function joinPhrases(lines: readonly Line[], widest: number): Line[] {
  const phrases: Line[] = [];
  for (const line of [...lines].sort((a, b) => a.extent.left - b.extent.left)) {
    const index = phrases.findLastIndex(
      (phrase) =>
        sharesRow(phrase, line) &&
        gapX(phrase.extent, line.extent) < widest * Math.min(letterHeightOf(phrase), 1.4 * letterHeightOf(line)) &&
        distance(colourOfText([phrase]), colourOfText([line])) < 90,
    );
    if (index < 0) phrases.push(line);
    else phrases[index] = joinLines([phrases[index]!, line]);
  }
  return phrases;
}

function isAligned(a: Candidate, b: Candidate, height: number): boolean {
  const [one, other] = [a.lines[0]!, b.lines[0]!];
  const ratio = letterHeightOf(one) / letterHeightOf(other);
  if (ratio > 1.6 || ratio < 1 / 1.6) return false;
  if (sharesRow(one, other))
    return (
      Math.abs(centreOf(a.swatch)[1] - centreOf(b.swatch)[1]) <= 0.3 * height + 1 &&
      gapX(unionOf([a.swatch, one.box]), unionOf([b.swatch, other.box])) < 14 * height
    );
  const isFlush = Math.abs(one.box.left - other.box.left) <= 0.35 * height + 1 && gapX(a.swatch, b.swatch) < 0;
  return isFlush && gapY(one.box, other.box) < 7 * height;
}

function groupsOf(candidates: readonly Candidate[], height: number): Candidate[][] {
  const left = new Set(candidates);
  return candidates.flatMap((seed) => {
    if (!left.delete(seed)) return [];
    const group = [seed];
    for (const member of group)
      for (const other of left) if (isAligned(member, other, height) && left.delete(other)) group.push(other);
    return [group];
  });
}

/** Adds to each name the lines under it that have no swatch of their own. */
function addWraps(group: readonly Candidate[], lines: readonly Line[]): void {
  const free = lines
    .filter((line) => !group.some((entry) => entry.lines.includes(line)))
    .sort((a, b) => a.box.top - b.box.top);
  for (const line of free) {
    const entry = group.find(({ lines: own }) => {
      const [last, height] = [own.at(-1)!, letterHeightOf(own[0]!)];
      return (
        Math.abs(line.box.left - own[0]!.box.left) <= 0.4 * height + 1 &&
        line.box.top > centreOf(last.box)[1] &&
        gapY(line.box, last.box) < 0.9 * height
      );
    });
    entry?.lines.push(line);
  }
}

async function named(
  page: Page,
  { lines, ...swatch }: Candidate,
): Promise<(LegendEntry & { lines: Line[] }) | undefined> {
  const { text, confidence } = await readTickLabel(page, lines, true);
  return isLegible({ text, confidence }) ? { ...swatch, name: text, lines } : undefined;
}

/** Whether a swatch is really a mark beside its printed value, or a leader to a label. */
function isPlausible(group: readonly LegendEntry[], plot: Box, hasAxes: boolean): boolean {
  const isInside = hasAxes && group.every(({ swatch }) => holds(grow(plot, 2), centreOf(swatch)));
  const areNumbers = group.filter(({ name }) => parseNumber(name) !== undefined).length > 0.5 * group.length;
  const [first] = group as [LegendEntry];
  const isOneLook = group.every(({ colour, shape }) => distance(colour, first.colour) < 30 && shape === first.shape);
  if (group.length === 1)
    return (
      first.name.length >= 3 &&
      hasAxes &&
      !areNumbers &&
      first.shape !== "marker" &&
      (!isInside || first.shape === "patch" || widthOf(first.swatch) > 3 * heightOf(first.swatch))
    );
  if (!hasAxes && group.every(({ shape }) => shape === "line")) return false;
  if (!isInside) return true;
  const onAxis = group.filter(({ swatch }) => swatch.left <= plot.left + 2 && swatch.right > plot.left).length;
  return (
    onAxis < 0.5 * group.length &&
    !(areNumbers && isOneLook && !group.every(({ name }) => isYear(name))) &&
    group.some(({ name }) => name.length > 1 || /[^oOxX0+]/.test(name))
  );
}

function inReadingOrder<E extends LegendEntry>(entries: E[], height: number): E[] {
  return entries.sort((a, b) => {
    const down = centreOf(a.swatch)[1] - centreOf(b.swatch)[1];
    return Math.abs(down) > 0.6 * height ? down : a.swatch.left - b.swatch.left;
  });
}

/** Finds names that each have a sample of ink beside them, in rows or columns, anywhere in the picture. */
export async function findLegend(page: Page, free: readonly Line[], plot: Box, hasAxes: boolean): Promise<Legend> {
  const lines = joinPhrases(
    free.filter(({ angle }) => angle === 0),
    1.3,
  );
  const isLetters = (box: Box): boolean =>
    page.lines.some(
      (line) =>
        line.glyphs.length >= 3 &&
        looksLikeText(page, line) &&
        gapY(line.box, box) < -0.5 * heightOf(line.box) &&
        gapX(line.box, box) < -0.6 * widthOf(box) &&
        widthOf(line.box) > 1.3 * widthOf(box),
    );
  const candidates = lines.flatMap((line) => {
    const swatch = swatchBeside(page.raster, line, -1);
    return swatch && !isLetters(swatch.swatch) ? { ...swatch, lines: [line] } : [];
  });
  const found: (LegendEntry & { lines: Line[] })[][] = [];
  for (const group of groupsOf(candidates, page.letterHeight)
    .sort((a, b) => b.length - a.length)
    .slice(0, 8)) {
    if (group.length === 1 && (found.length > 0 || group[0]!.lines[0]!.glyphs.length < 3)) continue;
    addWraps(group, lines);
    const entries = [];
    for (const candidate of group) entries.push(await named(page, candidate));
    const legible = entries.filter((entry) => entry !== undefined);
    if (legible.length >= 0.6 * group.length && isPlausible(legible, plot, hasAxes))
      found.push(inReadingOrder(legible, page.letterHeight));
  }
  const entries = found.filter((group) => group.length > 1 || found.length === 1).flat();
  return {
    entries: entries.map(({ lines: _, ...entry }) => entry),
    lines: entries.flatMap((entry) => entry.lines),
    boxes: entries.map((entry) => grow(unionOf([entry.swatch, ...entry.lines.map(({ box }) => box)]), 1)),
  };
}
