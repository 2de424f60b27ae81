import { heightOf, listOf, median, quantile, widthOf } from "@unchart/table";
import type { Drawing } from "../lines/drawing.ts";
import { pixelAt } from "../lines/sheet.ts";
import type { Shape, Spot } from "./shapes.ts";

const MOST_SAMPLES = 60;
const DIRECTIONS = 24;

/** The dots and short dashes of a line are small, and have more ink close by on two opposite sides. */
export function isDashing(drawing: Drawing, { spots, model }: Shape): boolean {
  if (
    Math.max(widthOf(model.blob.box), heightOf(model.blob.box)) > 0.8 * drawing.textHeight ||
    model.size > 0.6 * drawing.textHeight
  )
    return false;
  const samples = spots.filter((_, index) => index % Math.ceil(spots.length / MOST_SAMPLES) === 0);
  const chained = samples.filter((spot) => isInChain(drawing, spot));
  return chained.length > 0.65 * samples.length && !keepsStepsOfX(samples, spots);
}

function isInChain(drawing: Drawing, { centre: [x, y], size, blob }: Spot): boolean {
  const own = new Set(blob.pixels);
  const reach = Math.max(3.5 * size, 0.8 * drawing.textHeight);
  const meetsInk = listOf(DIRECTIONS, (direction) => {
    const angle = (2 * Math.PI * direction) / DIRECTIONS;
    for (let away = size / 2; away <= reach; away++) {
      const at = pixelAt(drawing, x + away * Math.cos(angle), y + away * Math.sin(angle));
      if (drawing.ink[at] && !own.has(at)) return true;
    }
    return false;
  });
  const isOpposed = (direction: number): boolean =>
    [-2, -1, 0, 1, 2].some((turn) => meetsInk[(direction + DIRECTIONS / 2 + turn) % DIRECTIONS]);
  return meetsInk.some((meets, direction) => meets && isOpposed(direction));
}

/** Dots follow each other at even distances along their line; markers along a curve, at even steps of x. */
function keepsStepsOfX(samples: Spot[], spots: Spot[]): boolean {
  if (spots.length < 8) return false;
  const steps = samples.map(({ centre: [x, y] }) => {
    const distances = spots.map(({ centre }) => Math.hypot(centre[0] - x, centre[1] - y) || Infinity);
    const length = Math.min(...distances);
    return { length, across: Math.abs(spots[distances.indexOf(length)]!.centre[0] - x) };
  });
  const scatterOf = (values: number[]): number => (quantile(values, 0.8) - quantile(values, 0.2)) / median(values);
  const ofX = scatterOf(steps.map(({ across }) => across));
  return ofX < 0.1 && scatterOf(steps.map(({ length }) => length)) > ofX + 0.08;
}
