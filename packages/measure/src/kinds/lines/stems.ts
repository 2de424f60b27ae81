import { listOf, median, type Position } from "@unchart/table";
import { type Sheet, veilPixel } from "./sheet.ts";

/** A thin, exactly upright stroke: an error bar, a drop line or the riser of a step. */
export interface Stem {
  x: number;
  top: number;
  bottom: number;
  /** The pixels taken off the sheet. */
  pixels: number[];
}

/** Takes the stems and their caps off the sheet, so that no line is traced up an error bar or along a row of caps. */
export function removeStems(sheet: Sheet, holes: Uint8Array): Stem[] {
  const { ink, width, textHeight } = sheet;
  const stems: Stem[] = [];
  const isSolid = (at: number): boolean => ink[at] === 1 || holes[at] === 1;
  const taken = new Set<number>();
  for (const start of sheet.pixels) {
    if (!ink[start] || isSolid(start - width) || taken.has(start)) continue;
    let length = 1;
    while (isSolid(start + length * width)) length++;
    if (length < 1.1 * textHeight) continue;
    const rows = listOf(length, (row) => rowThrough(sheet, start + row * width));
    const stem = stemOf(sheet, rows, Math.floor(start / width));
    if (!stem || stem.pixels.some((at) => taken.has(at))) continue;
    for (const at of stem.pixels) taken.add(at);
    stems.push(stem);
  }
  for (const at of taken) {
    veilPixel(sheet, at);
    for (const step of [-1, 1, -width, width]) if (!ink[at + step]) sheet.strength[at + step] = 0;
  }
  return stems;
}

/** A level run of ink, from pixel `from` to just before `to`. */
interface Row {
  from: number;
  to: number;
  centre: number;
}

function rowThrough({ ink, strength, width, textHeight }: Sheet, at: number): Row {
  let [from, to] = [at, at + 1];
  while (ink[from - 1] && at - from < 2 * textHeight) from--;
  while (ink[to] && to - at < 2 * textHeight) to++;
  let [mass, moment] = [0, 0];
  for (let pixel = from - 1; pixel <= to; pixel++) {
    mass += strength[pixel] ?? 0;
    moment += (strength[pixel] ?? 0) * (pixel - at);
  }
  return { from, to: ink[at] ? to : from + 4 * textHeight, centre: (at % width) + 0.5 + moment / (mass || 1) };
}

function stemOf(sheet: Sheet, rows: Row[], top: number): Stem | undefined {
  const { textHeight } = sheet;
  const thinnest = Math.min(...rows.slice(2, -2).map(({ from, to }) => to - from));
  if (thinnest > Math.max(2, 0.25 * textHeight)) return undefined;
  const crossbar = rows[rows.length >> 1]!;
  const isPlusSign = rows.length < 2 * textHeight && Math.abs(crossbar.to - crossbar.from - rows.length) <= 2;
  if (isPlusSign && rows[0]!.to - rows[0]!.from <= thinnest + 1) return undefined;
  const thin = rows.filter(({ from, to }) => to - from <= thinnest + 1);
  if (thin.length < Math.max(4, 0.35 * textHeight)) return undefined;
  const centres = thin.map(({ centre }) => centre);
  const half = Math.floor(centres.length / 2);
  const x = median(centres);
  const drift = Math.abs(median(centres.slice(0, half)) - median(centres.slice(-half)));
  if (drift > 0.2 || centres.filter((centre) => Math.abs(centre - x) < 0.3).length < 0.75 * thin.length)
    return undefined;
  // The tip of a spike is upright too, but it tapers.
  const nearlyThin = rows.filter(({ from, to }) => to - from > thinnest + 1 && to - from <= thinnest + 3);
  if (nearlyThin.length > Math.max(0.9 * textHeight, 0.7 * thin.length)) return undefined;
  const caps = [capAt(rows, x, thinnest, textHeight), capAt(rows.toReversed(), x, thinnest, textHeight)];
  const pixels = [...thin, ...caps.flat()].flatMap(({ from, to }) => listOf(to - from, (step) => from + step));
  return { x, top: top + caps[0]!.length / 2, bottom: top + rows.length - caps[1]!.length / 2, pixels };
}

/** The rows of the short crossbar at the start of a stem, if it has one. */
function capAt(rows: Row[], x: number, stemWidth: number, textHeight: number): Row[] {
  const depth = rows.findIndex(({ from, to }, index) => index > 0 && to - from <= stemWidth + 1);
  const cap = rows.slice(0, Math.max(0, depth));
  const isCentred = ({ from, to, centre }: Row): boolean => to - from < 2 * textHeight && Math.abs(centre - x) < 1.5;
  return depth <= stemWidth + 2 && cap.every(isCentred) ? cap : [];
}

/** The ends of the error bar that is drawn through a point, upwards, downwards or both. */
export function errorBarAt(
  { stems, area, textHeight }: Sheet & { stems: Stem[] },
  [x, y]: Position,
  markerSize: number,
): [number, number] | undefined {
  const reach = markerSize / 2 + 2;
  const touching = stems.filter(
    (stem) => Math.abs(stem.x - x) <= 2 && stem.top - reach <= y && stem.bottom + reach >= y,
  );
  if (touching.length === 0) return undefined;
  const [up, down] = [
    y - Math.min(...touching.map(({ top }) => top)),
    Math.max(...touching.map(({ bottom }) => bottom)) - y,
  ];
  const isDropLine = up <= reach && y + down > area.bottom - textHeight;
  if (isDropLine || Math.max(up, down) <= reach) return undefined;
  return [up > reach ? y - up : y, down > reach ? y + down : y];
}
