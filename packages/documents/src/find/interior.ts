import { type Box, centreOf, grow, heightOf, holds, sum, widthOf } from "@unchart/table";
import { colourAt } from "../raster.ts";
import type { Axis } from "./axes.ts";
import { profileOf } from "./ink.ts";
import { textLength } from "./labels.ts";
import type { Sheet } from "./sheet.ts";
import { lengthOf, middleOf } from "./spans.ts";

/** True when most rungs have text in line with them inside the box, as the heads of rows and columns do. */
export function isTable({ rungs, direction, size }: Axis, box: Box, { labels }: Sheet): boolean {
  const hasLayer = rungs[0]!.word !== undefined;
  const cells = labels.filter(
    (label) =>
      (hasLayer ? label.word : textLength(label) > 0.5 && label.size > 0.7 * size && label.size < 1.8 * size) &&
      holds(box, centreOf(label.box)) &&
      !rungs.includes(label),
  );
  // One text to a column is what printed values look like.
  const least = direction === "down" ? 1 : 3;
  const heads = rungs.filter((rung) => {
    const reach = 0.45 * lengthOf(rung.box, direction);
    const inLine = cells.filter(
      (cell) => Math.abs(middleOf(cell.box, direction) - middleOf(rung.box, direction)) < reach,
    );
    return inLine.length >= least;
  });
  return heads.length >= 0.6 * rungs.length;
}

/** True when there is ink in the box besides the rules that cross it. */
export function holdsMarks(plot: Box, { ink }: Sheet): boolean {
  const box = grow(plot, -3);
  const [rows, columns] = [profileOf(ink, box, "down"), profileOf(ink, box, "across")];
  const isRule = (profile: number[], at: number, length: number): boolean =>
    Math.max(profile[at - 1] ?? 0, profile[at]!, profile[at + 1] ?? 0) > 0.8 * length;
  const ruledColumns = columns.map((_, x) => isRule(columns, x, heightOf(box)));
  const [left, top] = [Math.round(box.left), Math.round(box.top)];
  let marks = 0;
  rows.forEach((_, y) => {
    if (isRule(rows, y, widthOf(box))) return;
    ruledColumns.forEach((ruled, x) => {
      if (!ruled) marks += ink.values[(top + y) * ink.width + left + x] ?? 0;
    });
  });
  return marks > 0.2 * widthOf(box);
}

/** True when the box has tones of every kind, where a chart has a few flat ones. */
export function isPhoto(box: Box, { raster }: Sheet): boolean {
  const counts = new Array<number>(32).fill(0);
  for (let y = box.top; y < box.bottom; y += 3) {
    for (let x = box.left; x < box.right; x += 3) counts[colourAt(raster, x, y)[1] >> 3]!++;
  }
  return sum(counts.sort((a, b) => b - a).slice(0, 6)) < 0.6 * sum(counts);
}
