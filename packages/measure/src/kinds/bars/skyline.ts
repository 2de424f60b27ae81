import { type Colour, listOf, quantile } from "@unchart/table";
import { distance } from "../../pixels/colour.ts";
import { contrastOf } from "../../pixels/ink.ts";
import { colourOn, type Ground, yAt } from "../ground.ts";

const LEAST_CONTRAST = 24;
const OUTLINE_CONTRAST = 85;

interface Survey {
  skyline: Int32Array;
  ruled: number[];
}

const surveys = new WeakMap<Ground, Survey>();

function surveyOf(ground: Ground): Survey {
  let survey = surveys.get(ground);
  if (!survey) {
    const ink = inkLevels(ground);
    const ruled = ruledLevels(ground, ink);
    survey = { skyline: traceSkyline(ground, solidLevels(ground, ink, ruled)), ruled };
    surveys.set(ground, survey);
  }
  return survey;
}

/** For each x, how high the filled or outlined shapes that stand on the baseline reach. */
export function skylineOf(ground: Ground): Int32Array {
  return surveyOf(ground).skyline;
}

/** The contrast of the grid line that runs at this level, or 0. */
export function ruleAt(ground: Ground, level: number): number {
  return Math.max(...[-1, 0, 1].map((step) => surveyOf(ground).ruled[level + step] ?? 0));
}

function traceSkyline(ground: Ground, solid: Uint8Array[]): Int32Array {
  const { plot, raster } = ground.canvas;
  const skyline = new Int32Array(raster.width);
  for (let x = plot.left; x < plot.right; x++) skyline[x] = climb(ground, solid, x);
  // A thin strip that is all ink is the page around a tinted plot.
  const isMargin =
    ground.levels < (plot.bottom - plot.top) / 10 &&
    quantile(skyline.subarray(plot.left, plot.right), 0.1) >= ground.levels - 2;
  return isMargin ? skyline.fill(0) : skyline;
}

/** For each level, the contrast of its ink; 0 where there is none. */
function inkLevels(ground: Ground): Uint8Array[] {
  const { plot, raster, background, rule } = ground.canvas;
  const ends = [0, ground.levels].map((height) => yAt(ground, height));
  const side = { ...plot, top: Math.min(...ends), bottom: Math.max(...ends) };
  const contrast = contrastOf(raster, background, side, LEAST_CONTRAST);
  const levels = listOf(ground.levels, (level) => {
    const y = Math.floor(yAt(ground, level + 0.5));
    const isInside = y >= 0 && y < raster.height;
    return isInside ? contrast.subarray(y * raster.width, (y + 1) * raster.width) : new Uint8Array(raster.width);
  });
  const inkAgainst = (level: number, behind: Colour): Uint8Array =>
    levels[level]!.map((own, x) => (distance(colourOn(ground, x, level), behind) < LEAST_CONTRAST ? 0 : own));
  // Levels with next to no background, and one colour at both sides, are a stripe or a gradient behind the bars.
  const [left, right] = [plot.left + rule + 1, plot.right - rule - 2];
  const isFull = (ink: Uint8Array): boolean => {
    let blanks = 0;
    for (let x = left; x < right && blanks < (right - left) / 12; x++) if (!ink[x]) blanks++;
    return blanks < (right - left) / 12;
  };
  const isStriped = levels.map(
    (ink, level) =>
      ink[left]! > 0 &&
      isFull(ink) &&
      distance(colourOn(ground, left, level), colourOn(ground, right, level)) < LEAST_CONTRAST,
  );
  // Next to the baseline, tightly packed bars look the same.
  const firstClear = levels.findIndex((ink, level) => level > rule && !isFull(ink));
  const isBroad = (level: number): boolean =>
    [-2, -1, 0].some((step) => [0, 1, 2].every((n) => isStriped[level + step + n]));
  return levels.map((ink, level) =>
    level > firstClear && isStriped[level] && isBroad(level) ? inkAgainst(level, colourOn(ground, left, level)) : ink,
  );
}

/** For each level, the contrast of a grid line or frame that runs from one side of the plot to the other, else 0. */
function ruledLevels({ canvas: { plot, rule } }: Ground, ink: Uint8Array[]): number[] {
  const [left, right] = [plot.left + rule + 1, plot.right - rule - 2];
  const isLine = (level: number, x: number): boolean =>
    ink[level]![x]! > 0 && !ink[level - rule - 1]?.[x] && !ink[level + rule + 1]?.[x];
  const linedIn = (level: number, from: number, to: number): number[] => {
    const contrasts: number[] = [];
    for (let x = from; x <= to; x++) if (isLine(level, x)) contrasts.push(ink[level]![x]!);
    return contrasts;
  };
  // Tick marks are shorter than this. A line in the margin is a bar's end only if a wall comes up to it.
  const margin = 4 * rule;
  const hasCorner = (level: number, from: number): boolean => {
    for (let x = from - rule; x <= from + margin; x++)
      if (ink[level - rule - 1]?.[x] && ink[level - 2 * rule - 1]?.[x] && !ink[level + rule + 1]?.[x]) return true;
    return false;
  };
  return ink.map((row, level) => {
    const ends = [left, right - margin].map((from) => linedIn(level, from, from + margin));
    const isInMargin = ends.some(
      ({ length }, side) => length > 0.4 * margin && !hasCorner(level, side ? right - margin : left),
    );
    if (!isInMargin && !row[left] && !row[right]) return 0;
    let inked = 0;
    for (let x = left; x <= right; x++) if (row[x]) inked++;
    if (inked < (right - left) * (isInMargin || (row[left] && row[right]) ? 0.3 : 0.9)) return 0;
    const lined = linedIn(level, left, right);
    return lined.length > inked / 20 ? Math.max(...ends.flat(), quantile(lined, 0.25)) : 0;
  });
}

