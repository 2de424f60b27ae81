import { areaOf, sum, widthOf } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "../../axes.ts";
import { emptyMask } from "../../pixels/mask.ts";
import type { Reading } from "../../read/reading.ts";
import type { Scene } from "../../scene.ts";
import { findSwarms, type Swarm } from "../scatter/dots.ts";
import { readingOfSwarms, withSwarms } from "../scatter/read.ts";
import { type Drawing, prepareDrawing } from "./drawing.ts";
import { joinTraces } from "./join.ts";
import { liftSheet } from "./lift.ts";
import { distanceToPath } from "./path.ts";
import { isMarked } from "./points.ts";
import { readingOfLines, withCurves } from "./read.ts";
import { chooseLines, isGuide, type Line } from "./series.ts";
import { pixelAt } from "./sheet.ts";
import { gatherStrays } from "./strays.ts";
import { swatchStyle } from "./style.ts";
import { type Trace, traceAll } from "./trace.ts";

/** With more ink than this, the plot holds a texture or a photograph. */
const MOST_INK = 0.3;

/** Reads lines, or else loose markers. One reader does both, as each must rule the other out. */
export function readLinesAndScatter(scene: Scene): Reading[] {
  const axis = xAxisOf(scene, false);
  if (!axis?.ticks.length || valueAxesOf(scene, false).length === 0) return [];
  const sheet = liftSheet(scene);
  if (sheet.pixels.length > MOST_INK * areaOf(sheet.area)) return [];
  const drawing = prepareDrawing(scene, sheet);
  if (drawing.pens.length === 0) return [];
  const keys = scene.legend.map((entry) => ({ entry, style: swatchStyle(scene, drawing, entry) }));
  const promised = keys.flatMap(({ entry, style }) => (entry.shape === "line" ? [style.hue!] : []));
  const isKeyedByLines = promised.length > keys.length / 2;
  const swarms = isKeyedByLines ? [] : findSwarms(scene, drawing, keys);
  const markerInk = withSwarms(emptyMask(drawing), drawing, swarms);
  const looseInk = drawing.pixels.filter((at) => drawing.ink[at] && !markerInk[at]).length;
  const pieces = looseInk < 0.15 * widthOf(drawing.area) ? [] : traceAll(drawing, promised);
  const traces = gatherStrays(drawing, joinTraces(drawing, pieces));
  const strokes = traces.filter((trace) => isKeyedByLines || isStroke(drawing, trace, markerInk));
  const lines = strokes.length > 0 ? chooseLines(drawing, strokes, keys) : [];
  // A legend may set measured points beside the curve of a model.
  const curves = lines.filter(({ key }) => key?.entry.shape === "line");
  const points = swarms.filter(({ key, dots }) => key?.entry.shape === "marker" && dots.length > 2);
  if (axis.scale && curves.length > 0 && points.length > 0 && points.length + curves.length === keys.length)
    return [withCurves(scene, readingOfSwarms(scene, drawing, axis, points, curves), curves)];
  const promisesPoints =
    keys.length > 1
      ? keys.every(({ entry }) => entry.shape !== "line") && scene.look !== "survival"
      : scene.look === "scatter";
  if (lines.length > 0 && !isScatter(swarms, lines, promisesPoints))
    return [readingOfLines(scene, drawing, axis, lines, keys)];
  return swarms.length > 0 ? [readingOfSwarms(scene, drawing, axis, swarms, lines)] : [];
}

/** False for a trace that only hops from one loose marker to the next. */
function isStroke(drawing: Drawing, { sections }: Trace, markerInk: Uint8Array): boolean {
  const between = sections.filter(
    ({ at }) => !markerInk[pixelAt(drawing, ...at)] && !drawing.holes[pixelAt(drawing, ...at)],
  );
  const inked = between.filter(({ state }) => state === "inked").length;
  const blank = between.filter(({ state }) => state === "blank").length;
  return inked > 0.3 * blank && inked > 0.15 * sections.length && inked > 2 * drawing.textHeight;
}

/** True when most markers stand clear of the lines, which are then fits or guides. */
function isScatter(swarms: Swarm[], lines: Line[], promisesPoints: boolean): boolean {
  const loose = swarms.map(
    ({ dots, size }) =>
      dots.filter(
        ({ centre, isAlone }) =>
          isAlone && lines.every(({ path }) => distanceToPath(path, centre, size) > size / 2 + 1),
      ).length,
  );
  const onLines = sum(lines.filter(isMarked).map(({ markers }) => markers.centres.length));
  const total = sum(swarms.map(({ dots }) => dots.filter(({ isAlone }) => isAlone).length));
  if (lines.every(isGuide)) return total >= 2;
  // In a crowd few markers stand alone, and a trace can wander from one to the next.
  const dots = swarms.flatMap((swarm) => swarm.dots.map(({ centre }) => ({ centre, size: swarm.size })));
  const off = dots.filter(({ centre, size }) =>
    lines.every(({ path }) => distanceToPath(path, centre, size) > size / 2 + 1),
  );
  if (promisesPoints && total >= 3 && off.length >= Math.max(6, 0.4 * dots.length)) return true;
  return (
    Math.max(0, ...loose) >= 4 && sum(loose) >= 4 * lines.length && sum(loose) > 0.5 * total && sum(loose) > onLines
  );
}
