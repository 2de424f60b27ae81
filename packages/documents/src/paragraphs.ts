import type { Raster } from "@unchart/table";

/** Body text on a page narrower than this could not be read. */
const NARROWEST_PAGE = 600;
const STRIPS = 12;
/** Of lines of text, counted once for each strip that they fill: ten lines across a third of the page. */
const LEAST_LINES = 40;
const SAMPLES = 1200;

/** True when the tone changes sharply all along the stretch of a row, with no gap wider than a space. */
function isLettered({ rgb }: Raster, from: number, to: number, step: number): boolean {
  const widestGap = (to - from) / 4;
  let [changes, last] = [0, from];
  for (let at = from; at < to && at - last <= widestGap; at += step) {
    if (Math.abs(rgb[3 * at + 1]! - rgb[3 * (at + step) + 1]!) > 50) [changes, last] = [changes + 1, at];
  }
  return changes >= 12 && to - last <= widestGap;
}

/** The middle rows of the lettered bands that are as tall as a line of print. */
function linesIn(raster: Raster, strip: number): number[] {
  const { width, height } = raster;
  const step = Math.ceil(width / SAMPLES);
  const [left, right] = [strip, strip + 1].map((edge) => Math.floor((edge * (width - step)) / STRIPS));
  const lines: number[] = [];
  for (let y = 0, top = 0; y < height; y += step) {
    if (isLettered(raster, y * width + left!, y * width + right!, step)) continue;
    if (y - top > 0.002 * height && y - top < 0.018 * height) lines.push((top + y) / 2);
    top = y + step;
  }
  return lines;
}

/** True for a page of print, as against a lone chart with its title and notes.  */
export function hasParagraphs(raster: Raster): boolean {
  const { width, height } = raster;
  if (width < NARROWEST_PAGE || height < 1.2 * width) return false;
  const strips = Array.from({ length: STRIPS }, (_, strip) => linesIn(raster, strip));
  // A line of a paragraph runs through several strips; a bar's name does not.
  const goesOn = (y: number, strip: number): boolean =>
    strips[strip]?.some((other) => Math.abs(other - y) < 0.004 * height) ?? false;
  const long = strips.flatMap((lines, strip) => lines.filter((y) => goesOn(y, strip - 1) && goesOn(y, strip + 1)));
  return long.length >= LEAST_LINES;
}
