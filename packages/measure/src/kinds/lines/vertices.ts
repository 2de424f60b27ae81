import { type DoubtCode, heightOf, mean, median, type Position, quantile } from "@unchart/table";
import type { Drawing } from "./drawing.ts";
import { LONGEST_GAP } from "./graph.ts";
import { pitchOf } from "./lattice.ts";
import { centreMarker, type MarkerFit, weighDisc } from "./markers.ts";
import { distanceToPath, endOf, heightAt, spreadOf, startOf } from "./path.ts";
import { isBare, type Section, stretchesOf } from "./sections.ts";
import type { Line } from "./series.ts";
import { strokeOf } from "./trace.ts";

/** One piece of evidence on a line's height at some x. */
interface Sighting {
  y: number;
  variance: number;
  /** How the height would change if the point stood a pixel further right. */
  slope: number;
}

interface Place {
  x: number;
  arms: Sighting[];
  marker?: MarkerFit;
}

export interface Vertex {
  /** The index of the x that was asked for. */
  index: number;
  at: Position;
  /** The standard deviation of the height, in pixels. */
  deviation: number;
  doubt?: DoubtCode;
}

/** How far, in pixels, a point may stand beside the x at which the axis puts it. */
const X_DEVIATION = 0.4;
/** The largest deviation that is vouched for, as a share of the plot's height. */
const SURE = 0.004;

/** A line's height at each x that it reaches, from the stroke on either side and from the marker. */
export function verticesAt(drawing: Drawing, line: Line, xs: number[]): Vertex[] {
  const bare = line.sections.filter((section) => isBare(section, line.strokeWidth));
  const full = 0.6 * median(bare.map(({ peak }) => peak));
  const samples = bare.filter(({ peak }) => peak >= full);
  const isDrawn = drawnTest(drawing, line);
  const places = xs.flatMap((x, index) => {
    const [before, after] = [xs[index - 1] ?? -Infinity, xs[index + 1] ?? Infinity];
    const pitch = Math.min(x - before, after - x);
    if (!isDrawn(x, pitch)) return [];
    const arms = [before, after].flatMap((neighbour) => armOf(drawing, line, samples, x, neighbour) ?? []);
    if (line.strokeWidth > 0.4 * pitch) arms.push(...middleOfString(line, x, pitch));
    const guess = combine([...arms, { y: heightAt(line.path, x), variance: 9, slope: 0 }]).y;
    return [{ index, x, arms, marker: markerNear(drawing, line, [x, guess], pitch) }];
  });
  const usual = median(places.flatMap(({ marker }) => marker?.filled ?? []));
  const offset = markerOffset(places, line.markers.radius);
  const shiftAt = commonShift(places);
  const isMarkerDue = Boolean(line.key?.style.marker) && xs.length > 1 && pitchOf(xs) > 3 * drawing.textHeight;
  return places.map(({ index, x, arms, marker }) => {
    const sightings = arms.map((arm) => ({ ...arm, y: arm.y + arm.slope * shiftAt(x) }));
    if (marker && marker.filled > 0.6 * usual) {
      const oddness = Math.max(0, Math.abs(marker.filled / usual - 1) - 0.05) * 3 * line.markers.radius;
      sightings.push({ y: marker.centre[1] + offset, variance: 0.1 + oddness ** 2, slope: 0 });
    }
    const vertex = { index, ...settle(drawing, line, x, sightings) };
    return isMarkerDue && !marker ? { doubt: "mark-unclear", ...vertex } : vertex;
  });
}

function settle(drawing: Drawing, line: Line, x: number, sightings: Sighting[]): Omit<Vertex, "index"> {
  const steepest = Math.max(0, ...sightings.map(({ slope }) => Math.abs(slope)));
  const traced = {
    y: heightAt(line.path, x),
    variance: (line.strokeWidth / 2 + 1) ** 2 * (1 + steepest ** 2 / 4),
    slope: 0,
  };
  const firm = sightings.some(({ variance }) => variance < traced.variance);
  const { y, deviation } = combine(firm ? sightings : [...sightings, traced]);
  const isSeen = line.sections.some(({ state, at }) => state === "inked" && Math.abs(at[0] - x) <= 1.5);
  const isLoose = !firm || distanceToPath(line.path, [x, y], line.bulk + 2) > line.bulk + 2;
  const isUnsure = deviation > Math.max(1.2, SURE * heightOf(drawing.area)) || (isLoose && !isSeen);
  if (!isUnsure) return { at: [x, y], deviation };
  return { at: [x, y], deviation, doubt: isSeen ? "mark-unclear" : "mark-hidden" };
}

