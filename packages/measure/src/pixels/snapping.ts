import type { Position, Raster } from "@unchart/table";
import { distance } from "./colour.ts";
import { walk } from "./profile.ts";

/**
 * Some renderers round a level or upright line to the nearest pixel boundary, and then nudge it this far down or right
 * if that makes it crisper. Sloping edges are drawn where they belong.
 */
export const NUDGE = 0.5;

const REACH = 3;
const ROUNDING = 2;

/** Whether the line that this step crosses was nudged: it is centred on its pixel, yet has a soft fringe on both sides. */
export function isNudgedAt(raster: Raster, [x, y]: Position, [dx, dy]: Position): boolean {
  const profile = walk(raster, [x - REACH * dx, y - REACH * dy], [dx, dy], 2 * REACH + 1);
  const contrasts = profile.slice(0, REACH + 1).map((colour) => distance(colour, profile[0]!));
  return (
    profile.every((colour, step) => distance(colour, profile.at(-1 - step)!) < ROUNDING) &&
    contrasts.some((contrast) => contrast > 0 && contrast < contrasts[REACH]! - ROUNDING)
  );
}

/** From -0.5 to 0.5: how far a place lies past the nearest pixel boundary. */
export function phaseOf(place: number): number {
  return place - Math.round(place);
}

/** The phase that most of these places share, though they differ: they were rounded to whole pixels. */
export function sharedPhase(places: readonly number[], slack: number): number | undefined {
  if (places.length < 5 || Math.max(...places) - Math.min(...places) < 0.9) return undefined;
  const isShared = (one: number): boolean =>
    places.filter((other) => Math.abs(phaseOf(other - one)) < slack).length >= 0.75 * places.length;
  const place = places.find(isShared);
  return place && phaseOf(place);
}
