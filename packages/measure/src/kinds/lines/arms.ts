// Error bars along x: level arms that cross an upright error bar at its marker.
import { listOf, type Position } from "@unchart/table";
import { type Sheet, veilPixel } from "./sheet.ts";
import type { Stem } from "./stems.ts";

export interface Arms {
  y: number;
  left: number;
  right: number;
}

/** The inked pixels above and below one, itself among them. */
function columnThrough({ ink, width }: Sheet, at: number): number[] {
  let [top, bottom] = [at, at];
  while (ink[top - width]) top -= width;
  while (ink[bottom + width]) bottom += width;
  return listOf((bottom - top) / width + 1, (row) => top + row * width);
}

/** The columns of a thin level stroke that leads away from a marker and ends in the open, with its cap. */
function armFrom(sheet: Sheet, start: number, way: 1 | -1): { length: number; pixels: number[] } | undefined {
  const { ink, textHeight } = sheet;
  const columns: number[][] = [];
  for (let at = start + way; ink[at] || (columns.length < 2 && ink[at + way]); at += way)
    columns.push(columnThrough(sheet, at));
  const first = columns.findIndex((column, index) => index > 1 && column.length <= Math.max(2, 0.25 * textHeight));
  const shaft = columns.slice(first, -3);
  const isLevel = shaft.every(
    (column, step) =>
      column.length <= columns[first]!.length + 1 &&
      Math.abs(column[0]! - columns[first]![0]! - way * step) <= sheet.width,
  );
  const isInTheOpen = [1, 2].every((step) => !sheet.veil[start + way * (columns.length + step)]);
  const isArm =
    isInTheOpen &&
    first > 0 &&
    first < 1.2 * textHeight &&
    shaft.length > 0.3 * textHeight &&
    isLevel &&
    columns.at(-1)!.length < 1.5 * textHeight;
  return isArm ? { length: columns.length, pixels: columns.slice(first).flat() } : undefined;
}

/** Takes the arms off the sheet, so that their ends do not pass for markers. */
export function removeArms(sheet: Sheet, stems: readonly Stem[]): Arms[] {
  return stems.flatMap(({ x, top, bottom }) => {
    for (let y = Math.ceil(top) + 2; y < bottom - 2; y++) {
      const at = y * sheet.width + Math.floor(x);
      const [left, right] = sheet.ink[at] ? [armFrom(sheet, at, -1), armFrom(sheet, at, 1)] : [];
      if (!left || !right || Math.max(left.length, right.length) > 2.5 * Math.min(left.length, right.length)) continue;
      for (const pixel of [...left.pixels, ...right.pixels]) veilPixel(sheet, pixel);
      return { y: y + 0.5, left: x - left.length, right: x + right.length };
    }
    return [];
  });
}

export function armsAt(arms: readonly Arms[], [x, y]: Position): [number, number] | undefined {
  const own = arms.find((each) => Math.abs(each.y - y) < 3 && each.left < x && each.right > x);
  return own && [own.left, own.right];
}
