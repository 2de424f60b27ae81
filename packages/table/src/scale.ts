/** A pixel along an axis, and the value there. */
export type Knot = [pixel: number, value: number];

/** Maps pixels along an axis to values: `offset + slope * pixel` is the value, or its log10 on a log axis. */
export interface Scale {
  log: boolean;
  offset: number;
  slope: number;
  /**
   * On an axis that is broken or stretched: the places that it runs through, by rising pixel, straight from each to the
   * next, or with `log` by equal ratios. `offset` and `slope` then only approximate it.
   */
  knots?: Knot[] | undefined;
}

/** The two knots round a pixel or a value, or the outermost two. */
function stretchAt(knots: readonly Knot[], part: 0 | 1, place: number): [Knot, Knot] {
  const way = Math.sign(knots.at(-1)![part] - knots[0]![part]);
  const next = knots.findIndex((knot, index) => index > 0 && way * knot[part] >= way * place);
  const end = next < 0 ? knots.length - 1 : next;
  return [knots[end - 1]!, knots[end]!];
}

export function valueAt({ log, offset, slope, knots }: Scale, pixel: number): number {
  if (!knots) return log ? 10 ** (offset + slope * pixel) : offset + slope * pixel;
  const [[start, from], [end, to]] = stretchAt(knots, 0, pixel);
  const share = (pixel - start) / (end - start);
  return log && from * to > 0 ? from * (to / from) ** share : from + share * (to - from);
}

export function pixelOf({ log, offset, slope, knots }: Scale, value: number): number {
  if (!knots) return ((log ? Math.log10(value) : value) - offset) / slope;
  const [[start, from], [end, to]] = stretchAt(knots, 1, value);
  const share = log && from * to > 0 ? Math.log(value / from) / Math.log(to / from) : (value - from) / (to - from);
  return start + share * (end - start);
}
