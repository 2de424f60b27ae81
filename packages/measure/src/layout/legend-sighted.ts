// Turns what the legend finder sees into entries, with the exact ink of each swatch and name.
import { type Band, contrastWith, DARK, type Glyph, glyphOf, LIGHT, type Line, lineOf, RULE } from "@unchart/ocr";
import { type Box, centreOf, grow, heightOf, holds, listOf, widthOf } from "@unchart/table";
import { coloursIn, medianColour } from "../pixels/colour.ts";
import { swatchLook } from "../pixels/look.ts";
import { wholePixels } from "../pixels/mask.ts";
import { heightOfNames, type Keyed, legendsIn, scoreOf } from "./legend-bands.ts";
import type { Entry } from "./legend-entries.ts";
import type { Sighted } from "./legend-merge.ts";
import { labelsMarks } from "./legend-merit.ts";
import { named } from "./legend-naming.ts";
import { type Page, takenLines } from "./page.ts";
import { stripOf, swatchWithin } from "./swatch.ts";

const SHARE_OF_PEAK = 0.4;
const MOST_LEGENDS = 3;

/** The room that a line of text may fill, short of its neighbours. */
function roomOf({ raster }: Page, band: Band, others: readonly Band[], height: number): Box {
  const { left, right, middle } = band;
  const room = {
    left: left - 0.4 * height,
    right: right + 0.4 * height,
    top: middle - 0.9 * height,
    bottom: middle + 1.05 * height,
  };
  for (const other of others) {
    const down = other.middle - middle;
    if (Math.abs(down) < 0.7 * height) {
      if (other.left < left) room.left = Math.max(room.left, Math.min(left, (other.right + left) / 2));
      if (other.left > left) room.right = Math.min(room.right, Math.max(right, (other.left + right) / 2));
    } else if (other.left < right && other.right > left) {
      if (down < 0) room.top = Math.max(room.top, middle + 0.45 * down);
      else room.bottom = Math.min(room.bottom, middle + 0.55 * down);
    }
  }
  return wholePixels(raster, room);
}

/** The line that the glyphs in a room make, if they fill it and stay within it. */
function lineOfGlyphs({ glyphs }: Page, room: Box, height: number): Line | undefined {
  const own = glyphs.filter(({ box }) => holds(room, centreOf(box)));
  if (own.length === 0) return undefined;
  const line = lineOf(own, 0);
  const isWithin =
    widthOf(line.box) < widthOf(room) + 0.3 * height && heightOf(line.box) < heightOf(room) + 0.2 * height;
  return isWithin && widthOf(line.box) > widthOf(room) - 1.5 * height ? line : undefined;
}

/** The line that the pixels in a room make, whatever they touch. A frame's sides run right across the room. */
function lineOfPixels({ raster, ink }: Page, room: Box): Line | undefined {
  const ground = medianColour(coloursIn(raster, grow(room, 1)));
  const [xs, ys] = [listOf(widthOf(room), (i) => room.left + i), listOf(heightOf(room), (i) => room.top + i)];
  const sign = ground[0] + ground[1] + ground[2] > 330 ? -1 : 1;
  const contrastAt = (x: number, y: number): number => sign * contrastWith(raster.rgb, y * raster.width + x, ground);
  const least = SHARE_OF_PEAK * Math.max(...xs.map((x) => Math.max(...ys.map((y) => contrastAt(x, y)))));
  const isInk = (x: number, y: number): boolean => contrastAt(x, y) > least;
  const isRule = (x: number, y: number): boolean => isInk(x, y) || ink.strokes[y * raster.width + x] === RULE;
  const rows = ys.filter((y) => !xs.every((x) => isRule(x, y)));
  const pieces: [number[], number[]][] = [];
  for (const x of xs.filter((one) => !ys.every((y) => isRule(one, y)))) {
    for (const y of rows.filter((one) => isInk(x, one))) {
      if ((pieces.at(-1)?.[0].at(-1) ?? -2) < x - 1) pieces.push([[], []]);
      pieces.at(-1)![0].push(x);
      pieces.at(-1)![1].push(y);
    }
  }
  const glyphs = pieces.map(
    (piece): Glyph => ({ ...glyphOf(ink, ...piece, false), ground, tone: sign < 0 ? DARK : LIGHT }),
  );
  const line = glyphs.length > 0 ? lineOf(glyphs, 0) : undefined;
  return line && heightOf(line.box) >= 3 ? line : undefined;
}

function entryOf(page: Page, { swatch: band }: Keyed, lines: Line[], height: number): Entry {
  const { raster } = page;
  const name = lines[0]!.box;
  const [left, right] =
    band.left < name.left
      ? [band.left - 0.25 * height, Math.min(band.right + 0.25 * height, name.left - 1)]
      : [Math.max(band.left - 0.25 * height, name.right + 1), band.right + 0.25 * height];
  const found = swatchWithin({ ...stripOf(raster, lines[0]!), middle: band.middle, height }, [left, right]);
  if (found) return { ...found, lines };
  const swatch = {
    left: band.left,
    right: band.right,
    top: band.middle - 0.4 * height,
    bottom: band.middle + 0.4 * height,
  };
  const shape = widthOf(swatch) > 2 * height ? "line" : "marker";
  return { swatch, shape, colour: swatchLook(raster, swatch).colour, isJoined: false, isDrawn: false, lines };
}

function entriesOf(
  page: Page,
  legend: readonly Keyed[],
  texts: readonly Band[],
  height: number,
): (Entry & { score: number })[] {
  const bands = legend.flatMap(({ swatch, name }) => [swatch, ...name]);
  return legend.flatMap((keyed) => {
    const lines = keyed.name.flatMap((band) => {
      const others = [...bands, ...texts.filter(({ middle }) => Math.abs(middle - band.middle) > height)];
      const room = roomOf(page, band, others, height);
      return lineOfGlyphs(page, room, height) ?? lineOfPixels(page, room) ?? [];
    });
    return lines.length > 0 ? { ...entryOf(page, keyed, lines, height), score: scoreOf(keyed) } : [];
  });
}

/** The legends that are seen among the text that has no role yet, the likeliest first. */
export async function sightedLegends(page: Page, free: readonly Line[], plot: Box | undefined): Promise<Sighted[][]> {
  const taken = takenLines(page, free);
  const isFree = ({ left, right, middle }: Band): boolean =>
    !taken.some(({ box }) => holds(box, [(left + right) / 2, middle]));
  const sight = { swatches: page.sight.swatches.filter(isFree), texts: page.sight.texts.filter(isFree) };
  const height = heightOfNames(sight);
  const legends: Sighted[][] = [];
  for (const legend of legendsIn(sight).slice(0, MOST_LEGENDS))
    legends.push(await named(page, entriesOf(page, legend, sight.texts, height)));
  return legends.filter((legend) => legend.length > 0 && !labelsMarks(legend, plot, height));
}
