import { type Measurement, mean } from "@unchart/table";
import type { Way } from "./layout/read-scene.ts";
import type { Scene } from "./scene.ts";

export interface Attempt {
  scene: Scene;
  measurement: Measurement;
}

/** Enlarging parts letters that touch, and moves every threshold that the first reading fell foul of. */
export const OTHER_WAYS: Way[] = [{ zoom: 1.5 }, { isBlind: true }];
const MOST_PIXELS_ENLARGED = 700_000;
const SOUND_ENOUGH = 0.68;
const CLEAR_LEAD = 0.1;
const WORTH_IN_DOUBT = 0.7;
const WORTH_UNNAMED = 0.1;

/** From 0 to 1: how much of a table is there, has its row and its series named, and is free of doubt. */
function soundnessOf({ unread, table: { series }, rows }: Measurement): number {
  const points = series.flatMap((each) => each.points);
  if (unread || points.length === 0) return 0;
  const worths = series.flatMap(({ named, points: own }) =>
    own.map(
      ({ x, doubts }) => (x && (named || series.length === 1) ? 1 : WORTH_UNNAMED) * (doubts ? WORTH_IN_DOUBT : 1),
    ),
  );
  const room = series.length * new Set(points.map(({ slot }) => slot)).size;
  return mean(worths) * (rows === "free" ? 1 : Math.sqrt(points.length / room));
}

/** Whether a poor attempt may fare better another way. A picture with no axis and no number in it is no chart in any. */
export function isWorthRetrying({ scene, measurement }: Attempt, { zoom = 1 }: Way): boolean {
  const { raster, axes, words, textHeight, legend } = scene;
  const mayBeChart = Object.keys(axes).length > 0 || words.some(({ text }) => /\d/.test(text));
  const mayHelp = zoom > 1 ? raster.width * raster.height < MOST_PIXELS_ENLARGED && textHeight < 14 : legend.length > 0;
  return mayBeChart && mayHelp && soundnessOf(measurement) < SOUND_ENOUGH;
}

/** The first attempt, unless the other is clearly sounder. Enlarged pixels are no finer, so their errors are widened. */
export function betterOf(first: Attempt, { scene, measurement }: Attempt, { zoom = 1 }: Way): Attempt {
  if (soundnessOf(measurement) < soundnessOf(first.measurement) + CLEAR_LEAD) return first;
  const series = measurement.table.series.map((each) => ({
    ...each,
    points: each.points.map((point) => (point.source === "measured" ? { ...point, error: zoom * point.error } : point)),
  }));
  return { scene, measurement: { ...measurement, table: { ...measurement.table, series } } };
}