/** Tests whether an x lies on the line, as opposed to beyond its ends or in a gap that is no part of its dashes. */
function drawnTest({ textHeight }: Drawing, line: Line): (x: number, pitch: number) => boolean {
  const blanks = stretchesOf(line.sections, ({ state }) => state !== "inked").filter(
    (stretch) => stretch.filter(({ state }) => state === "blank").length > 0.5 * stretch.length,
  );
  const lengths = blanks.map(({ length }) => length).filter((length) => length < LONGEST_GAP * textHeight);
  const dashGap = lengths.length >= 6 ? quantile(lengths, 0.8) : 0;
  const gaps = blanks
    .filter(({ length }) => length > 2 * dashGap + 0.8 * textHeight)
    .map((stretch) => [stretch[0]!.on[0], stretch.at(-1)!.on[0]] as const);
  // A route runs on to the far edge of the last marker.
  const overhang = Math.max(0, Math.max(line.markers.radius, line.bulk / 2) - 1.5);
  gaps.push([-Infinity, startOf(line.path) + overhang], [endOf(line.path) - overhang, Infinity]);
  return (x, pitch) => {
    const slack = Math.min(
      0.6 * pitch,
      Math.max(dashGap + 2, overhang + 3, 0.5 * textHeight, 0.12 * Math.min(pitch, 10 * textHeight)),
    );
    return !gaps.some(([from, to]) => x > from + slack && x < to - slack);
  };
}

/** Where the stroke that comes from the neighbouring point is heading. */
function armOf(
  { textHeight, noisy }: Drawing,
  line: Line,
  samples: Section[],
  x: number,
  neighbour: number,
): Sighting | undefined {
  const side = Math.sign(neighbour - x);
  const margin = 0.5 * line.strokeWidth;
  const between = samples.filter(({ at, across }) => {
    const clearance = Math.max(2 * X_DEVIATION, margin * Math.abs(across[1]));
    return side * (at[0] - x) > clearance && side * (neighbour - at[0]) > clearance;
  });
  if (side < 0) between.reverse();
  // A straight arm is used whole; a curved one only near the point.
  for (const count of [Math.min(between.length, 30 * textHeight), 3 * textHeight, textHeight]) {
    const fit = fitStraight(between.slice(0, Math.ceil(count)), x);
    if (!fit) return undefined;
    if (fit.scatter < (noisy ? 0.3 : 0.2) || count === textHeight) {
      const reach = Math.abs(between[0]!.at[0] - x);
      const bend = (0.02 * Math.max(0, reach - line.markers.radius)) ** 2;
      return { ...fit, variance: fit.variance + bend };
    }
  }
  return undefined;
}

/** Markers that run together make one thick stroke, with no arms to speak of. */
function middleOfString({ sections, strokeWidth }: Line, x: number, pitch: number): Sighting[] {
  const near = sections.filter(({ state, at }) => state === "inked" && Math.abs(at[0] - x) <= pitch / 2);
  if (near.length < 3) return [];
  const heights = near.map(({ at }) => at[1]);
  const slope = (heights.at(-1)! - heights[0]!) / pitch;
  const y = mean(heights) + slope * (x - mean(near.map(({ at }) => at[0])));
  const crowding = mean(near.map(({ crowded }) => Number(crowded)));
  return [
    {
      y,
      slope,
      variance: (strokeWidth * (0.07 + 0.2 * crowding)) ** 2 + (Math.max(...heights) - Math.min(...heights)) ** 2 / 30,
    },
  ];
}

