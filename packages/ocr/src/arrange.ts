import { centreOf, gapBetween, heightOf, median, quantile, sum, unionOf, widthOf } from "@unchart/table";
import { gapX, gapY } from "./boxes.ts";
import { extentOf, type Glyph } from "./glyphs.ts";
import { type Line, lineOf, linesAt } from "./lines.ts";

/** Which way a glyph's own word seems to run, and how many letters' worth that opinion is. */
interface Vote {
  angle: number;
  weight: number;
}

function longSide({ box }: Glyph): number {
  return Math.max(widthOf(box), heightOf(box));
}

/** Letters are drawn in strokes; markers, swatches and dashes are solid. */
function isStroked({ box, thickness }: Glyph): boolean {
  return Math.min(widthOf(box), heightOf(box)) >= Math.max(3, 2 * thickness + 1);
}

/** A guess at the height of the picture's text, before any of it is read. */
export function usualHeightOf(glyphs: readonly Glyph[]): number {
  const sizes = glyphs
    .filter((glyph) => isStroked(glyph) && longSide(glyph) >= 5)
    .map(({ box }) => Math.min(Math.max(widthOf(box), heightOf(box)), 1.4 * Math.min(widthOf(box), heightOf(box))));
  return sizes.length > 0 ? Math.max(5, quantile(sizes, 0.6)) : 10;
}

/** A filled or framed shape, or a stretch of line with a marker on it: a legend's sample or a mark, but no letter. */
function isShape(glyph: Glyph, usualHeight: number): boolean {
  const { box, thickness, xs, ys } = glyph;
  const [width, height] = [widthOf(box), heightOf(box)];
  const shortSide = Math.min(width, height);
  if (shortSide > 2.2 * usualHeight && xs.length < 0.17 * width * height && thickness < 0.09 * shortSide + 1) {
    if (xs.length < 2.2 * thickness * (width + height)) return true;
  }
  if (thickness >= Math.max(4, 0.5 * usualHeight) && thickness >= 0.45 * shortSide) {
    if (shortSide > 0.6 * longSide(glyph) || thickness >= 0.6 * usualHeight) return true;
  }
  const [rows, columns] = [new Uint16Array(height), new Uint16Array(width)];
  for (let i = 0; i < xs.length; i++) {
    rows[ys[i]! - box.top]!++;
    columns[xs[i]! - box.left]!++;
  }
  const isFramed = (counts: Uint16Array, full: number): boolean =>
    Math.max(counts[0]!, counts[1]!) >= full && Math.max(counts.at(-1)!, counts.at(-2)!) >= full;
  if (shortSide >= 5 && width >= 0.8 * height && isFramed(rows, width) && isFramed(columns, height)) return true;
  const thinColumns = columns.filter((count) => count <= Math.max(2, 0.35 * height)).length;
  const middleRows = rows.subarray(Math.floor(height / 4), Math.ceil((3 * height) / 4));
  return width >= 1.6 * usualHeight && middleRows.some((count) => count >= 0.95 * width) && thinColumns >= 0.4 * width;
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

/** The direction in which these glyphs' ink is longest, in (-90, 90], and how much longer it is than wide. */
function mainAxis(glyphs: readonly Glyph[]): { angle: number; stretch: number } {
  let [n, x, y, xx, yy, xy] = [0, 0, 0, 0, 0, 0];
  for (const { xs, ys } of glyphs) {
    for (let i = 0; i < xs.length; i++) {
      n++;
      x += xs[i]!;
      y += ys[i]!;
      xx += xs[i]! ** 2;
      yy += ys[i]! ** 2;
      xy += xs[i]! * ys[i]!;
    }
  }
  const [varX, varY, covariance] = [xx / n - (x / n) ** 2, yy / n - (y / n) ** 2, xy / n - (x * y) / n ** 2];
  const spread = Math.hypot(varX - varY, 2 * covariance);
  const stretch = Math.sqrt((varX + varY + spread) / Math.max(varX + varY - spread, 0.2));
  return { angle: (-90 * Math.atan2(2 * covariance, varX - varY)) / Math.PI, stretch };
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
  const tried = Array.from({ length: 17 }, (_, i) => rough - 8 + i).map((angle) => [angle, thickness(angle)] as const);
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

/** Groups glyphs into lines of level, upright or slanted text. Each glyph goes to the line that its neighbours vote for. */
export function findLines(all: readonly Glyph[]): Line[] {
  const usualHeight = usualHeightOf(all);
  const glyphs = all.filter((glyph) => !isShape(glyph, usualHeight));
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
  const proposals = [...linesAt(glyphs, 0, usualHeight), ...linesAt(glyphs, 90, usualHeight)];
  if (slant) proposals.push(...linesAt(slant[1], slant[0], usualHeight));
  const taken = new Set<Glyph>();
  const lines: Line[] = [];
  const ranked = proposals.map((line) => ({ line, score: support(line) })).sort((a, b) => b.score - a.score);
  for (const { line, score } of ranked) {
    const free = line.glyphs.filter((glyph) => !taken.has(glyph));
    if (score <= 0.2 || free.length < 0.7 * line.glyphs.length || !isRow(line)) continue;
    lines.push(free.length === line.glyphs.length ? line : lineOf(free, line.angle));
    for (const glyph of free) taken.add(glyph);
  }
  const rest = linesAt(
    glyphs.filter((glyph) => !taken.has(glyph)),
    0,
    usualHeight,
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
