import { mean, sum } from "@unchart/table";
import {
  type Grid,
  type Label,
  type Matching,
  matchCheapest,
  matchedCount,
  type Pairing,
  tidy,
  UNMATCHED,
} from "../grid.ts";
import { columnMatcher } from "./columns.ts";
import { matchEqual, spacingOf } from "./labels.ts";

/** As a share of the data's extent: how far apart two readings of one scattered point may lie. */
const REACH = 0.05;
const NEIGHBOURS = 24;

/** A point in units of the data's extent. */
interface Spot {
  row: number;
  x: number;
  y: number;
}

export function isNumeric(labels: readonly Label[]): boolean {
  return labels.every(({ value }) => value !== undefined);
}

function isIrregular(labels: readonly Label[]): boolean {
  const spacing = spacingOf(labels);
  const steps = labels.slice(1).map(({ value }, index) => Math.abs(value! - labels[index]!.value!));
  return steps.filter((step) => Math.abs(step - spacing) > spacing / 2).length > steps.length / 4;
}

/** Whether x values are readings in their own right, which two tables will not spell alike. */
export function hasFreeX({ rows: reference }: Grid, { rows }: Grid): boolean {
  const fewer = Math.min(reference.length, rows.length);
  if (fewer < 4 || !isNumeric(reference) || !isNumeric(rows)) return false;
  return matchedCount(matchEqual(reference, rows)) < fewer * 0.7 && (isIrregular(reference) || isIrregular(rows));
}

function extentOf(values: readonly number[]): number {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return high - low || 1;
}

function spotsOf({ rows, values }: Grid, xUnit: number, yUnit: number): Spot[][] {
  return values.map((series) =>
    series
      .flatMap((value, row) => (Number.isNaN(value) ? [] : [{ row, x: rows[row]!.value! / xUnit, y: value / yUnit }]))
      .sort((a, b) => a.x - b.x),
  );
}

/** The index of the first spot at or past x. */
function placeOf(spots: readonly Spot[], x: number): number {
  let [low, high] = [0, spots.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spots[middle]!.x < x) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A curve turns back seldom; a cloud does so at nearly every point. */
function isCurve(spots: readonly Spot[]): boolean {
  const bends = spots.slice(2).map(({ y }, index) => Math.abs(y - 2 * spots[index + 1]!.y + spots[index]!.y));
  return spots.length >= 3 && sum(bends) / bends.length < 0.15;
}

/** The height at x of the line through the spots; NaN beyond its ends. */
function heightAt(spots: readonly Spot[], x: number): number {
  const place = placeOf(spots, x);
  const [before, after] = [spots[place - 1], spots[place]];
  if (before && after) return before.y + ((after.y - before.y) * (x - before.x)) / (after.x - before.x);
  const end = before ?? after;
  return end && Math.abs(end.x - x) < REACH / 5 ? end.y : Number.NaN;
}

function pairSpots(reference: readonly Spot[], spots: readonly Spot[]): Matching {
  const pairs = reference.flatMap(({ x, y }, from) => {
    const first = Math.max(0, placeOf(spots, x) - NEIGHBOURS);
    return spots
      .slice(first, first + 2 * NEIGHBOURS)
      .map((spot, offset): Pairing => ({ from, to: first + offset, cost: Math.hypot(spot.x - x, spot.y - y) }))
      .filter(({ cost }) => cost <= REACH);
  });
  return matchCheapest(new Array(reference.length).fill(UNMATCHED), pairs);
}

interface Restated {
  /** What the spots say at each spot of the reference. */
  heights: number[];
  /** The spot that stands there, where one does. */
  partners: (Spot | undefined)[];
  /** The spots that the reference has nothing for. */
  extra: Spot[];
}

function readAt(reference: readonly Spot[], spots: readonly Spot[], curves: boolean): Restated {
  if (curves) {
    const extra = spots.filter(({ x }) => Number.isNaN(heightAt(reference, x)));
    const spotAt = ({ x }: Spot): Spot | undefined => {
      const spot = spots[placeOf(spots, x - REACH / 5)];
      return spot && spot.x <= x + REACH / 5 ? spot : undefined;
    };
    return { heights: reference.map(({ x }) => heightAt(spots, x)), partners: reference.map(spotAt), extra };
  }
  const pairs = pairSpots(reference, spots);
  const used = new Set(pairs);
  const partners = pairs.map((to) => spots[to]);
  const extra = spots.filter((_, at) => !used.has(at));
  return { heights: partners.map((spot) => spot?.y ?? Number.NaN), partners, extra };
}

/** Restates `other` at the reference's own x values, followed by rows for the points that only it has. */
export function alignByPosition(
  reference: Grid,
  other: Grid,
  factor: number,
  curves?: boolean,
): { grid: Grid; rows: Matching; columns: Matching } {
  const xUnit = extentOf(reference.rows.map(({ value }) => value!));
  const yUnit = extentOf(reference.values.flat());
  const [fixed, moving] = [spotsOf(reference, xUnit, yUnit), spotsOf(other, xUnit, yUnit / factor)];
  const areCurves = curves ?? fixed.every(isCurve);
  const readings = moving.map((spots) => fixed.map((anchors) => readAt(anchors, spots, areCurves)));
  const columns = columnMatcher(
    reference,
    other,
  )((from, to) => {
    const gaps = readings[from]![to]!.heights.map((y, at) => Math.abs(y - fixed[to]![at]!.y));
    const found = gaps.filter((gap) => !Number.isNaN(gap));
    return found.length === 0 ? 1 : mean(found) + (0.1 * (gaps.length - found.length)) / gaps.length;
  });
  const extras = moving.map((spots, from) => readings[from]![columns[from]!]?.extra ?? spots);
  const extraRows = [...new Set(extras.flat().map(({ row }) => row))].sort((a, b) => a - b);
  const values = moving.map((_, from) => {
    const atReference: number[] = new Array(reference.rows.length).fill(Number.NaN);
    readings[from]![columns[from]!]?.heights.forEach((y, at) => {
      atReference[fixed[columns[from]!]![at]!.row] = tidy((y * yUnit) / factor);
    });
    const own = new Set(extras[from]!.map(({ row }) => row));
    return [...atReference, ...extraRows.map((row) => (own.has(row) ? other.values[from]![row]! : Number.NaN))];
  });
  const errorBars = other.errorBars?.map((own, from) => {
    const atReference: typeof own = new Array(reference.rows.length).fill(undefined);
    readings[from]![columns[from]!]?.partners.forEach((spot, at) => {
      atReference[fixed[columns[from]!]![at]!.row] = spot && own[spot.row];
    });
    return [...atReference, ...extraRows.map((row) => own[row])];
  });
  const rows = [...reference.rows, ...extraRows.map((row) => other.rows[row]!)];
  const matching = rows.map((_, row) => (row < reference.rows.length ? row : UNMATCHED));
  return { grid: { ...other, rows, values, errorBars }, rows: matching, columns };
}
