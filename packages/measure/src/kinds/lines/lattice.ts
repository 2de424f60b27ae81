import { listOf, median, pixelOf, valueAt } from "@unchart/table";
import { nearestIndex, periodsBetween, stepsOf } from "../../read/stations.ts";
import type { Axis } from "../../scene.ts";
import { gapsOf } from "../../spans.ts";

/** The evenly spaced x values at which a chart's points might stand, the coarsest first. */
export function latticesOf(axis: Axis, from: number, to: number): number[][] {
  const { scale, ticks, calendar } = axis;
  const labelled = ticks.map(({ pixel }) => pixel);
  if (!scale || scale.log || scale.knots || ticks.length < 2) return [labelled];
  const tickStep = Math.abs(median(gapsOf(labelled)) * scale.slope);
  if (calendar?.unit === "minute")
    return [labelled, ...[60, 30, 15, 10, 5].map((every) => periodsBetween(axis, "minute", from, to, every) ?? [])];
  if (calendar && (calendar.unit !== "year" || calendar.isFenced))
    return [labelled, stepsOf(axis, from, to).map(({ pixel }) => pixel)];
  const decade = 10 ** Math.floor(Math.log10(tickStep * 1.05));
  const rounded = Math.round((10 * tickStep) / decade) * (decade / 10);
  const steps = [rounded, rounded / 2, decade, decade / 2, decade / 10, 1]
    .filter((step, index, all) => step <= rounded && all.indexOf(step) === index && step >= 3 * Math.abs(scale.slope))
    .filter((step) => !calendar || Number.isInteger(step))
    .sort((a, b) => b - a);
  // An outer label may have been nudged or cut short.
  const origin = Math.round(valueAt(scale, labelled[labelled.length >> 1]!) / (decade / 10)) * (decade / 10);
  return steps.map((step) => {
    const [first, last] = [from, to].map((pixel) => (valueAt(scale, pixel) - origin) / step).sort((a, b) => a - b);
    const counts = listOf(Math.floor(last!) - Math.ceil(first!) + 1, (index) => Math.ceil(first!) + index);
    return counts.map((count) => pixelOf(scale, origin + count * step)).sort((a, b) => a - b);
  });
}

export function pitchOf(lattice: number[]): number {
  return lattice.length > 1 ? median(gapsOf(lattice)) : Infinity;
}

/** The share of these x values that stand on the lattice, more exactly than chance would put them there. */
export function shareOnLattice(lattice: number[], xs: number[], slack: number): number {
  const reach = Math.min(slack, 0.16 * pitchOf(lattice));
  return xs.filter((x) => Math.abs(lattice[nearestIndex(lattice, x)]! - x) <= reach).length / xs.length;
}
