import { areaOf, type Box, encloses, grow, heightOf, median, sum, unionOf, widthOf } from "@unchart/table";
import { profileOf } from "./ink.ts";
import { type Ladder, ladderOf } from "./ladders.ts";
import type { Sheet } from "./sheet.ts";
import { areTwins, lengthOf, middleOf, other, overlapOf, type Span, spanOf, withSpan } from "./spans.ts";

/** A ladder of labels with the drawing that it stands beside. */
export interface Axis extends Ladder {
  drawing: Box;
  /** True when the drawing lies to the right of the labels, or above them, as is usual. */
  usual: boolean;
  /** True when most labels have a tick mark or a grid line. */
  ticked: boolean;
}

/** In digit heights, from labels to their axis. */
const WIDEST_GAP = 3.5;

/** From the labels to the near edge of a graphic that lies after them, or before them. */
function gapTo(graphic: Box, { box, direction }: Ladder, after: boolean): number {
  const [labels, drawn] = [spanOf(box, other(direction)), spanOf(graphic, other(direction))];
  return after ? drawn[0] - labels[1] : labels[0] - drawn[1];
}

function rungsAlong(graphic: Box, { rungs, direction, size }: Ladder): Ladder["rungs"] {
  const [start, end] = spanOf(grow(graphic, size), direction);
  return rungs.filter(({ box }) => middleOf(box, direction) >= start && middleOf(box, direction) <= end);
}

function graphicsBeside(ladder: Ladder, graphics: readonly Box[], after: boolean): Box[] {
  const { box, size, direction } = ladder;
  const level = graphics.filter((graphic) => overlapOf(graphic, grow(box, size), direction) > 0);
  const within = (least: number): Box[] =>
    level.filter((graphic) => {
      const gap = gapTo(graphic, ladder, after);
      return gap >= least && gap <= WIDEST_GAP * size && gap + lengthOf(graphic, other(direction)) > 0;
    });
  const clear = within(-0.6 * size);
  const holdsUp = (beside: Box[]): boolean =>
    beside.some((graphic) => rungsAlong(graphic, ladder).length >= 2) ||
    beside.filter((graphic) => lengthOf(graphic, direction) < size && rungsAlong(graphic, ladder).length).length >= 2;
  if (holdsUp(clear)) return clear;
  // Some styles run their grid lines under the labels, and in a scan a label may touch its axis.
  const under = within(-lengthOf(box, other(direction)) - 0.6 * size);
  return holdsUp(under) && ladder.rungs.length >= 3 ? under : [];
}

function isTicked(ladder: Ladder, drawing: Box, after: boolean, sheet: Sheet): boolean {
  const { rungs, direction, size, pitch } = ladder;
  const edge = spanOf(drawing, other(direction))[after ? 0 : 1];
  const strip: Span = after ? [edge - 0.5 * size, edge + 1.5 * size] : [edge - 1.5 * size, edge + 0.5 * size];
  const inkAround = (middle: number, reach: number): number[] => {
    const box = withSpan(withSpan(drawing, other(direction), strip), direction, [middle - reach, middle + reach]);
    return profileOf(sheet.drawing, box, direction);
  };
  const ticked = rungs.filter(({ box }) => {
    const middle = middleOf(box, direction);
    const usual = median(inkAround(middle, Math.max(size, Math.min(pitch / 2, 3 * size))));
    return Math.max(...inkAround(middle, 1.5 + 0.2 * size)) >= usual + 2;
  });
  return ticked.length >= Math.max(2, 0.7 * rungs.length);
}

/** Panels in a row whose labels happen to keep one step: graphics of one size, each with several labels. */
function panelsAmong(beside: readonly Box[], ladder: Ladder): Box[] {
  const { size, direction } = ladder;
  const large = beside.filter(
    (graphic) => Math.min(widthOf(graphic), heightOf(graphic)) > 3 * size && rungsAlong(graphic, ladder).length >= 2,
  );
  const outer = large.filter((graphic) => !large.some((around) => around !== graphic && encloses(around, graphic)));
  const areAlike = outer.every(
    (graphic, index) =>
      index === 0 || (areTwins(graphic, outer[0]!, size) && overlapOf(graphic, outer[0]!, direction) < 0),
  );
  return outer.length >= 2 && areAlike ? outer : [unionOf(beside)];
}

/** Labels have blank paper between them, unlike the specks of a printed photo. */
function standsClear({ rungs, box, direction }: Ladder, { ink }: Sheet): boolean {
  const gaps = rungs
    .slice(1)
    .map((rung, index) =>
      withSpan(box, direction, [spanOf(rungs[index]!.box, direction)[1], spanOf(rung.box, direction)[0]]),
    );
  const inked = sum(gaps.flatMap((gap) => profileOf(ink, gap, direction)));
  return rungs[0]!.word !== undefined || inked <= 0.15 * sum(gaps.map(areaOf));
}

function axesOn(whole: Ladder, after: boolean, sheet: Sheet): Axis[] {
  const beside = graphicsBeside(whole, sheet.graphics, after);
  if (beside.length === 0 || !standsClear(whole, sheet)) return [];
  return panelsAmong(beside, whole).flatMap((drawing) => {
    const rungs = rungsAlong(drawing, whole);
    if (rungs.length < 2) return [];
    const ladder = ladderOf(rungs, whole.direction);
    const usual = after === (ladder.direction === "down");
    return [{ ...ladder, drawing, usual, ticked: isTicked(ladder, drawing, after, sheet) }];
  });
}

/** Labels between two panels belong to the nearer, and to the usual side when it is close. */
export function axesAlong(ladder: Ladder, sheet: Sheet): Axis[] {
  const sides = [true, false].flatMap((after) => {
    const axes = axesOn(ladder, after, sheet);
    const [axis] = axes;
    if (!axis) return [];
    const gap = Math.abs(gapTo(axis.drawing, axis, after)) / axis.size;
    return [{ axes, cost: gap + (axis.usual ? 0 : 1) + (axis.ticked ? 0 : 2) }];
  });
  return sides.sort((a, b) => a.cost - b.cost)[0]?.axes ?? [];
}

/** How much an axis says for there being a chart: 2 is enough. */
export function weightOf({ kind, ticked, rungs, pitch, size }: Axis): number {
  const isSpaced = pitch >= 1.8 * size;
  if (rungs.length === 2) return kind === "numbers" ? (ticked ? 1.5 : 0.5) : kind === "short" && ticked ? 0.75 : 0;
  // The numbered lines of a listing stand close together.
  if (kind === "numbers") return ticked || pitch >= 2.2 * size ? 2 : 1;
  if (kind === "names") return ticked ? (rungs.length >= 5 && isSpaced ? 1.5 : 1) : 0.5;
  if (ticked) return rungs.length >= 4 ? 2 : 1.25;
  return isSpaced ? (rungs.length >= 5 ? 1.5 : 1) : 0.5;
}
