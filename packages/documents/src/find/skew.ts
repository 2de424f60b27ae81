import type { Plane } from "./ink.ts";

const MOST_DEGREES = 5;
const MOST_POINTS = 30_000;

/** Degrees by which the page's lines slope down to the right: at that slope its ink falls into the fewest rows. */
export function skewOf({ width, height, values }: Plane): number {
  const edges: number[] = [];
  for (let at = 0; at < values.length - width; at += 3) if (values[at] && !values[at + width]) edges.push(at);
  const stride = Math.ceil(edges.length / MOST_POINTS);
  const sharpness = (degrees: number): number => {
    const slope = Math.tan((degrees * Math.PI) / 180);
    const rows = new Uint32Array(height + 2 * width);
    let total = 0;
    for (let index = 0; index < edges.length; index += stride) {
      const x = edges[index]! % width;
      total += rows[Math.round((edges[index]! - x) / width - x * slope) + width]!++;
    }
    return total;
  };
  let best = { degrees: 0, sharpness: sharpness(0) };
  for (const [reach, step] of [
    [MOST_DEGREES, 0.25],
    [0.2, 0.05],
  ] as const) {
    const from = best.degrees;
    for (let degrees = from - reach; degrees <= from + reach + step / 2; degrees += step) {
      const next = { degrees, sharpness: sharpness(degrees) };
      if (next.sharpness > best.sharpness) best = next;
    }
  }
  return best.degrees;
}
