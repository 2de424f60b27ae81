import { centreOf, heightOf, median, type Position, widthOf } from "@unchart/table";
import type { Blob } from "../../pixels/mask.ts";
import type { Drawing } from "./drawing.ts";
import { distanceToPath, endOf, startOf } from "./path.ts";
import { angleBetween, hueSpread } from "./pens.ts";
import { type Trace, traceAlong } from "./trace.ts";

/** Lone markers and dashes that a route skipped belong to the only line of their colour, wherever it has no ink. */
export function gatherStrays(drawing: Drawing, lines: Trace[]): Trace[] {
  const isSmall = ({ box }: Blob): boolean =>
    widthOf(box) < 2 * drawing.textHeight && heightOf(box) < 3 * drawing.textHeight;
  const strays = drawing.blobs.filter((blob) => {
    const reach = widthOf(blob.box) / 2 + 1;
    return isSmall(blob) && lines.every(({ path }) => distanceToPath(path, centreOf(blob.box), reach) > reach);
  });
  return lines.map((line) => {
    const isAlike = ({ pen }: Trace): boolean => angleBetween(pen.hue, line.pen.hue) < hueSpread(drawing);
    // Grey is also the colour of text and frames.
    const isGrey = Math.max(...line.pen.hue) - Math.min(...line.pen.hue) < 1.5 * hueSpread(drawing);
    if (isGrey || lines.filter(isAlike).length > 1) return line;
    const places = strays.filter((blob) => isInkOf(drawing, line, blob)).map(({ box }) => centreOf(box));
    const added = places.filter(([x]) => isVacant(line, x, drawing.textHeight));
    return added.length > 0 ? traceAlong(drawing, line.pen, merged(line, added), line.score) : line;
  });
}

function isInkOf({ strength }: Drawing, { pen, sections, strokeWidth }: Trace, { pixels }: Blob): boolean {
  const own = pixels.filter((at) => pen.share[at]! > 128);
  if (own.length < Math.max(3, 0.5 * pixels.length, 0.7 * strokeWidth ** 2)) return false;
  const tone = median(sections.filter(({ state }) => state === "inked").map(({ peak }) => peak));
  return own.some((at) => strength[at]! > 0.7 * tone);
}

function isVacant({ sections, path }: Trace, x: number, textHeight: number): boolean {
  if (x < startOf(path) - 8 * textHeight || x > endOf(path) + 8 * textHeight) return false;
  return !sections.some(({ state, at }) => state === "inked" && Math.abs(at[0] - x) < 0.6);
}

function merged({ path }: Trace, added: Position[]): Position[] {
  return [...path, ...added].sort((a, b) => a[0] - b[0]).filter(([x], index, all) => x !== all[index - 1]?.[0]);
}
