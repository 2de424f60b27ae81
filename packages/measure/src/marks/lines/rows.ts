import { mean, median, type Position } from "@unchart/table";
import type { Reading } from "../../reading.ts";
import type { Axis } from "../../scene.ts";
import { gapsOf } from "../../stations.ts";
import type { Drawing } from "./drawing.ts";
import { latticesOf, nearestIndex, pitchOf, shareOnLattice } from "./lattice.ts";
import { distanceToPath, endOf, heightAt, type Path, simplify, startOf } from "./path.ts";
import { isBare } from "./sections.ts";
import { type Line, spanOf } from "./series.ts";

export interface Rows {
  kind: Reading["rows"];
  /** Where the stations are. Empty when x is free. */
  xs: number[];
  /** True when the stations come from the scale, so that a line need not have a point at each. */
  isScaled?: boolean;
}

/** Decides where the lines have their points: at labels, at round numbers, at each step of a date, or anywhere. */
export function chooseRows(drawing: Drawing, axis: Axis, lines: Line[]): Rows {
  const lattices = latticesOf(axis, drawing.area.left, drawing.area.right).filter(({ length }) => length > 0);
  if (!axis.scale) return { kind: "marks", xs: snapped(lattices[0] ?? [], lines) };
  const slack = Math.max(2, 0.3 * drawing.textHeight);
  const steps = lattices.at(-1);
  const shown = lattices.find((lattice) => isShownBy(lattice, lines, slack));
  if (shown && !(axis.dateUnit && shown === steps)) return { kind: "marks", xs: shown, isScaled: true };
  const isStepped =
    steps && (axis.dateUnit || lines.every((line) => isMarked(line) && shareOnLattice(steps, xsOf(line), slack) > 0.8));
  if (!isStepped || (!shown && lines.some((line) => pitchOf(steps) > 4 && strayShare(line, steps) > 0.35)))
    return { kind: "free", xs: [] };
  return {
    kind: lines.every((line) => isMarked(withMarkersAt(line, steps))) ? "marks" : "steps",
    xs: steps,
    isScaled: true,
  };
}

/** True when the markers or the corners of the lines stand on this lattice, and nothing happens in between. */
function isShownBy(lattice: number[], lines: Line[], slack: number): boolean {
  const marked = lines.filter(isMarked);
  const plain = lines.filter((line) => !isMarked(line));
  const isStraight = (some: Line[], most: number): boolean =>
    !(mean(some.map((line) => strayShare(line, lattice))) > most);
  const ends = lines.flatMap(({ path }) => [startOf(path), endOf(path)]);
  const isSparse = pitchOf(lattice) > 6 * slack && shareOnLattice(lattice, ends, 3 * slack) >= 0.6;
  const share = shareOnLattice(lattice, marked.flatMap(xsOf), slack);
  if (share >= 0.8) return isStraight(plain, 0.25);
  if (!isSparse) return false;
  if (share > 0.55) return isStraight(lines, 0.3);
  const corners = lines.flatMap((line) =>
    simplify(line.path, 2 + line.markers.radius)
      .slice(1, -1)
      .map(([x]) => x),
  );
  return (
    corners.length >= 2 && shareOnLattice(lattice, [...ends, ...corners], 2 * slack) >= 0.75 && isStraight(lines, 0.12)
  );
}

/** Moves labels to the markers above them: a slanted or wrapped label shows its place only roughly. */
function snapped(labels: number[], lines: Line[]): number[] {
  const pitch = pitchOf(labels);
  const markers = lines.filter(isMarked).flatMap(xsOf);
  const shifts = labels.map((x) =>
    median(markers.map((marker) => marker - x).filter((shift) => Math.abs(shift) < 0.4 * pitch)),
  );
  const isCrowded = lines.some((line) => isMarked(line) && median(gapsOf(xsOf(line))) < 0.7 * pitch);
  const known = shifts.filter((shift) => !Number.isNaN(shift));
  if (isCrowded || known.length < 0.6 * labels.length) return labels;
  const moved = labels.map((x, index) => x + (Number.isNaN(shifts[index]) ? median(known) : shifts[index]!));
  return evenedOut(moved) ?? evenedOut(labels) ?? labels;
}

