// Bars from a vector chart's rectangles.
import {
  areaOf,
  type Box,
  centreOf,
  encloses,
  groupBy,
  grow,
  heightOf,
  holds,
  leastBy,
  median,
  padded,
  pixelOf,
  runsBy,
  widthOf,
} from "@unchart/table";
import { valueAxesOf } from "../../axes.ts";
import { type DrawnSeries, exactMark } from "../../drawing/series.ts";
import { asRule, isRectangle, isWhite, type Shape } from "../../drawing/shapes.ts";
import { isAsStated, shownLook } from "../../drawing/style.ts";
import { chroma } from "../../pixels/colour.ts";
import { type Look, lookDistance, usualLook } from "../../pixels/look.ts";
import type { Mark } from "../../read/reading.ts";
import type { Scene } from "../../scene.ts";
import { orient, orientBox } from "../../spans.ts";
import { SAME_SERIES } from "../keys.ts";

/** A rectangle, with `box` turned so that values run along y. */
interface Bar {
  shape: Shape;
  box: Box;
}

/** In pixels: edges this near are one. Some writers round to a grid of 300 dpi. */
const TOUCHING = 1.2;

function slackOf(bars: readonly Bar[]): number {
  return TOUCHING + 2 * (bars[0]?.shape.error ?? 0);
}

function barsAmong(
  { plot, textHeight, legend, look, words }: Scene,
  shapes: readonly Shape[],
  horizontal: boolean,
): Bar[] {
  return shapes.flatMap((shape) => {
    // A bar may be one broad stroke.
    const isBroad = shape.stroke && shape.stroke.width > 0.4 * textHeight && look.endsWith("bars") && asRule(shape, 0);
    const own = orientBox(shape.box, horizontal);
    if (isBroad && widthOf(own) < 1)
      return { shape: { ...shape, fill: shape.stroke!.colour }, box: padded(own, shape.stroke!.width / 2, 0) };
    const isBackdrop =
      widthOf(own) > 0.9 * widthOf(orientBox(plot, horizontal)) ||
      legend.some(({ box }) => encloses(grow(shape.box, 1), box) && (!shape.fill || isWhite(shape.fill)));
    const isTag =
      words.some(
        ({ box, height }) =>
          encloses(grow(shape.box, 0.2 * height), box) && encloses(grow(box, 1.2 * height), shape.box),
      ) &&
      (isWhite(shape.fill) || !look.endsWith("bars"));
    return isRectangle(shape) &&
      // An outline may be left open where it stands on the axis.
      (shape.fill || shape.closed || (look.endsWith("bars") && Math.min(widthOf(own), heightOf(own)) > 0.5)) &&
      !isBackdrop &&
      !isTag &&
      holds(grow(plot, textHeight), centreOf(shape.box))
      ? { shape, box: own }
      : [];
  });
}

/** The edge that most bars start from: near 0 if the axis shows that. */
function baselineOf(scene: Scene, bars: readonly Bar[], horizontal: boolean): number | undefined {
  const scale = valueAxesOf(scene, horizontal)[0]?.scale;
  const { top, bottom } = orientBox(scene.plot, horizontal);
  const zero = scale && !scale.log ? pixelOf(scale, 0) : Number.NaN;
  const isShown = zero > top - scene.textHeight && zero < bottom + scene.textHeight;
  const edges = bars
    .flatMap(({ box }) => [box.top, box.bottom])
    .filter((edge) => !isShown || Math.abs(edge - zero) < 0.6 * scene.textHeight);
  const start = isShown ? zero : horizontal ? top : bottom;
  const best = leastBy(
    runsBy(edges, (edge) => edge, slackOf(bars) / 4),
    (run) => -run.length + Math.abs(median(run) - start) / (bottom - top),
  );
  return best && median(best);
}

