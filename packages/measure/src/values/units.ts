import { valueAxesOf } from "../axes.ts";
import type { Reading } from "../read/reading.ts";
import type { Scene } from "../scene.ts";

/** What the values that a chart prints say of its unit. */
export interface PrintedUnit {
  unit: string | undefined;
  /** True when they, and not an axis, gave the scale. */
  gaveScale: boolean;
}

const SIDE_NOTE = /[,( ]*\b(left|right|lhs|rhs)(?:[- ]hand)?(?: (?:scale|axis))?\)?/i;

/** A subtitle's unit for each side: "(Index, left scale; percent, right scale)" has two. */
function unitsIn(subtitle: string): { left?: string; right?: string; both?: string } {
  const text = subtitle.replace(/^\((.*)\)$/, "$1").trim();
  const parts = text.split(";").map((part) => part.trim());
  const on = (side: RegExp): string | undefined =>
    parts.find((part) => side.test(SIDE_NOTE.exec(part)?.[1] ?? ""))?.replace(SIDE_NOTE, "");
  return SIDE_NOTE.test(text) ? { left: on(/^l/i), right: on(/^r/i) } : { both: text };
}

/** The unit of each value axis: the sign on its labels, else its title, else what the subtitle says. */
export function unitsOf(scene: Scene, { horizontal, tracks }: Reading, printed: PrintedUnit): (string | undefined)[] {
  const stated = unitsIn(scene.subtitle ?? "");
  const axes = valueAxesOf(scene, horizontal);
  if (tracks[0]!.kind === "slice") return [printed.gaveScale ? (printed.unit ?? (stated.both || undefined)) : "%"];
  const { title: ownTitle } = axes[0] ?? scene.axes[horizontal ? "bottom" : "left"] ?? {};
  if (printed.gaveScale || axes.length === 0) return [printed.unit ?? ownTitle ?? (stated.both || undefined)];
  const units = axes.map(
    ({ unit, title, side }, index) =>
      unit ??
      (axes.length === 1 ? printed.unit : undefined) ??
      title ??
      stated[side as "left"] ??
      ((index === 0 && stated.both) || undefined),
  );
  return axes[0]!.isMirrored ? [units[0], units[0]] : units;
}
