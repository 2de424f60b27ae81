import { type Measurement, mean } from "@unchart/table";
import type { Scene } from "./scene.ts";

export interface Attempt {
  scene: Scene;
  measurement: Measurement;
}

/** Enough to part letters that touch, and to move every threshold that the first reading fell foul of. */
export const SECOND_ZOOM = 1.5;
const MOST_PIXELS_RETRIED = 700_000;
const SOUND_ENOUGH = 0.68;
const CLEAR_LEAD = 0.1;
const WORTH_IN_DOUBT = 0.7;
const WORTH_UNNAMED = 0.1;

/** From 0 to 1: how much of a table is there, has its row and its series named, and is free of doubt. */
function soundnessOf({ unread, table: { series }, rows }: Measurement): number {
  const points = series.flatMap((each) => each.points);
  if (unread || points.length === 0) return 0;
  const worths = series.flatMap(({ named, points: own }) =>
    own.map(({ x, doubt }) => (x && (named || series.length === 1) ? 1 : WORTH_UNNAMED) * (doubt ? WORTH_IN_DOUBT : 1)),
  );
  const room = series.length * new Set(points.map(({ slot }) => slot)).size;
  return mean(worths) * (rows === "free" ? 1 : Math.sqrt(points.length / room));
}

/** A picture with no axis and no number in it is no chart at any size. */
export function isWorthRetrying({ scene: { raster, axes, words, textHeight }, measurement }: Attempt): boolean {
  const mayBeChart = Object.keys(axes).length > 0 || words.some(({ text }) => /\d/.test(text));
  const isSmall = raster.width * raster.height < MOST_PIXELS_RETRIED && textHeight < 14;
  return mayBeChart && isSmall && soundnessOf(measurement) < SOUND_ENOUGH;
}

/** The first attempt, unless the enlarged one is clearly sounder. Its pixels are no finer for that, so its errors are widened. */
export function betterOf(first: Attempt, enlarged: Attempt): Attempt {
  const { scene, measurement } = enlarged;
  if (soundnessOf(measurement) < soundnessOf(first.measurement) + CLEAR_LEAD) return first;
  const series = measurement.table.series.map((each) => ({
    ...each,
    points: each.points.map((point) =>
      point.source === "measured" ? { ...point, error: SECOND_ZOOM * point.error } : point,
    ),
  }));
  return { scene, measurement: { ...measurement, table: { ...measurement.table, series } } };
}
