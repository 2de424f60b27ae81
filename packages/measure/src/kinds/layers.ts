import { mean } from "@unchart/table";
import { type Look, lookDistance, usualLook } from "../pixels/look.ts";
import type { Piece } from "../pixels/profile.ts";
import { heapByLook, type Key, matchKeys, nearestLook, SAME_SERIES } from "./keys.ts";

/** One series of a stack. */
export interface Layer {
  name?: string;
  look: Look;
}

/** Where most stacks have one fill for each key, their places tell the series apart even if their looks do not. */
export function layersByPlace(stacks: readonly (readonly Piece[])[], keys: readonly Key[]): Layer[] | undefined {
  const full = stacks.filter(({ length }) => length === keys.length);
  if (keys.length < 2 || full.length < stacks.length / 2) return undefined;
  const looks = keys.map((_, place) => usualLook(full.map((stack) => lookOfPiece(stack[place]!))));
  const isSteady = full.every((stack) =>
    stack.every((body, place) => lookDistance(lookOfPiece(body), looks[place]!) < 2 * SAME_SERIES),
  );
  return isSteady
    ? matchKeys(looks, plain(keys), true).map((key, place) => ({ name: key?.name, look: looks[place]! }))
    : undefined;
}

/** Pieces know a pattern only by its average colour. */
const plain = (keys: readonly Key[]): Key[] => keys.map((key) => ({ ...key, look: { ...key.look, grain: 0 } }));

export const lookOfPiece = ({ colour }: Piece): Look => ({ colour, grain: 0 });

/** The series that these stacks are made of, from the baseline outwards. Each stack lists its fills in that order. */
export function layersOf(stacks: readonly (readonly Piece[])[], keys: readonly Key[]): Layer[] {
  const bodies = stacks.flat().map((body) => ({ look: lookOfPiece(body), size: body.to - body.from }));
  const sizeOf = (members: typeof bodies): number => members.reduce((total, { size }) => total + size, 0);
  const heaps = heapByLook(bodies, ({ size }) => size).filter(
    ({ members }) => keys.length > 0 || (sizeOf(members) > sizeOf(bodies) / 100 && members.length > stacks.length / 16),
  );
  const looks = heaps.map(({ look }) => look);
  const matched = matchKeys(looks, plain(keys), false);
  const layers: Layer[] = keys.map(({ name, look }) => ({
    name,
    look: looks[matched.findIndex((key) => key?.name === name)] ?? look,
  }));
  heaps.forEach(({ look, members }, index) => {
    const isStranger =
      layers.every((layer) => lookDistance(layer.look, look) > 45) && sizeOf(members) > sizeOf(bodies) / 12;
    if (keys.length === 0 || (!matched[index] && isStranger)) layers.push({ look });
  });
  return inStackOrder(layers, stacks);
}

/** Keeps the legend's order, or its reverse, unless the stacks say otherwise. */
function inStackOrder(layers: readonly Layer[], stacks: readonly (readonly Piece[])[]): Layer[] {
  const looks = layers.map(({ look }) => look);
  const lead = layers.map(() => layers.map(() => 0));
  for (const stack of stacks) {
    const order = stack.map((body) => nearestLook(looks, lookOfPiece(body)));
    order.forEach((lower, place) => {
      for (const upper of order.slice(place + 1)) {
        lead[lower]![upper]!++;
        lead[upper]![lower]!--;
      }
    });
  }
  const isForward = mean(lead.flatMap((row, lower) => [0, ...row.slice(lower + 1)])) >= 0;
  const waiting = layers.map((_, index) => (isForward ? index : layers.length - 1 - index));
  return layers.map(() => {
    const blocks = waiting.map((index) => waiting.filter((other) => lead[other]![index]! > 0).length);
    return layers[waiting.splice(blocks.indexOf(Math.min(...blocks)), 1)[0]!]!;
  });
}

/** The heaviest way to give pieces to layers in rising order. Gives each layer's piece, if it has one. */
export function fillLayers(
  pieces: readonly Piece[],
  layers: readonly Layer[],
  tolerance: number,
): (Piece | undefined)[] {
  let paths = layers.map(() => ({ weight: 0, taken: [] as { layer: number; piece: Piece }[] }));
  for (const piece of pieces) {
    let best = paths[0]!;
    paths = paths.map((path, layer) => {
      if (path.weight > best.weight) best = path;
      const weight =
        best.weight + (piece.to - piece.from) * (1 - lookDistance(lookOfPiece(piece), layers[layer]!.look) / tolerance);
      return weight > path.weight ? { weight, taken: [...best.taken, { layer, piece }] } : path;
    });
  }
  const { taken } = paths.reduce((best, path) => (path.weight > best.weight ? path : best));
  return layers.map((_, layer) => {
    const own = taken.filter((each) => each.layer === layer).map(({ piece }) => piece);
    const widest = own.toSorted((a, b) => b.to - b.from - (a.to - a.from))[0];
    return widest && { from: own[0]!.from, to: own.at(-1)!.to, colour: widest.colour };
  });
}