/** The straight line that passes nearest to the sections, the furthest of them left out. */
function fitStraight(sections: Section[], x: number, rounds = 2): (Sighting & { scatter: number }) | undefined {
  if (sections.length < 3) return undefined;
  const { centre, xx, xy, yy } = spreadOf(sections.map(({ at }) => at));
  const [meanX, meanY] = centre;
  const angle = Math.atan2(2 * xy, xx - yy) / 2;
  const [cos, sin] = [Math.max(0.01, Math.cos(angle)), Math.sin(angle)];
  const misses = sections.map(({ at }) => Math.abs((at[1] - meanY) * cos - (at[0] - meanX) * sin));
  const limit = Math.max(0.3, 3 * median(misses));
  const kept = sections.filter((_, index) => misses[index]! <= limit);
  if (rounds > 0 && kept.length < sections.length && kept.length >= 3) return fitStraight(kept, x, rounds - 1);
  const scatter = Math.sqrt(mean(misses.map((miss) => miss * miss)));
  const noise = scatter ** 2 + 0.02 + 0.3 / sections.length;
  const crowding = mean(sections.map(({ crowded, width }) => (crowded ? (width / 3 + 0.3) ** 2 : 0)));
  const spread = 2 * noise * (1 / sections.length + ((x - meanX) / cos) ** 2 / (xx + yy));
  return {
    y: meanY + ((x - meanX) * sin) / cos,
    slope: sin / cos,
    variance: (spread + crowding + 0.01) / cos ** 2,
    scatter,
  };
}

function markerNear(drawing: Drawing, line: Line, [x, y]: Position, pitch: number): MarkerFit | undefined {
  const { radius } = line.markers;
  if (radius === 0) return undefined;
  const stroke = strokeOf(drawing, line.pen);
  const reach = Math.ceil(radius);
  const shifts = [-1, -0.5, 0, 0.5, 1].map((part) => part * reach);
  const merit = shifts.map(
    (shift) => weighDisc(stroke, [x, y + shift], radius).filled - (0.05 * Math.abs(shift)) / reach,
  );
  const fit = centreMarker(stroke, [x, y + shifts[merit.indexOf(Math.max(...merit))]!], radius);
  const bareFill = (2 * line.strokeWidth) / (Math.PI * radius);
  const isMarker = fit.filled > Math.min(0.6, 1.15 * bareFill);
  return isMarker && Math.abs(fit.centre[0] - x) < Math.min(0.4 * pitch, radius + 1) ? fit : undefined;
}

/** How far the points stand to the right of where the axis puts them, from their corners and markers. */
function commonShift(places: Place[]): (x: number) => number {
  const clues = places.flatMap(({ x, arms: [left, right], marker }) => {
    if (marker) return [{ x, shift: marker.centre[0] - x }];
    if (!left || !right || (left.variance + right.variance) / (left.slope - right.slope) ** 2 > 0.15) return [];
    return [{ x, shift: (right.y - left.y) / (left.slope - right.slope) }];
  });
  if (clues.length < 3) return () => 0;
  const halves = clues.length < 10 ? [clues] : [clues.slice(0, clues.length >> 1), clues.slice(clues.length >> 1)];
  const trend = halves.map(
    (half): Position => [median(half.map(({ x }) => x)), median(half.map(({ shift }) => shift))],
  );
  return (x) => heightAt(trend, x);
}

/** A triangle's centre of ink is not the point it marks; the stroke shows by how much. */
function markerOffset(places: Place[], radius: number): number {
  const offsets = places.flatMap(({ arms, marker }) => {
    const fromArms = arms.length > 0 ? combine(arms) : undefined;
    return marker && fromArms && fromArms.deviation < 0.7 ? [fromArms.y - marker.centre[1]] : [];
  });
  return offsets.length >= 3 ? Math.max(-radius / 2, Math.min(radius / 2, median(offsets))) : 0;
}

/** Least squares for the height and a small shift in x, with the deviation widened where sightings disagree. */
function combine(sightings: Sighting[]): { y: number; deviation: number } {
  let [weights, slopes, squares, heights, products] = [0, 0, 1 / X_DEVIATION ** 2, 0, 0];
  for (const { y, variance, slope } of sightings) {
    weights += 1 / variance;
    slopes += slope / variance;
    squares += slope ** 2 / variance;
    heights += y / variance;
    products += (slope * y) / variance;
  }
  const determinant = weights * squares - slopes ** 2;
  const y = (heights * squares - products * slopes) / determinant;
  const shift = (products * weights - heights * slopes) / determinant;
  const misfit = sightings.reduce((total, one) => total + (one.y - y - one.slope * shift) ** 2 / one.variance, 0);
  const widening = Math.max(1, misfit / Math.max(1, sightings.length - 1));
  return { y, deviation: Math.sqrt((widening * squares) / determinant) };
}
