import { listOf, mean } from "@unchart/table";
import type { Drawing } from "./drawing.ts";
import { pitchOf } from "./lattice.ts";
import { weighDisc } from "./markers.ts";
import { heightAt } from "./path.ts";
import type { Line } from "./series.ts";
import { strokeOf } from "./trace.ts";

/** How much fuller of ink the markers' places must be, as a share of a marker. */
const CLEAR_LEAD = 0.15;

/** How far a line's markers stand from their labels. Series are often set apart so that error bars do not hide each other. */
export function dodgeOf(drawing: Drawing, line: Line, xs: number[]): number {
  const radius = line.key?.style.marker?.radius ?? line.markers.radius;
  const reach = Math.round(Math.min(0.25 * pitchOf(xs), 3 * drawing.textHeight));
  if (radius === 0 || xs.length < 2 || pitchOf(xs) < 3 * drawing.textHeight) return 0;
  const stroke = strokeOf(drawing, line.pen);
  const fillAt = (shift: number): number =>
    mean(xs.map((x) => weighDisc(stroke, [x + shift, heightAt(line.path, x + shift)], radius).filled));
  const fills = listOf(2 * reach + 1, (step) => fillAt(step - reach));
  const best = Math.max(...fills);
  const shift = fills.indexOf(best) - reach;
  return Math.abs(shift) > radius / 2 + 1 && best > fills[reach]! + CLEAR_LEAD ? shift : 0;
}