/** The even spacing that most of these places keep to, if there is one. */
function evenedOut(places: number[]): number[] | undefined {
  const half = Math.ceil(places.length / 2);
  const pitch = median(places.slice(half).map((place, index) => (place - places[index]!) / half));
  const first = median(places.map((place, index) => place - index * pitch));
  const even = places.map((_, index) => first + index * pitch);
  return even.filter((place, index) => Math.abs(place - places[index]!) < 1.5).length >= 0.7 * places.length
    ? even
    : undefined;
}

/** True when markers are found all along the line. */
export function isMarked(line: Line): boolean {
  const xs = xsOf(line);
  if (xs.length < 2 || xs.at(-1)! - xs[0]! < 0.6 * spanOf(line)) return false;
  return xs.length >= 3 || xs[1]! - xs[0]! > 0.9 * spanOf(line);
}

function xsOf({ markers }: Line): number[] {
  return markers.centres.map(([x]) => x);
}

/** The middle of the bare stroke, from one end of the line to the other. */
export function centreLine({ sections, strokeWidth, path }: Line): Path {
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
function strayShare(line: Line, xs: number[]): number {
  const inside = xs.filter((x) => x > startOf(line.path) && x < endOf(line.path));
  const steps: Path = [line.path[0]!, ...inside.map((x): Position => [x, heightAt(line.path, x)]), line.path.at(-1)!];
  const reach = 1 + line.strokeWidth / 2 + line.markers.radius / 3;
  return line.path.filter((point) => distanceToPath(steps, point, reach) > reach).length / line.path.length;
}

/** The stations at which a line has points: all of them, unless its markers are plainly sparser. */
export function stationsOf(line: Line, { xs, isScaled }: Rows): number[] {
  const all = xs.map((_, index) => index);
  if (
    !isScaled ||
    !isMarked(line) ||
    median(gapsOf(xsOf(line))) < 1.6 * pitchOf(xs) ||
    strayShare(line, xsOf(line)) > 0.15
  )
    return all;
  const places = [startOf(line.path) + line.markers.radius, ...xsOf(line), endOf(line.path) - line.markers.radius];
  return [...new Set(places.map((x) => nearestIndex(xs, x)))].sort((a, b) => a - b);
}

/** The points of a line whose x values are free: its markers, and as many more as it takes to follow it. */
export function freePoints(line: Line, textHeight: number): Path {
  const middle = centreLine(line);
  if (!isMarked(line)) return simplify(middle, 0.75);
  const { centres, radius } = line.markers;
  const ends = [middle[0]!, middle.at(-1)!].filter(
    ([x]) => x < centres[0]![0] - 3 * radius || x > centres.at(-1)![0] + 3 * radius,
  );
  const marks = [...centres, ...ends].sort((a, b) => a[0] - b[0]);
  const extra = marks.slice(1).flatMap((to, index) => {
    const between = middle.filter(([x]) => x > marks[index]![0] && x < to[0]);
    return simplify([marks[index]!, ...between, to], Math.max(radius, 0.5 * textHeight)).slice(1, -1);
  });
  return [...marks, ...extra].sort((a, b) => a[0] - b[0]);
}

/** Settles a line's markers by the stations: most must have one, and those that run together are just a thick stroke. */
export function withMarkersAt(line: Line, xs: number[]): Line {
  const keyed = line.key?.style.marker;
  const inside = xs.filter((x) => x > startOf(line.path) && x < endOf(line.path));
  const hits = inside.filter((x) => xsOf(line).some((marker) => Math.abs(marker - x) < 3)).length;
  const isSeen = hits >= (keyed ? 0.25 : keyed === null ? 0.7 : 0.5) * inside.length;
  if (isSeen) return line;
  const isApart = keyed && pitchOf(xs) > 2 * keyed.radius && line.bulk < 2.6 * keyed.radius;
  return { ...line, markers: isApart ? { ...line.markers, radius: keyed.radius } : { radius: 0, centres: [] } };
}
