import { type Box, heightOf, median, sum, unionOf, widthOf } from "@unchart/table";
import { gapX, gapY } from "./boxes.ts";
import { extentOf, type Glyph } from "./glyphs.ts";

/** Glyphs that stand in a row, not yet read. */
export interface Line {
  /** In reading order. */
  glyphs: Glyph[];
  /** Degrees by which the text is turned anticlockwise. */
  angle: number;
  box: Box;
  /** The box in the text's own frame, so that its height is the text's. */
  extent: Box;
}

const WIDEST_SPACE = 0.8;

export function lineOf(glyphs: readonly Glyph[], angle: number): Line {
  const placed = glyphs.map((glyph) => ({ glyph, extent: extentOf(glyph, angle) }));
  placed.sort((a, b) => a.extent.left - b.extent.left);
  return {
    glyphs: placed.map(({ glyph }) => glyph),
    angle,
    box: unionOf(glyphs.map(({ box }) => box)),
    extent: unionOf(placed.map(({ extent }) => extent)),
  };
}

/** The blank stretches along a line, in its own frame. */
export function gapsOf({ glyphs, angle, extent }: Line): [from: number, to: number][] {
  const gaps: [number, number][] = [];
  let reach = extent.left;
  for (const glyph of glyphs) {
    const { left, right } = extentOf(glyph, angle);
    if (left > reach) gaps.push([reach, left]);
    reach = Math.max(reach, right);
  }
  return gaps;
}

/** Cuts a line at these places along it. */
export function cutLine(line: Line, cuts: readonly number[]): Line[] {
  const parts: Glyph[][] = [[], ...cuts.map(() => [])];
  for (const glyph of line.glyphs) {
    const { left, right } = extentOf(glyph, line.angle);
    parts[cuts.filter((cut) => cut < (left + right) / 2).length]!.push(glyph);
  }
  const filled = parts.filter((part) => part.length > 0);
  return filled.length === 1 ? [line] : filled.map((part) => lineOf(part, line.angle));
}

/** Cuts a line wherever it has a gap of at least `width`. */
export function splitLine(line: Line, width: number): Line[] {
  const wide = gapsOf(line).filter(([from, to]) => to - from >= width);
  return cutLine(
    line,
    wide.map(([from, to]) => (from + to) / 2),
  );
}

/** Whether two glyphs could be of one ink. A thin stroke is a paler mix of it, so only the direction from the ground counts. */
function sameInk(a: Glyph, b: Glyph): boolean {
  if (a.tone !== b.tone) return false;
  const [u, v] = [a, b].map(({ colour, ground }) => colour.map((channel, i) => channel - ground[i]!)) as [
    number[],
    number[],
  ];
  return sum(u.map((channel, i) => channel * v[i]!)) >= 0.93 * Math.hypot(...u) * Math.hypot(...v);
}

/** Whether a dot could be of a letter's ink. JPEG leaves far fainter specks on a pale line nearby. */
function isAsStrong(a: Glyph, b: Glyph): boolean {
  return a.tone === b.tone && Math.min(a.peak, b.peak) >= 0.3 * Math.max(a.peak, b.peak);
}

interface Chain {
  glyphs: Glyph[];
  extent: Box;
  /** The tallest glyph, which speaks for the chain's ink. */
  lead: Glyph;
  leadHeight: number;
}

/** How well a glyph continues a chain; 0 when it does not. */
function fit(chain: Chain, glyph: Glyph, extent: Box, usualHeight: number): number {
  const [height, chainHeight] = [heightOf(extent), heightOf(chain.extent)];
  const [shorter, taller] = [Math.min(height, chainHeight), Math.max(height, chainHeight)];
  const overlap = -gapY(chain.extent, extent);
  const gap = gapX(chain.extent, extent);
  const isSpeck = shorter <= 0.45 * taller;
  if (overlap < (isSpeck ? -0.1 * taller : 0.4 * shorter)) return 0;
  const size = Math.min(taller, 2 * usualHeight, isSpeck ? Infinity : 1.5 * shorter);
  if (gap > WIDEST_SPACE * Math.max(size, 0.7 * usualHeight)) return 0;
  if (taller > 1.8 * shorter && taller > 1.8 * usualHeight && shorter > 0.75 * usualHeight) return 0;
  if (height + chainHeight - overlap > 1.75 * Math.max(chain.leadHeight, height, 0.6 * usualHeight)) return 0;
  if (!(isSpeck ? isAsStrong : sameInk)(chain.lead, glyph)) return 0;
  return 2 + (overlap - 0.5 * Math.max(gap, 0)) / taller;
}

type Walls = (a: Glyph, b: Glyph) => boolean;

function chainUp(glyphs: readonly Glyph[], angle: number, usualHeight: number, isWalled?: Walls): Chain[] {
  const placed = glyphs.map((glyph) => ({ glyph, extent: extentOf(glyph, angle) }));
  const chains: Chain[] = [];
  let open: Chain[] = [];
  for (const { glyph, extent } of placed.sort((a, b) => a.extent.left - b.extent.left)) {
    open = open.filter((chain) => extent.left - chain.extent.right <= 2 * usualHeight);
    let [best, bestFit]: [Chain | undefined, number] = [undefined, 0];
    for (const chain of open) {
      const score = gapY(chain.extent, extent) > usualHeight ? 0 : fit(chain, glyph, extent, usualHeight);
      if (score > bestFit && !isWalled?.(chain.glyphs.at(-1)!, glyph)) [best, bestFit] = [chain, score];
    }
    if (!best) {
      best = { glyphs: [], extent, lead: glyph, leadHeight: 0 };
      chains.push(best);
      open.push(best);
    }
    best.glyphs.push(glyph);
    best.extent = unionOf([best.extent, extent]);
    if (heightOf(extent) > best.leadHeight) [best.lead, best.leadHeight] = [glyph, heightOf(extent)];
  }
  return chains;
}

