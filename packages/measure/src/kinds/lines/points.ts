import type { Position } from "@unchart/table";
import { pitchOf } from "./lattice.ts";
import { distanceToPath, endOf, heightAt, type Path, simplify, startOf } from "./path.ts";
import { isBare } from "./sections.ts";
import { type Line, spanOf } from "./series.ts";

/** True when markers are found all along the line. */
export function isMarked(line: Line): boolean {
  const xs = markerXs(line);
  if (xs.length < 2 || xs.at(-1)! - xs[0]! < 0.6 * spanOf(line)) return false;
  return xs.length >= 3 || xs[1]! - xs[0]! > 0.9 * spanOf(line);
}

export function markerXs({ markers }: Line): number[] {
  return markers.centres.map(([x]) => x);
}

/** The middle of the bare stroke, from one end of the line to the other. */
function centreLine({ sections, strokeWidth, path }: Line): Path {
  const points = sections.map((section) =>
    isBare(section, strokeWidth) && !section.crowded ? section.at : section.on,
  );
  let furthest = -Infinity;
  return [...points, path.at(-1)!].map(([x, y]): Position => {
    furthest = Math.max(furthest + 1e-3, x);
    return [furthest, y];
  });
}

/** The share of a line that lies off the straight steps between its heights at these x values. */
export function strayShare(line: Line, xs: number[]): number {
  const inside = xs.filter((x) => x > startOf(line.path) && x < endOf(line.path));
  const steps: Path = [line.path[0]!, ...inside.map((x): Position => [x, heightAt(line.path, x)]), line.path.at(-1)!];
  const reach = 1 + line.strokeWidth / 2 + line.markers.radius / 3;
  return line.path.filter((point) => distanceToPath(steps, point, reach) > reach).length / line.path.length;
}

/** The points of a line whose x values are free: its markers, and as many more as it takes to follow it. */
export function freePoints(line: Line): Path {
  const middle = centreLine(line);
  if (!isMarked(line)) return simplify(middle, 0.75);
  const { centres, radius } = line.markers;
  const ends = [middle[0]!, middle.at(-1)!].filter(
    ([x]) => x < centres[0]![0] - 3 * radius || x > centres.at(-1)![0] + 3 * radius,
  );
  const marks = [...centres, ...ends].sort((a, b) => a[0] - b[0]);
  const extra = marks.slice(1).flatMap((to, index) => {
    const between = middle.filter(([x]) => x > marks[index]![0] + 1.5 * radius && x < to[0] - 1.5 * radius);
    return simplify([marks[index]!, ...between, to], Math.max(2, 0.7 * radius)).slice(1, -1);
  });
  return [...marks, ...extra].sort((a, b) => a[0] - b[0]);
}

/**
 * Settles a line's markers by the stations: most must have one, and those that run together are just a thick
 * stroke.
 */
export function withMarkersAt(line: Line, xs: number[]): Line {
  const keyed = line.key?.style.marker;
  const inside = xs.filter((x) => x > startOf(line.path) && x < endOf(line.path));
  const hits = inside.filter((x) => markerXs(line).some((marker) => Math.abs(marker - x) < 3)).length;
  const isSeen = hits >= (keyed ? 0.25 : keyed === null ? 0.7 : 0.5) * inside.length;
  if (isSeen) return line;
  const isApart = keyed && pitchOf(xs) > 2 * keyed.radius && line.bulk < 2.6 * keyed.radius;
  return { ...line, markers: isApart ? { ...line.markers, radius: keyed.radius } : { radius: 0, centres: [] } };
}

/** The x of each clear corner, and of both ends. */
export function cornerXs({ path, markers }: Line): number[] {
  return simplify(path, 2 + markers.radius).map(([x]) => x);
}
