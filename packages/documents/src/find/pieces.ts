import type { Box } from "@unchart/table";
import { Sets } from "./groups.ts";
import type { Plane } from "./ink.ts";

/** Pixels that hang together. */
export interface Piece {
  box: Box;
  area: number;
  /** Pairs of pixel numbers: where each stretch of a row starts and ends. */
  runs: number[];
}

/** The connected parts of a mask's 1s, corners included, or of its 0s, corners left out. */
export function piecesOf({ width, height, values }: Plane, value: 0 | 1): Piece[] {
  const starts: number[] = [];
  const ends: number[] = [];
  const sets = new Sets();
  for (let y = 0, above = 0; y < height; y++) {
    const [firstInRow, rowEnd] = [starts.length, (y + 1) * width];
    for (let at = y * width; at < rowEnd; at++) {
      if (values[at] !== value) continue;
      const start = at;
      while (at < rowEnd && values[at] === value) at++;
      while (above < firstInRow && ends[above]! + width + value <= start) above++;
      for (let run = above; run < firstInRow && starts[run]! + width < at + value; run++) sets.join(run, starts.length);
      starts.push(start);
      ends.push(at);
    }
    above = firstInRow;
  }
  const pieces = new Map<number, Piece>();
  starts.forEach((start, run) => {
    const [root, length, x, y] = [sets.rootOf(run), ends[run]! - start, start % width, Math.floor(start / width)];
    if (root === run) pieces.set(root, { box: { left: x, top: y, right: x, bottom: y }, area: 0, runs: [] });
    const piece = pieces.get(root)!;
    piece.box.left = Math.min(piece.box.left, x);
    piece.box.right = Math.max(piece.box.right, x + length);
    piece.box.bottom = y + 1;
    piece.area += length;
    piece.runs.push(start, start + length);
  });
  return [...pieces.values()];
}

export function longestRunOf({ runs }: Piece): number {
  let longest = 0;
  for (let run = 0; run < runs.length; run += 2) longest = Math.max(longest, runs[run + 1]! - runs[run]!);
  return longest;
}

/** A pixel in the piece, near its middle row. */
export function pixelIn({ runs }: Piece): number {
  const run = 2 * Math.floor(runs.length / 4);
  return (runs[run]! + runs[run + 1]! - 1) >> 1;
}

export function maskOf({ width, height }: Plane, pieces: readonly Piece[]): Plane {
  const values = new Uint8Array(width * height);
  for (const { runs } of pieces) {
    for (let run = 0; run < runs.length; run += 2) values.fill(1, runs[run], runs[run + 1]);
  }
  return { width, height, values };
}
