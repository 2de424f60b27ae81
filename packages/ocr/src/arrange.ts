import {
  boxAround,
  centreOf,
  encloses,
  gapBetween,
  grow,
  heightOf,
  holds,
  intersectionOf,
  listOf,
  median,
  type Position,
  sum,
  unionOf,
  widthOf,
} from "@unchart/table";
import { gapX, gapY } from "./boxes.ts";
import { extentOf, type Glyph } from "./glyphs.ts";
import { type Ink, RULE } from "./ink.ts";
import type { LegendSight } from "./legend-finder/index.ts";
import { seemsLetter } from "./legend-finder/letters.ts";
import { gapsOf, type Line, lineOf, linesAt } from "./lines.ts";
import { isShape, longSide, mainAxis, stippleOf, usualHeightOf } from "./shapes.ts";

/** Which way a glyph's own word seems to run, and how many letters' worth that opinion is. */
interface Vote {
  angle: number;
  weight: number;
}

function distance(a: Glyph, b: Glyph): number {
  let least = Infinity;
  const [stepA, stepB] = [Math.ceil(a.xs.length / 60), Math.ceil(b.xs.length / 60)];
  for (let i = 0; i < a.xs.length; i += stepA) {
    for (let j = 0; j < b.xs.length; j += stepB)
      least = Math.min(least, (a.xs[i]! - b.xs[j]!) ** 2 + (a.ys[i]! - b.ys[j]!) ** 2);
  }
  return Math.sqrt(least);
}

/** Joins each letter to its nearest neighbour. Letters sit closer than lines do, so these clumps run along the text. */
function clumpsOf(glyphs: readonly Glyph[], usualHeight: number): Glyph[][] {
  const letters = glyphs
    .filter((glyph) => longSide(glyph) >= 0.5 * usualHeight)
    .sort((a, b) => a.box.left - b.box.left);
  const reach = 0.5 * usualHeight + 1;
  const nearest = letters.map(() => Infinity);
  const links: [number, number, number][] = [];
  letters.forEach((a, i) => {
    for (let j = i + 1; j < letters.length && letters[j]!.box.left <= a.box.right + reach; j++) {
      const gap = gapY(a.box, letters[j]!.box) > reach ? Infinity : distance(a, letters[j]!);
      if (gap > reach) continue;
      links.push([i, j, gap]);
      [nearest[i], nearest[j]] = [Math.min(nearest[i]!, gap), Math.min(nearest[j]!, gap)];
    }
  });
  // Letters that have run together into a word have no need of a neighbour.
  const limits = letters.map((glyph, i) => (longSide(glyph) > 1.8 * usualHeight ? 0 : nearest[i]! + 0.5));
  const clumps = letters.map((glyph) => [glyph]);
  const index = new Map(letters.map((glyph, i) => [glyph, i]));
  for (const [i, j, gap] of links) {
    const [a, b] = [clumps[i]!, clumps[j]!];
    if (a === b || gap > Math.max(limits[i]!, limits[j]!, 0.2 * usualHeight + 1)) continue;
    const [small, large] = a.length < b.length ? [a, b] : [b, a];
    for (const glyph of small) {
      large.push(glyph);
      clumps[index.get(glyph)!] = large;
    }
  }
  return [...new Set(clumps)];
}

function voteOf(clump: Glyph[], usualHeight: number): Vote {
  const { angle, stretch } = mainAxis(clump);
  const { extent } = lineOf(clump, angle);
  const isWord =
    widthOf(extent) >= (clump.length > 1 ? 1.1 : 1.7) * usualHeight && heightOf(extent) >= 0.45 * usualHeight;
  const isText = isWord && stretch > 1.25 && heightOf(extent) >= 2 * median(clump.map(({ thickness }) => thickness));
  return { angle, weight: isText ? (Math.min(stretch - 1, 1) * widthOf(extent)) / heightOf(extent) : 0 };
}

function apart(a: number, b: number): number {
  const turn = Math.abs(a - b) % 180;
  return Math.min(turn, 180 - turn);
}

