import { type Glyph, gapX, gapY, type Line } from "@unchart/ocr";
import {
  areaOf,
  type Box,
  centreOf,
  gapBetween,
  grow,
  heightOf,
  holds,
  intersectionOf,
  median,
  type Raster,
  sum,
  unionOf,
  widthOf,
} from "@unchart/table";
import type { LegendEntry } from "../scene.ts";
import { clustersOf, type Span } from "./lattice.ts";
import { partedAtSwatches } from "./legend-cuts.ts";
import { boxOfEntry, type Entry, entryOf, groupsOf } from "./legend-entries.ts";
import { grownLegend } from "./legend-grid.ts";
import { withSighted } from "./legend-merge.ts";
import { isBlock, isInTextColour, isPunctuation, isWordy, meritOf, type Named } from "./legend-merit.ts";
import { named } from "./legend-naming.ts";
import { patchLegends } from "./legend-patches.ts";
import { modelsOf } from "./legend-pattern.ts";
import { sightedLegends } from "./legend-sighted.ts";
import { joinPhrases, type Page, peakOf, takenLines } from "./page.ts";
import { spanOf } from "./sides.ts";
import { isOfSize, isTwin } from "./swatch.ts";
import { linesAcross, nearestTo } from "./tick-marks.ts";

export interface Legend {
  entries: LegendEntry[];
  lines: Line[];
  /** The ink of each entry, and the sides of the frame round them. */
  boxes: Box[];
}

const MOST_GROUPS = 8;
const MOST_MODELS = 3;

/** Of entries that claim the same swatch, the one with the longest name. */
function withoutRivals(entries: readonly Named[]): Named[] {
  const kept: Named[] = [];
  for (const entry of [...entries].sort((a, b) => b.name.length - a.name.length)) {
    const isRival = ({ swatch }: Named): boolean =>
      areaOf(intersectionOf(swatch, entry.swatch)) > 0.5 * areaOf(entry.swatch);
    if (!kept.some(isRival)) kept.push(entry);
  }
  return kept;
}

/** The four sides of the frame round a legend, if it has one. */
function frameRound(raster: Raster, block: Box, height: number): Box[] {
  const sideAt = (upright: boolean, from: number, direction: number, reach: number): number => {
    const along = [from, from + direction * reach * height].sort((a, b) => a - b) as Span;
    return nearestTo(linesAcross(raster, { upright, along, across: spanOf(block, !upright) }, 0.6, 12), from);
  };
  const frame = {
    left: sideAt(false, block.left, -1, 3),
    right: sideAt(false, block.right, 1, 3),
    top: sideAt(true, block.top, -1, 4),
    bottom: sideAt(true, block.bottom, 1, 2.5),
  };
  if (!Object.values(frame).every(Number.isFinite)) return [];
  const { left, top, right, bottom } = frame;
  return [
    { ...frame, right: left },
    { ...frame, left: right },
    { ...frame, bottom: top },
    { ...frame, top: bottom },
  ].map((side) => grow(side, 1.5));
}

/** The entries that single lines of text would make, with their swatches on the side that `direction` says. */
function proposedEntries(page: Page, free: readonly Line[], taken: readonly Line[], direction: number): Entry[] {
  const height = page.letterHeight;
  const isParted = (a: Line, b: Line): boolean => {
    if (a.glyphs.length <= 2 && !entryOf(page, a, -1)) return true;
    const swatch = entryOf(page, b, -1)?.swatch;
    return (
      swatch !== undefined &&
      swatch.left >= a.box.right &&
      widthOf(swatch) > 0.5 * height &&
      heightOf(swatch) + widthOf(swatch) > height
    );
  };
  // Dashes of a grid and marks behind a veil are far fainter than the axes' text.
  const faintest = 0.35 * median(taken.filter(({ glyphs }) => glyphs.length > 1).map(peakOf));
  const level = free.filter((line) => line.angle === 0 && !(peakOf(line) < faintest && line.glyphs.length < 3));
  return joinPhrases(level.flatMap(partedAtSwatches), 1.7, isParted).flatMap(
    (line) => entryOf(page, line, direction) ?? [],
  );
}

/** The glyphs of no text that has a role already. */
function freeGlyphs(page: Page, free: readonly Line[]): Glyph[] {
  const taken = takenLines(page, free);
  const takenGlyphs = new Set(taken.flatMap((line) => line.glyphs));
  return page.glyphs.filter((glyph) => !takenGlyphs.has(glyph));
}

