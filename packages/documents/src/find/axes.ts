import { type Box, encloses, grow, median, unionOf } from "@unchart/table";
import { profileOf } from "./ink.ts";
import { type Ladder, ladderOf, laddersOf } from "./ladders.ts";
import { LARGEST_GLYPH, type Sheet } from "./sheet.ts";
import { lengthOf, middleOf, other, overlapOf, type Span, spanOf, withSpan } from "./spans.ts";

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

function axisOn(whole: Ladder, after: boolean, sheet: Sheet): Axis | undefined {
  const beside = graphicsBeside(whole, sheet.graphics, after);
  if (beside.length === 0) return undefined;
  const drawing = unionOf(beside);
  const rungs = rungsAlong(drawing, whole);
  if (rungs.length < 2) return undefined;
  const ladder = ladderOf(rungs, whole.direction);
  const usual = after === (ladder.direction === "down");
  return { ...ladder, drawing, usual, ticked: isTicked(ladder, drawing, after, sheet) };
}

/** Labels between two panels belong to the nearer, and to the usual side when it is close. */
function axisOf(ladder: Ladder, sheet: Sheet): Axis | undefined {
  const sides = [true, false].flatMap((after) => {
    const axis = axisOn(ladder, after, sheet);
    if (!axis) return [];
    const gap = Math.abs(gapTo(axis.drawing, axis, after)) / axis.size;
    return [{ axis, cost: gap + (axis.usual ? 0 : 1) + (axis.ticked ? 0 : 2) }];
  });
  return sides.sort((a, b) => a.cost - b.cost)[0]?.axis;
}

export function axesOf(sheet: Sheet): Axis[] {
  // A label deep inside or far from every graphic is on no axis, and a photo has thousands of them.
  const isNearEdge = ({ box, size }: Sheet["labels"][number]): boolean =>
    sheet.graphics.some(
      (graphic) =>
        !encloses(grow(graphic, -LARGEST_GLYPH), box) &&
        Math.min(overlapOf(graphic, box, "across"), overlapOf(graphic, box, "down")) > -12 * size,
    );
  return laddersOf(sheet.labels.filter(isNearEdge)).flatMap((ladder) => axisOf(ladder, sheet) ?? []);
}
