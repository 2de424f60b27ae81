import { type Position, runsBy } from "@unchart/table";
import type { Mark } from "../read/reading.ts";
import { orient, type Span } from "../spans.ts";
import type { DrawnSeries } from "./series.ts";
import { asRule, SAME, type Shape } from "./shapes.ts";

interface Stem {
  across: number;
  span: Span;
  shape: Shape;
}

/** The strokes that run along y, or with `sideways` along x. One path may draw a bar and its caps. */
function stemsAmong(shapes: readonly Shape[], sideways: boolean, longest: number, textHeight: number): Stem[] {
  return shapes.flatMap((shape) => {
    const rule = asRule(shape, 0.2 * textHeight);
    const { vertices, stroke, curve } = shape;
    const stretches = rule
      ? [rule]
      : stroke && !curve && vertices.length <= 8
        ? vertices.slice(1).map((vertex, index): [Position, Position] => [vertices[index]!, vertex])
        : [];
    return stretches.flatMap((ends) => {
      const [[fromX, fromY], [toX, toY]] = [orient(ends[0], sideways), orient(ends[1], sideways)];
      const length = Math.abs(toY - fromY);
      return Math.abs(fromX - toX) < 4 * SAME && length > 0.5 && length < longest
        ? { across: fromX, span: [Math.min(fromY, toY), Math.max(fromY, toY)] as Span, shape }
        : [];
    });
  });
}

/** The ends of the stem through a mark, or of the arms that leave it. Where several do, those centred on it. */
function endsAt([across, along]: Position, stems: readonly Stem[], radius: number): [number, number] | undefined {
  const near = stems.filter(
    (stem) => Math.abs(stem.across - across) < 0.8 && stem.span[0] < along + radius && stem.span[1] > along - radius,
  );
  const arms = near.filter(
    ({ span }) =>
      span.some((end) => Math.abs(end - along) <= radius) && span.some((end) => Math.abs(end - along) > radius),
  );
  const offCentre = ({ span }: Stem): number => Math.abs(span[0] + span[1] - 2 * along);
  const through = near.toSorted((a, b) => offCentre(a) - offCentre(b)).slice(0, 1);
  const ends = (through[0] && offCentre(through[0]) < 1 ? through : arms.length > 0 ? arms : through).flatMap(
    ({ span }) => span,
  );
  return ends.length > 0 ? [Math.min(along, ...ends), Math.max(along, ...ends)] : undefined;
}

/** Gives a series the error bars that its marks have, if enough of them have one to rule out chance. */
export function withErrorBars(
  series: DrawnSeries,
  shapes: readonly Shape[],
  horizontal: boolean,
  lengths: Position,
  textHeight: number,
): DrawnSeries {
  if (series.marks.length > 500 || !["bar", "point", "line"].includes(series.kind)) return series;
  const radius = series.style.marker
    ? Math.max(1, (series.shapes.at(-1)!.box.right - series.shapes.at(-1)!.box.left) * 0.7)
    : 1;
  const found = (sideways: boolean): (Mark["errorBar"] | undefined)[] => {
    const stems = stemsAmong(shapes, sideways, 0.9 * lengths[sideways ? 0 : 1], textHeight);
    const ends = series.marks.map(({ at }) => endsAt(orient(at, sideways), stems, Math.min(radius, textHeight)));
    // Drop lines all end on the axis, and tick marks are all alike.
    const isAlike =
      [0, 1].some(
        (end) =>
          runsBy(
            ends.flatMap((each) => each?.[end] ?? []),
            (place) => place,
            SAME,
          ).length === 1,
      ) && ends.length > 2;
    return ends.filter(Boolean).length >= Math.max(1, 0.4 * ends.length) && !isAlike ? ends : [];
  };
  const [ofValue, ofX] = [found(horizontal), series.kind === "bar" ? [] : found(!horizontal)];
  return {
    ...series,
    marks: series.marks.map((mark, index) => ({ ...mark, errorBar: ofValue[index], xErrorBar: ofX[index] })),
  };
}