/** Each bar's start and end, for those that stand on the baseline or on one that does. */
function standing(bars: readonly Bar[], baseline: number): Map<Bar, [from: number, to: number]> {
  const spans = new Map<Bar, [number, number]>();
  for (const lane of runsBy(bars, ({ box }) => centreOf(box)[0], slackOf(bars))) {
    const feet = [baseline];
    for (const bar of lane.toSorted(
      (a, b) => Math.abs(centreOf(a.box)[1] - baseline) - Math.abs(centreOf(b.box)[1] - baseline),
    )) {
      const { top, bottom } = bar.box;
      const [from, to] = centreOf(bar.box)[1] < baseline ? [bottom, top] : [top, bottom];
      if (!feet.some((foot) => Math.abs(foot - from) < slackOf(bars) + (bar.shape.stroke?.width ?? 0))) continue;
      feet.push(to);
      spans.set(bar, [from, to]);
    }
  }
  return spans;
}

/** Bars of one paint, each lot with its look. Patterns and shadings are told apart by what they show. */
function byLook({ raster }: Scene, bars: readonly Bar[]): { look: Look; bars: Bar[] }[] {
  return groupBy(bars, ({ shape }) => `${shape.fill} ${shape.stroke?.colour}`).flatMap((alike) => {
    const { fill } = alike[0]!.shape;
    const shown = alike.map(({ shape }) => shownLook(raster, shape.box));
    const seen = shown.filter((look) => look !== undefined);
    const stated = { colour: fill ?? [255, 255, 255], grain: 0 } satisfies Look;
    const isPlaceholder = !fill || isWhite(fill) || fill.every((channel) => channel === fill[0]);
    if (
      !alike[0]!.shape.error &&
      seen.filter((look) => isAsStated(look, fill)).length >= (isPlaceholder ? 0.7 : 0.2) * seen.length
    )
      return [{ look: stated, bars: alike }];
    const lots: { looks: Look[]; bars: Bar[] }[] = [];
    let last: (typeof lots)[number] | undefined;
    for (const parts of groupBy([...alike.keys()], (index) => alike[index]!.shape.object)) {
      const looks = parts.flatMap((index) => shown[index] ?? []);
      const look = looks.length > 0 ? usualLook(looks) : undefined;
      // A series is drawn bar after bar, so one too thin to show its pattern goes with the one before.
      last = look
        ? leastBy(
            lots,
            (lot) => lookDistance(usualLook(lot.looks.length > 0 ? lot.looks : looks), look),
            SAME_SERIES + look.grain / 3,
          )
        : last;
      last ??= lots[lots.push({ looks: [], bars: [] }) - 1]!;
      last.looks.push(...looks);
      last.bars.push(...parts.map((index) => alike[index]!));
    }
    return lots.map(({ looks, bars }) => ({ look: looks.length > 0 ? usualLook(looks) : stated, bars }));
  });
}

/** A bar may be drawn in parts: a ground, its pattern, its edge. */
function merged(bars: readonly Bar[]): Bar[] {
  const isSame = (a: Bar, b: Bar): boolean =>
    encloses(padded(a.box, 0.7 + (b.shape.stroke?.width ?? 0) / 2, 0.7), b.box) &&
    encloses(grow(b.box, 0.7), a.box) &&
    (heightOf(a.box) > 1.5 ||
      (!b.shape.fill && Math.abs(a.box.top - b.box.top) + Math.abs(a.box.bottom - b.box.bottom) < 0.05));
  const lanes = runsBy(bars, ({ box }) => centreOf(box)[0], TOUCHING).map((lane) => {
    const whole: Bar[] = [];
    for (const bar of lane.sort((a, b) => a.shape.order - b.shape.order)) {
      const under = whole.findLast((other) => isSame(other, bar));
      if (under)
        under.shape = {
          ...under.shape,
          fill: bar.shape.fill ?? under.shape.fill,
          stroke: bar.shape.stroke ?? under.shape.stroke,
        };
      else whole.push({ ...bar });
    }
    return whole;
  });
  return lanes.flat().sort((a, b) => a.shape.order - b.shape.order);
}