/** Slanted text comes as a row of labels at one angle. Returns that angle and the glyphs at the row's height. */
function slantedRow(votes: Map<Glyph[], Vote>, glyphs: readonly Glyph[]): [number, Glyph[]] | undefined {
  const words = [...votes]
    .filter(([, { weight }]) => weight > 1)
    .map(([clump, vote]) => ({ clump, ...vote, box: unionOf(clump.map(({ box }) => box)) }));
  const slanted = words.filter(({ angle }) => apart(angle, 0) > 13 && apart(angle, 90) > 13).slice(0, 300);
  const weigh = (row: typeof words): number => sum(row.map(({ weight }) => weight));
  const [row] = slanted
    .map((seed) => slanted.filter(({ angle, box }) => apart(angle, seed.angle) < 9 && gapY(box, seed.box) < 0))
    .filter((found) => {
      const band = unionOf(found.map(({ box }) => box));
      const level = words.filter(({ box }) => gapX(box, band) < 0 && gapY(box, band) < -0.5 * heightOf(box));
      return found.length >= 2 && weigh(found) >= Math.max(5, 0.55 * weigh(level));
    })
    .sort((a, b) => weigh(b) - weigh(a));
  if (!row) return undefined;
  const rough = Math.round(median(row.map(({ angle }) => angle)));
  const thickness = (angle: number): number => sum(row.map(({ clump }) => heightOf(lineOf(clump, angle).extent)));
  const tried = listOf(17, (i) => rough - 8 + i).map((angle) => [angle, thickness(angle)] as const);
  const [angle] = tried.sort((a, b) => a[1] - b[1])[0]!;
  const top = median(row.map(({ box }) => box.top));
  const slack = median(row.map(({ box }) => heightOf(box)));
  const parallel = slanted.filter((word) => apart(word.angle, angle) < 9 && word.box.top > top - 2 * slack);
  const band = unionOf([...row, ...parallel].map(({ box }) => box));
  const margin = thickness(angle) / row.length;
  return [
    angle,
    glyphs.filter(({ box }) => centreOf(box)[1] > band.top - margin && box.top < band.bottom + 4 * margin),
  ];
}

/** Whether an axis, the edge of a bar or a legend's sample stands between two glyphs. */
function hasWallBetween({ raster, strokes, contrast }: Ink, shapes: readonly Glyph[], a: Glyph, b: Glyph): boolean {
  if (gapBetween(a.box, b.box) < 2) return false;
  const shared = intersectionOf(a.box, b.box);
  const between = boxAround([
    [shared.left, shared.top],
    [shared.right, shared.bottom],
  ]);
  const [x, y] = centreOf(between).map(Math.floor) as Position;
  const isLevel = gapX(a.box, b.box) > gapY(a.box, b.box);
  const [from, to] = isLevel ? [between.left, between.right] : [between.top, between.bottom];
  for (let i = from; i < to; i++) {
    const [at, aside] = isLevel ? [y * raster.width + i, 3 * raster.width] : [i * raster.width + x, 3];
    const isRule = strokes[at] === RULE && strokes[at - aside] === RULE && strokes[at + aside] === RULE;
    if (isRule && contrast[at]! > 0.45 * Math.max(a.peak, b.peak)) return true;
  }
  return shapes.some(({ box }) => holds(box, [x, y]) && encloses(grow(between, to - from), box));
}

/** Blurred letters run into a blob that passes for a shape, but no swatch or marker follows a letter so closely. */
function isInWord(shape: Glyph, letters: readonly Glyph[], usualHeight: number): boolean {
  if (shape.touchesRule || heightOf(shape.box) > 1.5 * usualHeight) return false;
  return letters.some(
    ({ box, colour, touchesRule }) =>
      box.left < shape.box.left &&
      gapX(box, shape.box) <= Math.max(1, 0.15 * usualHeight) &&
      Math.abs(box.bottom - shape.box.bottom) <= 1 &&
      heightOf(box) >= 0.7 * heightOf(shape.box) &&
      !touchesRule &&
      colour.every((channel, i) => Math.abs(channel - shape.colour[i]!) < 50),
  );
}