interface Judged {
  group: Named[];
  merit: number;
}

/** Each group of proposed entries, grown into the legend that it may be part of, if that has any merit. */
async function judgedGroups(
  page: Page,
  free: readonly Line[],
  plot: Box | undefined,
  direction: number,
): Promise<Judged[]> {
  const height = page.letterHeight;
  const taken = takenLines(page, free);
  const glyphs = freeGlyphs(page, free);
  const entries = proposedEntries(page, free, taken, direction);
  const isInside = ({ swatch }: Entry): boolean => plot !== undefined && holds(grow(plot, height), centreOf(swatch));
  const roughs = [true, false].flatMap((inside) =>
    groupsOf(
      entries.filter((entry) => isInside(entry) === inside),
      height,
    ),
  );
  const wordinessOf = (group: Entry[]): number =>
    sum(group.map(({ lines }) => Math.min(lines[0]!.glyphs.length, 6) ** 2 / 6));
  const found: Judged[] = [];
  for (const rough of roughs.sort((a, b) => wordinessOf(b) - wordinessOf(a)).slice(0, MOST_GROUPS)) {
    const isKnown = found.some(({ group }) =>
      group.some((entry) => rough.some(({ swatch }) => gapBetween(boxOfEntry(entry), swatch) < 0)),
    );
    if (isKnown || (found.some(({ merit }) => merit >= 2) && wordinessOf(rough) < 4)) continue;
    for (const model of modelsOf(page, rough).slice(0, direction < 0 ? MOST_MODELS : 1)) {
      const isTelling = direction < 0 && (model.isDrawn || !isPunctuation(model, height));
      const group = withoutRivals(await named(page, isTelling ? grownLegend(page, rough, model, glyphs) : rough));
      const merit = meritOf(group, plot, height);
      if (merit > 0) found.push({ group, merit });
      if (merit >= 2) break;
    }
  }
  return found.sort((a, b) => b.merit - a.merit);
}

/** Whether a group is more of the best one's legend: sure or close by, and with swatches like its. */
function belongsWith(best: Named[], { group, merit }: Judged, height: number): boolean {
  const [width, usual] = [group, best].map((some) => median(some.map(({ swatch }) => widthOf(swatch)))) as [
    number,
    number,
  ];
  const isNear = gapBetween(unionOf(group.map(boxOfEntry)), unionOf(best.map(boxOfEntry))) < 3 * height;
  const isAkin =
    best.some(({ shape }) => shape !== "patch") ||
    group.some((entry) => entry.isDrawn && entry.shape !== "marker" && !isPunctuation(entry, height));
  return (merit >= Math.max(2, group.length) || isNear) && Math.abs(width - usual) <= 0.25 * usual + 1 && isAkin;
}

/** The parts of the legend, the surest first. */
async function legendGroups(
  page: Page,
  free: readonly Line[],
  plot: Box | undefined,
  direction: number,
): Promise<Named[][]> {
  const [best, ...others] = await judgedGroups(page, free, plot, direction);
  if (!best) return [];
  const groups = [best.group];
  for (const other of others.filter((one) => belongsWith(best.group, one, page.letterHeight))) {
    const apart = other.group.filter((entry) =>
      groups.flat().every((kept) => gapBetween(boxOfEntry(kept), boxOfEntry(entry)) >= 0),
    );
    if (apart.length > 0) groups.push(apart);
  }
  return groups;
}

function inReadingOrder(entries: Named[], height: number): Named[] {
  return entries.sort((a, b) => {
    const down = centreOf(a.swatch)[1] - centreOf(b.swatch)[1];
    return Math.abs(down) > 0.6 * height ? down : a.swatch.left - b.swatch.left;
  });
}

