import { mean, pixelOf, type Scale, sum } from "@unchart/table";

/** A label's value and its place along the axis. */
export interface Anchor {
  pixel: number;
  value: number;
}

export interface Fit<A extends Anchor = Anchor> {
  scale: Scale;
  inliers: A[];
  /** The root mean square distance, in pixels, of the inliers from the scale. */
  scatter: number;
}

export function leastSquares<A extends Anchor>(inliers: A[], log: boolean): Fit<A> {
  const levels = inliers.map(({ value }) => (log ? Math.log10(value) : value));
  const [level, pixel] = [mean(levels), mean(inliers.map((anchor) => anchor.pixel))];
  const slope =
    sum(levels.map((one) => (one - level) ** 2)) /
    sum(inliers.map((anchor, i) => (anchor.pixel - pixel) * (levels[i]! - level)));
  const scale = { log, slope, offset: level - slope * pixel };
  return { scale, inliers, scatter: Math.sqrt(mean(inliers.map((anchor) => missOf(scale, anchor) ** 2))) };
}

/** NaN where the scale has no place for the value. */
export function missOf(scale: Scale, { pixel, value }: Anchor): number {
  return Math.abs(pixelOf(scale, value) - pixel);
}

const MOST_SEEDS = 24;

function bestFit<A extends Anchor>(anchors: readonly A[], log: boolean, slack: number): Fit<A> | undefined {
  const usable = anchors.filter(({ value }) => !log || value > 0);
  const seeds = usable.filter((_, i) => i % Math.ceil(usable.length / MOST_SEEDS) === 0);
  let best: Fit<A> | undefined;
  seeds.forEach((a, i) => {
    for (const b of seeds.slice(i + 1)) {
      if (a.value === b.value || Math.abs(a.pixel - b.pixel) < 2 * slack) continue;
      const { scale } = leastSquares([a, b], log);
      const fit = leastSquares(
        usable.filter((anchor) => missOf(scale, anchor) <= slack),
        log,
      );
      const lead = fit.inliers.length - (best?.inliers.length ?? 0);
      if (lead > 0 || (lead === 0 && fit.scatter < best!.scatter)) best = fit;
    }
  });
  return best;
}

/** The linear or log scale that most anchors agree on, to within `slack` pixels, so that a misread label is outvoted. */
export function fitScale<A extends Anchor>(anchors: readonly A[], slack: number): Fit<A> | undefined {
  const [linear, log] = [bestFit(anchors, false, slack), bestFit(anchors, true, slack)];
  if (!linear || !log) return linear;
  const values = log.inliers.map(({ value }) => value);
  const isWide = Math.max(...values) >= 2.5 * Math.min(...values);
  // No linear axis has just two labels that are both powers of ten.
  const areDecades = anchors.length === 2 && values.every((value) => Math.abs(Math.log10(value) % 1) < 1e-9);
  return isWide && (areDecades || log.inliers.length > linear.inliers.length) ? log : linear;
}
