import { mean, type Position } from "@unchart/table";

/** Points from left to right, joined by straight steps. */
export type Path = Position[];

export function startOf(path: Path): number {
  return path[0]![0];
}

export function endOf(path: Path): number {
  return path.at(-1)![0];
}

/** Beyond its ends a path stays level. */
export function heightAt(path: Path, x: number): number {
  let [low, high] = [0, path.length - 1];
  if (x <= startOf(path)) return path[low]![1];
  if (x >= endOf(path)) return path[high]![1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (path[middle]![0] <= x) low = middle;
    else high = middle;
  }
  const [[fromX, fromY], [toX, toY]] = [path[low]!, path[high]!];
  return fromY + ((toY - fromY) * (x - fromX)) / (toX - fromX);
}

function distanceToStep([x, y]: Position, [fromX, fromY]: Position, [toX, toY]: Position): number {
  const [dx, dy] = [toX - fromX, toY - fromY];
  const along = Math.max(0, Math.min(1, ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy || 1)));
  return Math.sqrt((x - fromX - along * dx) ** 2 + (y - fromY - along * dy) ** 2);
}

/** Exact up to `reach`; a path further off may be reported as further still. */
export function distanceToPath(path: Path, place: Position, reach: number): number {
  let [low, high] = [0, path.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (path[middle]![0] < place[0] - reach) low = middle;
    else high = middle;
  }
  let least = Infinity;
  for (let index = low; index < path.length && path[index]![0] <= place[0] + reach; index++) {
    least = Math.min(least, distanceToStep(place, path[index]!, path[index + 1] ?? path[index]!));
  }
  return least;
}

/** The fewest of the path's points that keep it within `tolerance` (Douglas and Peucker). */
export function simplify(path: Path, tolerance: number): Path {
  const kept = new Set([0, path.length - 1]);
  const waiting: [number, number][] = [[0, path.length - 1]];
  for (const [first, last] of waiting) {
    let [furthest, most] = [first, tolerance];
    for (let index = first + 1; index < last; index++) {
      const away = distanceToStep(path[index]!, path[first]!, path[last]!);
      if (away > most) [furthest, most] = [index, away];
    }
    if (furthest === first) continue;
    kept.add(furthest);
    waiting.push([first, furthest], [furthest, last]);
  }
  return path.filter((_, index) => kept.has(index));
}

/** The centre of some points, and their sums of squares about it. */
export function spreadOf(points: Position[]): { centre: Position; xx: number; xy: number; yy: number } {
  const centre: Position = [mean(points.map(([x]) => x)), mean(points.map(([, y]) => y))];
  const spread = { centre, xx: 0, xy: 0, yy: 0 };
  for (const [x, y] of points) {
    spread.xx += (x - centre[0]) ** 2;
    spread.xy += (x - centre[0]) * (y - centre[1]);
    spread.yy += (y - centre[1]) ** 2;
  }
  return spread;
}
