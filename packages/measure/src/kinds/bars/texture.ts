import { listOf, mean, median, quantile, sum } from "@unchart/table";
import { colourOn } from "../ground.ts";
import { type Bar, coreOf } from "./bar.ts";

/** One level of a bar: its shade, and how much that changes across it, along it and on the two diagonals. */
export interface Weave {
  traits: number[];
  /** How dark the level is from side to side, from 0 to 1. */
  darkness: number;
}

/** A fill, as the mean and the deviation of each trait of its levels. */
export type Texture = { mean: number; deviation: number }[];

const MOST_COLUMNS = 24;
const LEAST_DEVIATION = 8;
/** In deviations: a label or a grid line on a fill counts no further off than this. */
const FURTHEST = 3;

export function weavesOf(bar: Bar): Weave[] {
  const { left, right } = coreOf(bar);
  const count = Math.max(3, Math.min(MOST_COLUMNS, Math.floor(right - left)));
  const rows = listOf(Math.ceil(bar.height) + 1, (level) =>
    listOf(count, (step) => mean(colourOn(bar.ground, left + step + 0.5, level))),
  );
  return rows.slice(1).map((next, level) => {
    const row = rows[level]!;
    const change = (other: number[], shift: number): number =>
      mean(row.slice(1, -1).map((shade, step) => Math.abs(shade - other[step + 1 + shift]!)));
    return {
      traits: [mean(row), change(row, 1), change(next, 0), change(next, 1) - change(next, -1)],
      darkness: 1 - quantile(row, 0.85) / 255,
    };
  });
}

/** Running totals, so that any stretch is summed at once. */
function totalsOf(values: readonly number[]): (from: number, to: number) => number {
  const totals = [0];
  for (const value of values) totals.push(totals.at(-1)! + value);
  return (from, to) => totals[to]! - totals[from]!;
}

/** Gives the texture of any stretch of these levels. */
export function texturesOf(weaves: readonly Weave[]): (from: number, to: number) => Texture {
  const moments = weaves[0]!.traits.map((_, trait) =>
    [1, 2].map((power) => totalsOf(weaves.map(({ traits }) => traits[trait]! ** power))),
  );
  return (from, to) =>
    moments.map(([first, second]) => {
      const middle = first!(from, to) / (to - from);
      const variance = second!(from, to) / (to - from) - middle ** 2;
      return { mean: middle, deviation: Math.sqrt(variance + LEAST_DEVIATION ** 2) };
    });
}

export function usualTexture(textures: readonly Texture[]): Texture {
  return textures[0]!.map((_, trait) => ({
    mean: median(textures.map((texture) => texture[trait]!.mean)),
    deviation: median(textures.map((texture) => texture[trait]!.deviation)),
  }));
}

const vaguenessOf = (texture: Texture): number =>
  sum(texture.map(({ deviation }) => Math.log(deviation / LEAST_DEVIATION)));

/** How unlikely a level is, on average, in the stretch that has this texture. */
export function unevennessOf(texture: Texture): number {
  return vaguenessOf(texture) + sum(texture.map(({ deviation }) => 1 - (LEAST_DEVIATION / deviation) ** 2)) / 2;
}

/** Gives how unlikely any stretch of these levels is in a fill of this texture. */
export function misfitsOf(weaves: readonly Weave[], texture: Texture): (from: number, to: number) => number {
  const vagueness = vaguenessOf(texture);
  const misfitOf = ({ traits }: Weave): number =>
    vagueness +
    sum(texture.map((own, trait) => Math.min(FURTHEST, Math.abs(traits[trait]! - own.mean) / own.deviation) ** 2)) / 2;
  return totalsOf(weaves.map(misfitOf));
}
