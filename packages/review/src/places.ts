// Which figure of a page a thread belongs to. Another version may cut the page otherwise and number it otherwise, so
// only places count. A thread that could belong to either of two figures belongs to neither, and stands by itself.
import {
  areaOf,
  type Box,
  centreOf,
  grow,
  heightOf,
  holds,
  intersectionOf,
  type Origin,
  type Position,
  type Result,
  widthOf,
} from "@unchart/table";

/** Of two boxes' union. Above a half, a box cannot be the same as two panels side by side. */
const SAME_BOX = 0.6;
/** So alike a box leaves no room for a second panel. */
const VERY_SAME_BOX = 0.9;
/** Of a box's side: how far outside it a mark may lie, and how far from its centre that of the same panel. */
const MARGIN = 0.02;
const OFF_CENTRE = 0.25;
/** Figures that only a person found are numbered from here, clear of any that a rerun may find on the page. */
export const FIRST_BOXED = 101;

/** Where on its page a table was read. */
export interface Footprint {
  box: Box;
  /** Where its marks are. Absent unless that is known of every cell. */
  marks?: Position[] | undefined;
  /** True when the machine cut the figure out of a page as one panel. */
  isPanel: boolean;
}

/** A panel that was cut out may have been turned or given a neighbour's legend, so its marks cannot be put back. */
export function footprintOf({ origin, figure, cells }: Result): Footprint {
  const { box, whole, figure: number } = origin!;
  const isPanel = !whole && number < FIRST_BOXED;
  if (isPanel || !figure || cells.length === 0 || cells.some(({ at }) => !at)) return { box, isPanel };
  const [across, down] = [widthOf(box) / figure.width, heightOf(box) / figure.height];
  return { box, isPanel, marks: cells.map(({ at }) => [box.left + at![0] * across, box.top + at![1] * down]) };
}

function overlapOf(a: Box, b: Box): number {
  const shared = areaOf(intersectionOf(a, b));
  return shared / (areaOf(a) + areaOf(b) - shared);
}

/** Whether most of the smaller box lies in the larger. */
export function sharesPlace(a: Box, b: Box): boolean {
  return areaOf(intersectionOf(a, b)) > Math.min(areaOf(a), areaOf(b)) / 2;
}

/** Settles ties, so that the order of a page's figures decides nothing. */
function inReadingOrder(a: Box, b: Box): number {
  return a.top - b.top || a.left - b.left || a.bottom - b.bottom || a.right - b.right;
}

function areConcentric(a: Box, b: Box): boolean {
  const [[ax, ay], [bx, by]] = [centreOf(a), centreOf(b)];
  const [width, height] = [Math.min(widthOf(a), widthOf(b)), Math.min(heightOf(a), heightOf(b))];
  return Math.abs(ax - bx) < OFF_CENTRE * width && Math.abs(ay - by) < OFF_CENTRE * height;
}

/** The one that stands at this box, if any does. */
export function atBox<T extends { origin: Pick<Origin, "box"> }>(things: readonly T[], box: Box): T | undefined {
  const likeness = ({ origin }: T): number => overlapOf(origin.box, box);
  return things.filter((thing) => likeness(thing) > SAME_BOX).sort((a, b) => likeness(b) - likeness(a))[0];
}

/** Of the boxes of a page's figures, the one that holds the same chart. */
export function homeOf({ box, marks, isPanel }: Footprint, found: readonly Box[]): Box | undefined {
  const near = found
    .filter((other) => sharesPlace(box, other))
    .sort((a, b) => overlapOf(b, box) - overlapOf(a, box) || inReadingOrder(a, b));
  const [likeliest] = near;
  if (!likeliest || overlapOf(likeliest, box) > VERY_SAME_BOX) return likeliest;
  if (marks) {
    const holding = near.filter((other) => marks.every((mark) => holds(grow(other, MARGIN * widthOf(other)), mark)));
    // Of a panel and its inset, only the inset can be meant if both hold the marks.
    const [home] = holding.sort((a, b) => areaOf(a) - areaOf(b));
    // A figure that is far larger holds other panels too, which the table would hide.
    if (home) return areaOf(intersectionOf(home, box)) > SAME_BOX * areaOf(home) ? home : undefined;
    if (!marks.some((mark) => holds(likeliest, mark))) return undefined;
  }
  const isSame = overlapOf(likeliest, box) > SAME_BOX || (isPanel && areConcentric(likeliest, box));
  return near.length === 1 && isSame ? likeliest : undefined;
}

/** For each of the boxes, the one thing that belongs there. Nothing belongs in two. */
export function settle<T extends { footprint: Footprint }>(
  things: readonly T[],
  found: readonly Box[],
): (T | undefined)[] {
  const homes = things.map(({ footprint }) => homeOf(footprint, found));
  return found.map((box) => {
    const likeness = ({ footprint }: T): number => overlapOf(footprint.box, box);
    return things.filter((_, index) => homes[index] === box).sort((a, b) => likeness(b) - likeness(a))[0];
  });
}