/** Short level labels, one over the other, pass for upright text. Their letters stand upright, or are spaced as rows are. */
function isStack(line: Line, usualHeight: number): boolean {
  const { glyphs, angle } = line;
  if (angle !== 90 || glyphs.some(({ box }) => heightOf(box) >= 1.3 * usualHeight)) return false;
  const rowGaps = gapsOf(line).filter(([from, to]) => to - from > 0.4 * usualHeight);
  const areUpright = glyphs.every(({ box }) => heightOf(box) > 1.15 * widthOf(box));
  // A short number under its tick mark has its digits side by side.
  const digits = glyphs.filter(({ box, thickness }) => widthOf(box) > thickness + 1);
  const isTicked =
    digits.length > 1 &&
    digits.length < glyphs.length &&
    digits.every(({ box }) => gapY(box, digits[0]!.box) < -0.8 * heightOf(box));
  return isTicked || rowGaps.length === glyphs.length - 1 || (glyphs.length === 2 && areUpright);
}

/** Groups glyphs into lines of level, upright or slanted text. Each glyph goes to the line that its neighbours vote for. */
export function findLines(ink: Ink, pieces: readonly Glyph[], sight?: LegendSight): Line[] {
  const usualHeight = usualHeightOf(pieces);
  const stipple = stippleOf(pieces, usualHeight);
  const all = pieces.filter((glyph) => !stipple.has(glyph));
  const letters = new Set(all.filter((glyph) => !isShape(glyph, usualHeight) || (sight && seemsLetter(sight, glyph))));
  const plain = [...letters];
  const [glyphs, shapes]: [Glyph[], Glyph[]] = [[], []];
  for (const glyph of all) (letters.has(glyph) || isInWord(glyph, plain, usualHeight) ? glyphs : shapes).push(glyph);
  const clumpVotes = new Map(clumpsOf(glyphs, usualHeight).map((clump) => [clump, voteOf(clump, usualHeight)]));
  const votes = new Map<Glyph, Vote>();
  for (const [clump, { angle, weight }] of clumpVotes) {
    for (const glyph of clump) votes.set(glyph, { angle, weight: weight / clump.length });
  }
  const slant = slantedRow(clumpVotes, glyphs);
  const support = ({ glyphs: members, angle }: Line): number =>
    sum(
      members
        .map((glyph) => votes.get(glyph))
        .map((vote) => (vote ? vote.weight * (apart(vote.angle, angle) < 20 ? 1 : -1) : 0)),
    );
  const isRow = ({ glyphs: members, angle, extent }: Line): boolean =>
    widthOf(extent) > 1.15 * heightOf(extent) &&
    members.some((glyph) => heightOf(extentOf(glyph, angle)) > 0.5 * heightOf(extent));
  const isWalled = (a: Glyph, b: Glyph): boolean => hasWallBetween(ink, shapes, a, b);
  const proposals = [0, 90].flatMap((angle) => linesAt(glyphs, angle, usualHeight, isWalled));
  if (slant) proposals.push(...linesAt(slant[1], slant[0], usualHeight));
  const taken = new Set<Glyph>();
  const lines: Line[] = [];
  const ranked = proposals.map((line) => ({ line, score: support(line) })).sort((a, b) => b.score - a.score);
  for (const { line, score } of ranked) {
    const free = line.glyphs.filter((glyph) => !taken.has(glyph));
    if (score <= 0.2 || free.length < 0.7 * line.glyphs.length || !isRow(line) || isStack(line, usualHeight)) continue;
    lines.push(free.length === line.glyphs.length ? line : lineOf(free, line.angle));
    for (const glyph of free) taken.add(glyph);
  }
  const rest = linesAt(
    glyphs.filter((glyph) => !taken.has(glyph)),
    0,
    usualHeight,
    isWalled,
  );
  return [
    ...lines,
    ...rest.filter(
      ({ box }) =>
        !lines.some(
          (line) => line.angle % 90 === 0 && gapBetween(line.box, box) < 0 && heightOf(box) < 0.5 * usualHeight,
        ),
    ),
  ];
}
