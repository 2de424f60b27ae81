import type { Position } from "./picture.ts";

/** A place on an axis whose value is known, in the pixels of the figure as it was given. */
export interface GivenTick {
  at: Position;
  value: number;
}

/** A scale set by hand. Only the ticks' places along the axis count, so they need not lie on its line. */
export interface GivenAxis {
  kind: "linear" | "log";
  ticks: [GivenTick, GivenTick];
}

/** `x` runs across the picture and `y` up it. `y2` is a second upright axis, on the right. */
export type GivenAxes = Partial<Record<"x" | "y" | "y2", GivenAxis>>;

/** Why these axes make no scale, or `undefined` if they do. */
export function faultOfGivenAxes(axes: GivenAxes): string | undefined {
  for (const name of ["x", "y", "y2"] as const) {
    if (!axes[name]) continue;
    const { kind, ticks } = axes[name];
    const [[a, b], way] = [ticks, name === "x" ? 0 : 1];
    if (!ticks.every(({ at, value }) => [...at, value].every(Number.isFinite)))
      return `the ${name} axis has a tick that is not a number`;
    if (Math.abs(a.at[way]! - b.at[way]!) < 1) return `the ${name} axis's two ticks are at one place along it`;
    if (a.value === b.value) return `the ${name} axis's two ticks have one value`;
    if (kind === "log" && Math.min(a.value, b.value) <= 0)
      return `the ${name} axis is log, so its values must be above 0`;
  }
  return undefined;
}
