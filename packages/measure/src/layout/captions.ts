import { gapX, gapY, type Line, letterHeightOf, padded } from "@unchart/ocr";
import {
  type Box,
  boxAround,
  centreOf,
  gapBetween,
  grow,
  heightOf,
  holds,
  type Position,
  parseNumber,
  widthOf,
} from "@unchart/table";
import type { Axis, Side } from "../scene.ts";
import { isYear } from "./dates.ts";
import { middleOf } from "./lattice.ts";
import { trueToShape } from "./number-shapes.ts";
import { isLegible, joinPhrases, type Page } from "./page.ts";
import { isUpright, readTickLabel, spanOf, type TickLabel } from "./sides.ts";

const MULTIPLIER = /^(?:1[eE]|10\^)([-+]?\d{1,3})$/;

const OFFSET = /^[-+]\d(?:\.\d+)?e-?\d{1,2}$/;

/** The axis with a sum added to all its labels, as "+2e3" asks. */
function withOffset({ scale, ticks }: Axis, offset: number): Pick<Axis, "scale" | "ticks" | "dateUnit"> {
  const shifted = ticks.map((tick) => {
    const value = parseNumber(tick.label);
    return value === undefined ? tick : { ...tick, label: String(Number((value + offset).toPrecision(12))) };
  });
  const dateUnit = shifted.every(({ label }) => isYear(label)) ? "year" : undefined;
  return { scale: { ...scale!, offset: scale!.offset + offset }, ticks: shifted, dateUnit };
}

function powerOf(text: string, line: Line): string | undefined {
  const factor = text
    .replaceAll(" ", "")
    .replace(/^[x×*·]/i, "")
    .replace(/^[lI]/, "1");
  return MULTIPLIER.exec(trueToShape(factor, line))?.[1];
}

/** Finds a factor such as "1e9" or "×10^-3", or a sum such as "+2e3", at the far end of an axis, and applies it to the scale. */
export async function applyMultiplier(page: Page, axis: Axis, plot: Box, lines: readonly Line[]): Promise<Line[]> {
  if (!axis.scale || axis.scale.log) return [];
  const height = page.letterHeight;
  const corner: Position = isUpright(axis.side)
    ? [plot[axis.side], plot.top - 0.5 * height]
    : [plot.right, plot.bottom + 2 * height];
  const spot = padded(boxAround([corner]), 3 * height, 2 * height);
  for (const line of joinPhrases(
    lines.filter(({ box, angle }) => angle === 0 && gapBetween(box, spot) < 0),
    1.2,
  )) {
    if (widthOf(line.box) > 8 * height || holds(grow(plot, -2 * height), centreOf(line.box))) continue;
    const { text } = await page.read(line);
    if (OFFSET.test(text.replaceAll(" ", ""))) {
      Object.assign(axis, withOffset(axis, Number(text.replaceAll(" ", ""))));
      return [line];
    }
    const strict =
      /\d/.test(text) && text.length <= 6 ? await page.read(line, { alphabet: "0123456789e-+x×" }) : undefined;
    const power = powerOf(text, line) ?? (strict && strict.confidence > 0.5 ? powerOf(strict.text, line) : undefined);
    if (power === undefined) {
      if (/^[x×*] ?10|^[+1lI] ?[ec]|\de[-+]?\d|^\+\d/.test(text) && text.length <= 14 && /\d/.test(text))
        axis.isDoubtful = true;
      continue;
    }
    const factor = 10 ** Number(power);
    axis.scale = { log: false, offset: axis.scale.offset * factor, slope: axis.scale.slope * factor };
    return [line];
  }
  return [];
}

/** A line and those that carry it on: below it, close, and of its size. */
function paragraphOf(first: Line, lines: readonly Line[]): Line[] {
  const paragraph = [first];
  const height = letterHeightOf(first);
  for (const line of [...lines].sort((a, b) => gapY(a.extent, first.extent) - gapY(b.extent, first.extent))) {
    const isAlike = line.angle === first.angle && Math.abs(letterHeightOf(line) - height) <= 0.15 * height + 0.5;
    const isNext = paragraph.some(
      ({ extent }) => gapY(extent, line.extent) < 0.8 * height && gapX(extent, line.extent) < 0,
    );
    if (isAlike && isNext && !paragraph.includes(line) && paragraph.length < 3) paragraph.push(line);
  }
  return paragraph.sort((a, b) => a.extent.top - b.extent.top);
}

async function readCaption(
  page: Page,
  first: Line | undefined,
  lines: readonly Line[],
): Promise<TickLabel | undefined> {
  // Titles are the longest text on a chart, and at a fair size they read as well squeezed.
  const stretch = first && letterHeightOf(first) > 8 ? 0.75 : 1;
  const label = first && (await readTickLabel(page, paragraphOf(first, lines), false, { stretch }));
  return label && isLegible(label) ? label : undefined;
}

/** The text that runs along an axis, just beyond its labels. */
export async function axisTitle(
  page: Page,
  side: Side,
  edge: Box,
  plot: Box,
  lines: readonly Line[],
): Promise<TickLabel | undefined> {
  const upright = isUpright(side);
  const outward = side === "left" || side === "top" ? -1 : 1;
  const [from, to] = spanOf(plot, upright);
  const beyond = ({ box }: Line): number => outward * (middleOf(spanOf(box, !upright)) - edge[side]);
  const phrases = joinPhrases(
    lines.filter((line) => line.angle === (upright ? 90 : 0) && beyond(line) > 0),
    2.2,
  );
  const [nearest] = phrases
    .filter(
      (line) =>
        beyond(line) < 7 * page.letterHeight &&
        Math.abs(middleOf(spanOf(line.box, upright)) - middleOf([from, to])) < 0.25 * (to - from),
    )
    .sort((a, b) => beyond(a) - beyond(b));
  const title = await readCaption(page, nearest, phrases);
  // A number with a fraction is a cell of a data table. A whole one may be a year.
  return title && /^[\d ]*[.,]\d[\d., ]*$/.test(title.text) ? undefined : title;
}

/** The largest text above the plot. With no axes to tell where the plot is, it must be larger than the rest. */
export function chartTitle(
  page: Page,
  plot: Box,
  hasAxes: boolean,
  lines: readonly Line[],
): Promise<TickLabel | undefined> {
  const limit = hasAxes ? plot.top + 0.5 * page.letterHeight : 0.12 * page.raster.height;
  const phrases = joinPhrases(
    lines.filter(({ angle, box }) => angle === 0 && box.bottom <= limit),
    1.5,
  );
  const least = (hasAxes ? 0.9 : 1.2) * page.letterHeight;
  const [largest] = phrases
    .filter((line) => widthOf(line.box) > 2.5 * heightOf(line.box) && letterHeightOf(line) >= least)
    .sort((a, b) => letterHeightOf(b) - letterHeightOf(a) || a.box.top - b.box.top);
  return readCaption(page, largest, phrases).then((title) =>
    title && /\p{L}{2}/u.test(title.text) ? title : undefined,
  );
}
