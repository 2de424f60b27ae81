// Areas from a vector chart's filled outlines.
import { heightOf, median, pixelOf, runsBy, widthOf } from "@unchart/table";
import { valueAxesOf } from "../../axes.ts";
import { crossingsAt } from "../../drawing/outline.ts";
import { type DrawnSeries, exactMark } from "../../drawing/series.ts";
import { isRectangle, isWhite, pointsOf, SAME, type Shape, thicknessOf } from "../../drawing/shapes.ts";
import type { Mark } from "../../read/reading.ts";
import type { Scene } from "../../scene.ts";

/** A fill between two edges. `inner` is the one nearer the baseline. */
interface Band {
  shape: Shape;
  edgesAt(x: number): { inner: number; outer: number } | undefined;
  xs: number[];
}

const MOST_VERTICES = 6000;

function bandOf(shape: Shape, baseline: number): Band {
  const { box } = shape;
  const outline = pointsOf(shape);
  const xs = runsBy(shape.vertices, ([x]) => x, SAME)
    .map(([first]) => first![0])
    .filter((x) => x > box.left - SAME && x < box.right + SAME);
  const edgesAt = (x: number): ReturnType<Band["edgesAt"]> => {
    const ys = crossingsAt(outline, Math.min(box.right - 1e-3, Math.max(box.left + 1e-3, x)));
    if (ys.length < 2) return undefined;
    const [top, bottom] = [Math.max(box.top, ys[0]!), Math.min(box.bottom, ys.at(-1)!)];
    return Math.abs(top - baseline) > Math.abs(bottom - baseline)
      ? { inner: bottom, outer: top }
      : { inner: top, outer: bottom };
  };
  return { shape, xs, edgesAt };
}

/** The share of a band's length along which `test` holds. */
function shareOf({ xs }: Band, test: (x: number) => boolean): number {
  const sample = xs.filter((_, index) => index % Math.ceil(xs.length / 24) === 0);
  return sample.filter(test).length / sample.length;
}

/** The areas that stand on the baseline or on each other, and the other fills, such as the bands round a line. */
export function drawnAreas(scene: Scene, shapes: readonly Shape[]): { series: DrawnSeries[]; bands: Shape[] } {
  const { plot, textHeight } = scene;
  const scale = valueAxesOf(scene, false)[0]?.scale;
  const baseline = Math.max(plot.top, Math.min(plot.bottom, scale && !scale.log ? pixelOf(scale, 0) : Infinity));
  const fills = shapes.filter(
    (shape) =>
      shape.fill &&
      !isWhite(shape.fill) &&
      shape.vertices.length > 3 &&
      shape.vertices.length < MOST_VERTICES &&
      widthOf(shape.box) > 0.12 * widthOf(plot) &&
      heightOf(shape.box) > 0.5 &&
      !isRectangle(shape),
  );
  const bands = fills.map((shape) => bandOf(shape, baseline));
  const isAt = (a?: number, b?: number, slack = 0.7): boolean =>
    Math.abs((a ?? Number.NaN) - (b ?? Number.NaN)) < slack;
  const grounded = bands.filter(
    (band) => shareOf(band, (x) => isAt(band.edgesAt(x)?.inner, baseline, 0.3 * textHeight)) > 0.9,
  );
  const pile = [...grounded];
  for (const below of pile)
    pile.push(
      ...bands.filter(
        (band) =>
          !pile.includes(band) &&
          shareOf(band, (x) => pile.some((each) => isAt(band.edgesAt(x)?.inner, each.edgesAt(x)?.outer))) > 0.8 &&
          shareOf(band, (x) => isAt(band.edgesAt(x)?.inner, below.edgesAt(x)?.outer)) > 0.3,
      ),
    );
  // Some programs paint a stack from its top down, each area to the baseline.
  const hidden = (band: Band): Band | undefined =>
    grounded.find(
      (other) =>
        other.shape.order > band.shape.order &&
        shareOf(
          band,
          (x) =>
            Math.abs((other.edgesAt(x)?.outer ?? Infinity) - baseline) <=
              Math.abs((band.edgesAt(x)?.outer ?? 0) - baseline) + SAME &&
            (other.edgesAt(x)!.outer - baseline) * (band.edgesAt(x)!.outer - baseline) >= 0,
        ) === 1,
    );
  const series = pile.map((band): DrawnSeries => {
    const over = grounded.includes(band) ? hidden(band) : undefined;
    const marks = band.xs.flatMap((x): Mark[] => {
      const edges = band.edgesAt(x);
      const from = over ? over.edgesAt(x)?.outer : grounded.includes(band) ? undefined : edges?.inner;
      return edges ? [{ ...exactMark([x, edges.outer]), from, doubt: over && "stacking" }] : [];
    });
    return { kind: "area", style: { fill: { colour: band.shape.fill!, grain: 0 } }, marks, shapes: [band.shape] };
  });
  const isBroad = (shape: Shape): boolean => thicknessOf(shape) > 0.45 * textHeight;
  const isStroke = ({ shapes: [shape], marks }: DrawnSeries): boolean =>
    pile.length === 1 &&
    !isBroad(shape!) &&
    median(marks.map(({ at }) => Math.abs(at[1] - baseline))) < 0.3 * textHeight;
  return {
    series: series.filter((each) => !isStroke(each)),
    bands: fills.filter((shape) => isBroad(shape) && !pile.some((band) => band.shape === shape)),
  };
}