/** Whether an entry that is none of these patches is set as they are, as a line over bars would be. */
function isSetLike(patches: readonly Named[], known: readonly Named[], entry: Named, height: number): boolean {
  const { swatch, shape, lines } = entry;
  const start = lines[0]!.box.left;
  if (patches.some((patch) => gapBetween(patch.swatch, swatch) < 0)) return false;
  const isInColumn = patches.some((patch) => Math.abs(patch.lines[0]!.box.left - start) <= 0.35 * height + 1);
  const isInRow = patches.some(
    (patch) => Math.abs(centreOf(patch.swatch)[1] - centreOf(swatch)[1]) <= 0.3 * height + 1,
  );
  const isMidName = known.some(
    (other) =>
      other !== entry && other.lines.some(({ box }) => gapY(box, swatch) < 0 && gapX(box, swatch) < 0.8 * height),
  );
  const isSample =
    shape === "line"
      ? widthOf(swatch) > 1.5 * height && (entry.isDrawn || !isMidName)
      : !isInTextColour(entry) || (!isMidName && gapX(swatch, lines[0]!.box) >= 0.25 * height);
  return (
    (isInColumn || isInRow) &&
    isSample &&
    start > swatch.left === patches[0]!.lines[0]!.box.left > patches[0]!.swatch.left
  );
}

/** The legend as its patches show it, where they show more than the search from the names did, or show that to be wrong. */
async function withPatches(
  page: Page,
  free: readonly Line[],
  plot: Box | undefined,
  groups: Named[][],
): Promise<Named[][]> {
  const height = page.letterHeight;
  const known = groups.flat();
  let patches: Named[] = [];
  for (const entries of patchLegends(page, freeGlyphs(page, free))) {
    const group = entries.length > patches.length ? await named(page, entries) : [];
    const isShared = known.some(({ swatch }) => group.some((entry) => holds(swatch, centreOf(entry.swatch))));
    const least = known.length > 1 && !isShared ? 2 : 1;
    const isPart = isShared && group.length < known.filter((entry) => group.some((one) => isTwin(entry, one))).length;
    if (!isPart && group.length > Math.max(1, patches.length) && meritOf(group, plot, height) >= least) patches = group;
  }
  if (patches.length === 0) return groups;
  const twinOf = (patch: Named): Named | undefined =>
    known.find((entry) => holds(entry.swatch, centreOf(patch.swatch)) && isOfSize(entry, patch));
  const isNext = (a: Named, b: Named): boolean =>
    gapY(boxOfEntry(a), boxOfEntry(b)) < 2.5 * height && gapX(boxOfEntry(a), boxOfEntry(b)) < 8 * height;
  const others = clustersOf([...patches, ...known.filter((entry) => isSetLike(patches, known, entry, height))], isNext)
    .filter((cluster) => cluster.some((entry) => patches.includes(entry)))
    .flat()
    .filter((entry) => !patches.includes(entry));
  const isKnown = patches.every(twinOf);
  if (isKnown && patches.length + others.length >= known.length) return groups;
  const swatches = [...patches, ...others].map(({ swatch }) => swatch);
  const isWhole = (entry: Named): boolean =>
    swatches.every((swatch) => entry.lines.every(({ box }) => gapBetween(box, grow(swatch, -1)) >= 0));
  const whole = patches.map((patch) => (isWhole(patch) ? patch : (twinOf(patch) ?? patch)));
  return [[...whole, ...others]];
}

/** Finds names that each have a sample of ink beside them, in rows or columns, anywhere in the picture. */
export async function findLegend(page: Page, free: readonly Line[], plot: Box | undefined): Promise<Legend> {
  let groups = await legendGroups(page, free, plot, -1);
  if (groups.length === 0 && plot) {
    const mirrored = await legendGroups(page, free, plot, 1);
    groups = mirrored.filter((group) => group.length > 1 && group.some(isWordy) && isBlock(group, page.letterHeight));
  }
  groups = await withPatches(page, free, plot, groups);
  groups = withSighted(groups, await sightedLegends(page, free, plot));
  const entries = groups.flatMap((group) => inReadingOrder(group, page.letterHeight));
  const names = entries.flatMap((entry) => entry.lines);
  // A sighted name may have been cut from the pixels, and then shares no glyph with the line that it was.
  const lines = [...names, ...free.filter((line) => names.some(({ box }) => holds(box, centreOf(line.box))))];
  const frames = groups.flatMap((group) => frameRound(page.raster, unionOf(group.map(boxOfEntry)), page.letterHeight));
  return {
    entries: entries.map(({ name, isUnsure, swatch, shape, colour }) => ({ name, isUnsure, swatch, shape, colour })),
    lines,
    boxes: [...entries.map(({ swatch }) => grow(swatch, 1)), ...frames],
  };
}