export function drawnBars(
  scene: Scene,
  shapes: readonly Shape[],
  horizontal: boolean,
): { series: DrawnSeries[]; baseline?: number } {
  const { textHeight, look } = scene;
  const plot = orientBox(scene.plot, horizontal);
  const all = barsAmong(scene, shapes, horizontal);
  const isTickMark = ({ box, shape }: Bar): boolean =>
    widthOf(box) < 0.2 * textHeight &&
    !shape.stroke &&
    !shape.error &&
    (heightOf(box) < 0.8 * textHeight || heightOf(box) > 0.95 * heightOf(plot)) &&
    Math.max(...shape.fill!) - Math.min(...shape.fill!) < 20;
  const bars = merged(all.filter((bar) => !isTickMark(bar)));
  const baseline = baselineOf(scene, bars, horizontal);
  if (baseline === undefined) return { series: [] };
  const spans = standing(bars, baseline);
  const series = byLook(scene, bars).flatMap(({ look: fill, bars: lot }): DrawnSeries[] => {
    const stood = lot.filter((bar) => spans.has(bar));
    const width = median(stood.map(({ box }) => widthOf(box)));
    const isSquare = ({ box }: Bar): boolean =>
      Math.abs(widthOf(box) - heightOf(box)) < 0.15 * width + 0.3 && width < 1.8 * textHeight;
    const isBand =
      lot.every(({ box }) => heightOf(box) > 0.95 * heightOf(plot)) &&
      (!look.endsWith("bars") ||
        bars.every((bar) => lot.includes(bar) || Math.abs(widthOf(bar.box) - width) > TOUCHING));
    const { stroke, fill: stated } = lot[0]!.shape;
    const isUnseen =
      !lot[0]!.shape.error &&
      ((isWhite(fill.colour) && fill.grain === 0) || (isWhite(stated) && !look.endsWith("bars"))) &&
      !stroke;
    // Shading that was flattened falls into rectangles of any width, and a grid into slivers.
    const areScraps =
      !look.endsWith("bars") &&
      (lot.filter(({ box }) => Math.abs(widthOf(box) - width) < TOUCHING).length < 0.6 * lot.length ||
        (width < 0.2 * textHeight &&
          chroma(fill.colour) < 10 &&
          stood.some((bar) => Math.abs(spans.get(bar)![0] - baseline) > TOUCHING)));
    if (
      stood.length === 0 ||
      lot.every(isSquare) ||
      isBand ||
      areScraps ||
      isUnseen ||
      lot.every(({ box }) => areaOf(box) < 1)
    )
      return [];
    const own = lot.filter((bar) => spans.has(bar) || Math.abs(widthOf(bar.box) - width) < TOUCHING);
    const marks = own.map((bar): Mark => {
      const { box } = bar;
      const { error } = bar.shape;
      const [from, to] = spans.get(bar) ?? (horizontal ? [box.top, box.bottom] : [box.bottom, box.top]);
      const isCutOff =
        bar.shape.clip !== undefined &&
        bar.shape.vertices.some((vertex) => (orient(vertex, horizontal)[1] - to) * Math.sign(to - from) > 2);
      const doubt = spans.has(bar) ? (isCutOff ? "mark-hidden" : undefined) : "stacking";
      return {
        ...exactMark(orient([centreOf(box)[0], to], horizontal)),
        from: Math.abs(from - baseline) < (error ? slackOf(bars) : TOUCHING / 4) ? undefined : from,
        ...(error && { error, exact: false }),
        body: orientBox(box, horizontal),
        doubt,
      };
    });
    return [{ kind: "bar", style: { fill, edge: stroke?.colour }, marks, shapes: own.map(({ shape }) => shape) }];
  });
  return { series, baseline };
}