/** Gives dots, accents and broken-off strokes to the line that they lie on. */
function adoptSpecks(chains: Chain[], usualHeight: number): Chain[] {
  const byHeight = chains.sort((a, b) => heightOf(b.extent) - heightOf(a.extent));
  const hosts: Chain[] = [];
  for (const chain of byHeight) {
    const host = hosts.find(({ extent, lead }) => {
      const height = heightOf(extent);
      if (gapX(extent, chain.extent) > -0.5 * widthOf(chain.extent) || !isAsStrong(lead, chain.lead)) return false;
      const gap = gapY(extent, chain.extent);
      const isDot =
        chain.glyphs.length <= 2 &&
        Math.max(heightOf(chain.extent), widthOf(chain.extent) / 1.5) <= 0.4 * Math.min(height, 1.6 * usualHeight);
      const isTail =
        chain.glyphs.length === 1 && gap < 0 && heightOf(chain.extent) <= 0.7 * height && widthOf(extent) > 2 * height;
      const isWithin =
        (isTail || gap <= -0.7 * heightOf(chain.extent)) && widthOf(extent) > 0.5 * height && height < 2 * usualHeight;
      return isWithin ? sameInk(lead, chain.lead) : isDot && gap <= 0.25 * height && chain.extent.top < extent.top;
    });
    if (host) host.glyphs.push(...chain.glyphs);
    else hosts.push(chain);
  }
  return hosts;
}

/** Drops dashes and dots at a line's ends that belong to a legend's sample, a leader or a dotted grid line. */
export function trimmed({ glyphs, angle, extent }: Line): Line | undefined {
  const extents = glyphs.map((glyph) => extentOf(glyph, angle));
  const height = Math.max(...extents.map(heightOf));
  const isEquals = (a: Box, b?: Box): boolean =>
    b !== undefined &&
    [a, b].every((bar) => widthOf(bar) >= Math.max(3, 2 * heightOf(bar)) && gapX(a, b) < -0.8 * widthOf(bar)) &&
    gapY(a, b) < 0.35 * height;
  const isLetter = extents.map(
    (one, i) => heightOf(one) > 0.4 * height || isEquals(one, extents[i - 1]) || isEquals(one, extents[i + 1]),
  );
  let [first, last] = [isLetter.indexOf(true), isLetter.lastIndexOf(true)];
  const isNear = (a: number, b: number): boolean => gapX(extents[a]!, extents[b]!) <= 0.5 * height;
  const isShort = (index: number): boolean => widthOf(extents[index]!) <= 1.1 * height;
  const isLow = (index: number): boolean => extents[index]!.top > extent.top + 0.55 * heightOf(extent);
  while (first > 0 && gapX(extents[first - 1]!, extents[first]!) <= 0) first--;
  if (first === 2 && isLow(1) && isNear(1, 2)) first--;
  if (first === 1 && isNear(0, 1) && isShort(0)) first--;
  const tail = glyphs.length - 1 - last;
  while (last < glyphs.length - 1 && isNear(last, last + 1) && isShort(last + 1)) {
    if (tail > 1 && !(tail <= 4 && isLow(last + 1)) && gapX(extents[last]!, extents[last + 1]!) > 1) break;
    last++;
  }
  return height < 4 ? undefined : lineOf(glyphs.slice(first, last + 1), angle);
}

/** Drops a clump of tick marks at either end of a line whose letters stand clear of any rule. */
function withoutTickMarks(line: Line): Line {
  const clear = line.glyphs.filter(({ touchesRule }) => !touchesRule);
  if (clear.length === 0 || line.glyphs.length - clear.length !== 1) return line;
  const [text, mark] = [
    lineOf(clear, line.angle),
    extentOf(line.glyphs.find(({ touchesRule }) => touchesRule)!, line.angle),
  ];
  const height = heightOf(text.extent);
  return gapX(text.extent, mark) >= 0.2 * height && widthOf(mark) < 0.45 * height ? text : line;
}

/** The lines that these glyphs form if all are text at this angle. */
export function linesAt(glyphs: readonly Glyph[], angle: number, usualHeight: number, isWalled?: Walls): Line[] {
  return adoptSpecks(chainUp(glyphs, angle, usualHeight, isWalled), usualHeight).flatMap(
    (chain) => trimmed(withoutTickMarks(lineOf(chain.glyphs, angle))) ?? [],
  );
}

/** The height of the line's capitals and digits, which commas and descenders do not stretch. */
export function letterHeightOf({ glyphs, angle }: Line): number {
  const heights = glyphs.map((glyph) => heightOf(extentOf(glyph, angle)));
  const tallest = Math.max(...heights);
  return median(heights.filter((height) => height > 0.75 * tallest));
}
