// Settles between the legend that the shapes of the ink show and the one that the legend finder sees.
import { gapX, gapY, letterHeightOf } from "@unchart/ocr";
import { areaOf, type Box, gapBetween, grow, intersectionOf, sum, unionOf, widthOf } from "@unchart/table";
import { clustersOf } from "./lattice.ts";
import { boxOfEntry } from "./legend-entries.ts";
import { isInTextColour, isWordy, type Named } from "./legend-merit.ts";
import { isOfSize, isTwin } from "./swatch.ts";

/** An entry that the legend finder sees. */
export interface Sighted extends Named {
  /** From 0 to 1. */
  score: number;
}

const SURE = 0.85;

/** Beside names, a number is a value in a data table or at a mark. */
function hasLetters({ name }: Named): boolean {
  return /\p{L}/u.test(name);
}

function nameBoxOf({ lines }: Named): Box {
  return unionOf(lines.map(({ box }) => box));
}

function overlapOf(a: Box, b: Box): number {
  return gapBetween(a, b) < 0 ? areaOf(intersectionOf(a, b)) / Math.min(areaOf(a), areaOf(b)) : 0;
}

function areOne(a: Named, b: Named): boolean {
  return overlapOf(grow(a.swatch, 1), grow(b.swatch, 1)) > 0.4;
}

function runsOver({ lines }: Named, swatches: readonly Box[]): boolean {
  return lines.some(({ box }) => swatches.some((swatch) => overlapOf(box, swatch) > 0.6));
}

/** The entry with whichever name is whole, yet stops short of the next swatch. */
function withBetterName(found: Named, sighted: Sighted, others: readonly Box[]): Named {
  const { lines, name, confidence, isUnsure } = sighted;
  const lengthOf = (entry: Named): number => sum(entry.lines.map(({ box }) => widthOf(box)));
  const takesValue = lines.length > found.lines.length && !/\p{L}/u.test(name.slice(found.name.length));
  const isFuller =
    lengthOf(sighted) > lengthOf(found) + 2 && name.length > found.name.length && confidence > SURE && !takesValue;
  const runsIntoTable = found.name.startsWith(`${name} `) && !/\p{L}/u.test(found.name.slice(name.length));
  const isBetter = !runsOver(sighted, others) && (runsOver(found, others) || isFuller || runsIntoTable);
  return isBetter ? { ...found, lines, name, confidence, isUnsure } : found;
}

function isInLineWith({ swatch: a }: Named, { swatch: b }: Named): boolean {
  return gapX(a, b) < 0 || gapY(a, b) < 0;
}

function areNeighbours(a: Named, b: Named): boolean {
  return gapY(boxOfEntry(a), boxOfEntry(b)) < 3.5 * letterHeightOf(a.lines[0]!);
}

/** Whether the name is as far from the swatch's middle, or from its end, as in the other entry. */
function isSetAs(entry: Named, other: Named): boolean {
  const [gap, usual] = [entry, other].map(({ swatch, lines }) => gapX(swatch, lines[0]!.box)) as [number, number];
  const slack = 0.35 * letterHeightOf(other.lines[0]!) + 1;
  return [0, (widthOf(entry.swatch) - widthOf(other.swatch)) / 2].some((more) => Math.abs(gap + more - usual) <= slack);
}

/** A bold initial in a note is sighted as a marker. */
function isInitialLike(entry: Named, known: readonly Named[]): boolean {
  return entry.shape !== "line" && isInTextColour(entry) && known.every(({ shape }) => shape !== "marker");
}

function merged(groups: readonly Named[][], sighted: readonly Sighted[]): Named[][] {
  const found = groups.flat();
  const shared = found.filter((entry) => sighted.some((other) => areOne(entry, other)));
  const isAkin = (entry: Named): boolean => shared.some((other) => isOfSize(entry, other));
  const isLikely = (entry: Sighted): boolean =>
    shared.some((other) => isSetAs(entry, other) && hasLetters(entry) >= hasLetters(other)) &&
    (entry.isDrawn ? isAkin(entry) || entry.score > SURE : entry.score > SURE && !isInitialLike(entry, shared));
  const likely: Named[] = sighted.filter((entry) => !found.some((other) => areOne(entry, other)) && isLikely(entry));
  const added = clustersOf([...shared, ...likely], areNeighbours)
    .filter(([first]) => shared.includes(first!))
    .flatMap((cluster) => cluster.filter((entry) => likely.includes(entry)));
  const isKept = (entry: Named): boolean => {
    if (shared.includes(entry) || (entry.isDrawn && isAkin(entry))) return true;
    if (sighted.some((other) => other.score > SURE && overlapOf(nameBoxOf(other), entry.swatch) > 0.6)) return false;
    return shared.length < 2 || (entry.isDrawn && shared.some((other) => isInLineWith(entry, other)));
  };
  const swatches = [...found.filter(isKept), ...added].map(({ swatch }) => swatch);
  const mended = (entry: Named): Named => {
    const twin = sighted.find((other) => areOne(entry, other));
    const others = swatches.filter((swatch) => swatch !== entry.swatch);
    return twin ? withBetterName(entry, twin, others) : entry;
  };
  const home = groups.find((group) => group.includes(shared[0]!));
  return groups
    .map((group) => [...group.filter(isKept).map(mended), ...(group === home ? added : [])])
    .filter(({ length }) => length > 0);
}

/** Icons beside links and numbers beside bars are sighted too, so a legend that shapes do not bear out must be plain. */
function mayStandAlone(legend: readonly Sighted[], found: readonly Named[]): boolean {
  const isMirrored = legend[0]!.swatch.left > nameBoxOf(legend[0]!).left;
  const areKeys = legend.every((entry) => entry.shape !== "marker" && isTwin(entry, legend[0]!));
  return (areKeys || !isMirrored) && (legend.some(isWordy) || found.filter(isWordy).length < 2);
}

/** `groups` are the parts of the legend that was found by shape, and `legends` those sighted, the likeliest first. */
export function withSighted(groups: Named[][], legends: readonly Sighted[][]): Named[][] {
  const found = groups.flat();
  const alike = legends.filter((legend) => legend.some((entry) => found.some((other) => areOne(entry, other)))).flat();
  const rival = legends.find((legend) => !alike.includes(legend[0]!) && mayStandAlone(legend, found));
  const meritOf = (legend: readonly Sighted[]): number => sum(legend.map(({ score }) => score));
  if (rival && meritOf(rival) > meritOf(alike) + (found.length > 1 ? 1.6 : 1.2)) return [rival];
  return alike.length > 0 ? merged(groups, alike) : groups;
}
