import type { Colour } from "@unchart/table";
import { assign } from "../assign.ts";
import { labelsBeside } from "../marks/lines/labels.ts";
import { unit } from "../marks/lines/pens.ts";
import { distance } from "../pixels/colour.ts";
import type { LegendEntry, Scene } from "../scene.ts";
import type { Drawn } from "./drawn.ts";
import { markersAmong } from "./markers.ts";
import { isSample, type Shape } from "./shapes.ts";

/** As distances between colours. */
const UNLIKE = 70;
const OTHER_STYLE = 25;

function differenceFrom(entry: LegendEntry, shapes: readonly Shape[], scene: Scene): (drawn: Drawn) => number {
  const samples = shapes.filter((shape) => isSample(shape, entry.swatch, scene));
  const colours = [entry.colour, ...samples.flatMap(({ fill, stroke }) => [fill, stroke])];
  const pens = samples.filter(({ closed, fill }) => !closed && !fill).map(({ pen }) => pen);
  const outlines = markersAmong(samples, scene).map(({ outline }) => outline);
  return ({ colour, pen, marker }) =>
    Math.min(...colours.map((sample) => (sample ? distance(sample, colour) : UNLIKE))) +
    (pen === undefined ? Number(entry.shape === "line") : Number(!pens.includes(pen))) * OTHER_STYLE +
    (marker === undefined
      ? Number(entry.shape !== "patch" && outlines.length > 0)
      : Number(!outlines.includes(marker))) *
      OTHER_STYLE;
}

/** For each series, the legend entry whose sample is drawn most like it, or else the text beside it. */
export function namesOf(series: readonly Drawn[], shapes: readonly Shape[], scene: Scene): (string | undefined)[] {
  if (scene.legend.length > 0) {
    const differences = scene.legend.map((entry) => differenceFrom(entry, shapes, scene));
    const costs = series.map((drawn) => differences.map((difference) => difference(drawn)));
    return assign(costs, UNLIKE).map((index) => scene.legend[index]?.name);
  }
  const lines = series.map(({ points, colour }) => ({
    path: points.filter((_, index) => (points.length - 1 - index) % Math.ceil(points.length / 500) === 0),
    style: { hue: unit(colour.map((value, channel) => value - scene.background[channel]!) as Colour) },
  }));
  return labelsBeside(scene, lines);
}
