import { distanceBetween, type Position } from "@unchart/table";

/** Where a closed outline crosses the upright line at x, from top to bottom. */
export function crossingsAt(outline: readonly Position[], x: number): number[] {
  const ys: number[] = [];
  for (let index = 0; index < outline.length; index++) {
    const [from, to] = [outline.at(index - 1)!, outline[index]!];
    if (from[0] <= x !== to[0] <= x) ys.push(from[1] + ((to[1] - from[1]) * (x - from[0])) / (to[0] - from[0]));
  }
  return ys.sort((a, b) => a - b);
}

export function distanceToLine(path: readonly Position[], point: Position): number {
  let least = Infinity;
  for (let index = 1; index < path.length; index++) {
    const [[fromX, fromY], [toX, toY]] = [path[index - 1]!, path[index]!];
    if (Math.min(fromX, toX) > point[0] + least || Math.max(fromX, toX) < point[0] - least) continue;
    const [dx, dy] = [toX - fromX, toY - fromY];
    const share = Math.min(
      1,
      Math.max(0, ((point[0] - fromX) * dx + (point[1] - fromY) * dy) / (dx * dx + dy * dy || 1)),
    );
    least = Math.min(least, distanceBetween(point, [fromX + share * dx, fromY + share * dy]));
  }
  return least;
}
