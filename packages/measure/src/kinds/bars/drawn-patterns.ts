// The hatching and the dots that a vector chart draws in its bars, stroke by stroke.
import { type Box, encloses, groupBy, grow } from "@unchart/table";
import type { DrawnSeries } from "../../drawing/series.ts";
import { asRule, type Shape } from "../../drawing/shapes.ts";

/** A pattern is clipped to its bar, or is one object of many parts that all lie in bars. Error bars are square. */
export function patternsIn(bars: readonly DrawnSeries[], shapes: readonly Shape[]): Set<Shape> {
  const bodies = bars.flatMap(({ marks }) => marks.map(({ body }) => grow(body!, 1.5)));
  const isInBar = (box: Box): boolean => bodies.some((body) => encloses(body, box));
  const isClipped = ({ clip, vertices }: Shape): boolean => clip !== undefined && vertices.length <= 5 && isInBar(clip);
  const isPattern = (parts: readonly Shape[]): boolean =>
    parts.length > 2 && parts.every(({ box }) => isInBar(box)) && !parts.some((part) => asRule(part, 0));
  return new Set(
    groupBy(shapes, ({ object }) => object).flatMap((parts) => (isPattern(parts) ? parts : parts.filter(isClipped))),
  );
}