/**
 * Lets light fall from the far side and spread sideways through blank pixels, grid lines and sloping lines. What stays dark is
 * solid, so the inside of an outlined or hatched bar counts as a fill does.
 */
function solidLevels(ground: Ground, ink: Uint8Array[], ruled: number[]): Uint8Array[] {
  const { plot, raster, rule, legend } = ground.canvas;
  const blankEnds = blankBarEnds(ground, ink, ruled);
  const solid: Uint8Array[] = [];
  const above = new Uint8Array(raster.width);
  for (let level = ground.levels - 1; level >= 0; level--) {
    const row = ink[level]!;
    const here = new Uint8Array(raster.width).fill(1);
    const isSky = level >= ground.levels - rule;
    const y = yAt(ground, level + 0.5);
    if (legend && y > legend.top && y < legend.bottom) above.fill(0, Math.floor(legend.left), Math.ceil(legend.right));
    const under = ink[Math.max(0, level - 3 * rule)]!;
    let [runEnd, isRoof] = [0, true];
    for (let x = plot.left; x < plot.right; x++) {
      if (row[x]) {
        if (above[x]) continue;
        if (x >= runEnd && level > 7 * rule) [runEnd, isRoof] = runAt(row, [under, ink[level - 6 * rule]!], x);
        const isSloping = !isRoof || (!row[x - rule - 1] && !row[x + rule + 1] && !under[x]);
        if (isSloping) here[x] = 0;
        const beneath = (depth: number): number => ink[Math.max(0, level - depth)]![x]!;
        if (beneath(rule + 1) && (row[x]! >= OUTLINE_CONTRAST || beneath((rule + 2) >> 1))) continue;
        const isRule = ruled[level]! > 0 && row[x]! < ruled[level]! + 1.5 * OUTLINE_CONTRAST;
        if (row[x]! < OUTLINE_CONTRAST || (isRule && Math.abs(level - blankEnds[x]!) > rule)) here[x] = 0;
        continue;
      }
      const from = x;
      let isLit = isSky || x === plot.left;
      for (; x < plot.right && !row[x]; x++) isLit ||= !above[x];
      if (isLit || x === plot.right) here.fill(0, from, x);
      x--;
    }
    solid[level] = here;
    above.set(here);
  }
  return solid;
}

/** Where the run of ink through `x` ends, and whether it rests on a wall or a fill, as a gently sloping line does not. */
function runAt(row: Uint8Array, [near, far]: Uint8Array[], x: number): [end: number, isRoof: boolean] {
  let [start, end] = [x, x];
  while (row[start - 1]) start--;
  while (row[end]) end++;
  for (let at = start - 2; at < end + 2; at++) if (near![at] && far![at]) return [end, true];
  return [end, false];
}

/** A blank bar hides the grid, so the next line across it is its end, even at a grid line's height. */
function blankBarEnds({ canvas, levels }: Ground, ink: Uint8Array[], ruled: number[]): Int32Array {
  const { raster, rule, plot } = canvas;
  const ends = new Int32Array(raster.width).fill(-levels);
  for (let level = rule + 1; level < levels - 1; level++) {
    if (!ruled[level]) continue;
    const isInked = (x: number): boolean => Boolean(ink[level - 1]![x] || ink[level]![x] || ink[level + 1]![x]);
    let [first, last] = [plot.left + rule + 1, plot.right - rule - 2];
    while (first < last && !isInked(first)) first++;
    while (last > first && !isInked(last)) last--;
    for (let x = first; x < last; x++) {
      if (ends[x]! > 0 || isInked(x)) continue;
      let end = level;
      while (end < levels && ink[end]![x]! < OUTLINE_CONTRAST) end++;
      ends[x] = end;
    }
  }
  return ends;
}

/** Steps over the blank outline between stacked segments, but not up to a mere line. */
function climb({ canvas: { rule }, levels }: Ground, solid: Uint8Array[], x: number): number {
  let height = 0;
  let runStart = 0;
  for (let level = 0; level < levels; level++) {
    if (!solid[level]![x]) {
      if (level - height > rule + 1) break;
      runStart = level + 1;
    } else if (runStart === height || level === height || level - runStart >= 2) height = level + 1;
  }
  return height;
}
