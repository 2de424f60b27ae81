import { mean, median, runsBy } from "@unchart/table";
import type { Reading } from "../../read/reading.ts";
import { nearestIndex, shiftOnto } from "../../read/stations.ts";
import type { Axis } from "../../scene.ts";
import { gapsOf } from "../../spans.ts";
import type { Drawing } from "./drawing.ts";
import { latticesOf, pitchOf, shareOnLattice } from "./lattice.ts";
import { endOf, startOf } from "./path.ts";
import { cornerXs, freePoints, isMarked, markerXs, strayShare, withMarkersAt } from "./points.ts";
import type { Line } from "./series.ts";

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
  if (!axis.scale) return { kind: "marks", xs: markedBetween(axis, lines) ?? snapped(lattices[0] ?? [], lines) };
  const slack = Math.max(2, 0.3 * drawing.textHeight);
  const steps = lattices.at(-1);
  const shown = lattices.find((lattice) => isShownBy(lattice, lines, slack));
  if (shown && !(axis.calendar && shown === steps)) return { kind: "marks", xs: shown, isScaled: true };
  const isUndated = axis.calendar?.stated === "month" && lines.every((line) => strayShare(line, lattices[0]!) < 0.1);
  if (isUndated) return { kind: "marks", xs: lattices[0]! };
  // Slanted dates show their places only roughly, but a marker to each of them leaves no doubt.
  const isOneEach = lines.every((line) => isMarked(line) && markerXs(line).length === axis.ticks.length);
  if (axis.calendar && !shown && isOneEach && steps?.length === axis.ticks.length)
    return { kind: "marks", xs: snapped(steps, lines) };
  const isStepped =
    steps &&
    (axis.calendar || lines.every((line) => isMarked(line) && shareOnLattice(steps, markerXs(line), slack) > 0.8));
  if (!isStepped || (!shown && lines.some((line) => pitchOf(steps) > 4 && strayShare(line, steps) > 0.35)))
    return { kind: "free", xs: [] };
  return {
    kind: lines.every((line) => isMarked(withMarkersAt(line, steps))) ? "marks" : "steps",
    xs: steps,
    isScaled: true,
  };
}

/** Where the markers are, if many stand between numbers that were taken for names. */
function markedBetween({ between, ticks }: Axis, lines: Line[]): number[] | undefined {
  if (!between || !lines.every(isMarked)) return undefined;
  const labels = ticks.map(({ pixel }) => pixel);
  const xs = runsBy(lines.flatMap(markerXs), (x) => x, lines[0]!.markers.radius).map(median);
  const off = xs.filter((x) => Math.abs(labels[nearestIndex(labels, x)]! - x) > 0.25 * pitchOf(labels));
  return off.length >= Math.max(2, xs.length / 4) ? xs : undefined;
}

/** True when the markers or the corners of the lines stand on this lattice, and nothing happens in between. */
function isShownBy(lattice: number[], lines: Line[], slack: number): boolean {
  const marked = lines.filter(isMarked);
  const plain = lines.filter((line) => !isMarked(line));
  const isStraight = (some: Line[], most: number): boolean =>
    !(mean(some.map((line) => strayShare(line, lattice))) > most);
  const ends = lines.flatMap(({ path }) => [startOf(path), endOf(path)]);
  const isSparse = pitchOf(lattice) > 6 * slack && shareOnLattice(lattice, ends, 3 * slack) >= 0.6;
  const share = shareOnLattice(lattice, marked.flatMap(markerXs), slack);
  if (share >= 0.8) return isStraight(plain, 0.25);
  if (!isSparse) return false;
  if (share > 0.55) return isStraight(lines, 0.3);
  const corners = lines.flatMap(cornerXs);
  return (
    corners.length >= ends.length + 2 && shareOnLattice(lattice, corners, 2 * slack) >= 0.75 && isStraight(lines, 0.12)
  );
}

/** Moves labels to the markers or corners above them: a slanted or wrapped label shows its place only roughly. */
function snapped(labels: number[], lines: Line[]): number[] {
  const pitch = pitchOf(labels);
  const marked = lines.filter(isMarked);
  const places = marked.length > 0 ? marked.flatMap(markerXs) : lines.flatMap(cornerXs);
  const rough = shiftOnto(
    labels,
    places.toSorted((a, b) => a - b),
    pitch,
  );
  const shifts = labels.map((x) =>
    median(places.map((place) => place - x).filter((shift) => Math.abs(shift - rough) < 0.48 * pitch)),
  );
  const known = shifts.filter((shift) => !Number.isNaN(shift));
  if (marked.some((line) => median(gapsOf(markerXs(line))) < 0.7 * pitch) || known.length < 0.6 * labels.length)
    return labels;
  const moved = evenedOut(labels.map((x, index) => x + (Number.isNaN(shifts[index]) ? median(known) : shifts[index]!)));
  const stray = (xs: number[]): number => mean(lines.map((line) => strayShare(line, xs)));
  const isBorneOut = moved && (marked.length > 0 || stray(moved) < Math.min(0.1, stray(labels) - 0.05));
  return isBorneOut ? moved : (evenedOut(labels) ?? labels);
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

/** The stations at which a line has points: all of them, unless its markers are plainly sparser. */
export function stationsOf(line: Line, { xs, isScaled }: Rows): number[] {
  const all = xs.map((_, index) => index);
  // Markers that run together make a stroke as wide as a step, whose swellings are only some of them.
  const isString = line.strokeWidth > Math.max(0.6 * pitchOf(xs), line.markers.radius);
  // Small markers are easily lost among dashes, and those that are left then often stand a single step apart.
  const gaps = gapsOf(markerXs(line));
  const areSomeLost =
    line.markers.radius < 2 * line.strokeWidth &&
    gaps.filter((gap) => gap < 1.3 * pitchOf(xs)).length > 0.2 * gaps.length;
  if (
    !isScaled ||
    isString ||
    areSomeLost ||
    !isMarked(line) ||
    median(gaps) < 1.6 * pitchOf(xs) ||
    strayShare(line, markerXs(line)) > 0.15
  )
    return all;
  return [...new Set(freePoints(line).map(([x]) => nearestIndex(xs, x)))];
}
