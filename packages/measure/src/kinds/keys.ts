import { heightOf, widthOf } from "@unchart/table";
import { assign } from "../assign.ts";
import { distance } from "../pixels/colour.ts";
import { type Look, lookDistance, swatchLook, usualLook } from "../pixels/look.ts";
import type { Scene } from "../scene.ts";

/** A legend entry as a sample of a fill. */
export interface Key {
  name: string;
  look: Look;
}

/** Looks further apart than this are never one series. */
export const OTHER_SERIES = 110;
export const SAME_SERIES = 24;

export function keysOf({ legend, raster, background }: Scene): Key[] {
  const keys = legend.map(({ name, swatch, shape }) => ({ name, shape, swatch, look: swatchLook(raster, swatch) }));
  const patch = keys.find(({ shape }) => shape !== "line");
  // A swatch as tall as the patches, and filled throughout, is one of them.
  return keys.filter(
    ({ shape, swatch, look }) =>
      shape !== "line" ||
      (patch?.shape === "patch" &&
        Math.abs(heightOf(swatch) - heightOf(patch.swatch)) < 2 &&
        look.grain === 0 &&
        lookDistance(look, swatchLook(raster, { ...swatch, right: swatch.left + widthOf(swatch) / 3 })) < SAME_SERIES &&
        distance(look.colour, background) > OTHER_SERIES),
  );
}

/** The key of each look. Where looks are alike, the legend's order or its reverse decides. */
export function matchKeys(looks: readonly Look[], keys: readonly Key[], inOrder: boolean): (Key | undefined)[] {
  const isComplete = inOrder && looks.length === keys.length;
  const costs = looks.map((look, place) =>
    keys.map((key, index) => {
      const misorder = place === index ? 0 : place === keys.length - 1 - index ? 5 : 15;
      return lookDistance(look, key.look) + (isComplete ? misorder : 0);
    }),
  );
  return assign(costs, isComplete ? 1000 : OTHER_SERIES).map((index) => keys[index]);
}

/** Sorts things by their look, the weightiest first, so that each heap is named by a large and clean sample. */
export function heapByLook<T extends { look: Look }>(
  things: readonly T[],
  weightOf: (thing: T) => number,
  tolerance = SAME_SERIES,
): { look: Look; members: T[] }[] {
  const heaps: T[][] = [];
  for (const thing of things.toSorted((a, b) => weightOf(b) - weightOf(a))) {
    const distances = heaps.map((heap) => lookDistance(heap[0]!.look, thing.look));
    const least = Math.min(...distances);
    if (least < tolerance + thing.look.grain / 3) heaps[distances.indexOf(least)]!.push(thing);
    else heaps.push([thing]);
  }
  return heaps.map((members) => ({ look: usualLook(members.map(({ look }) => look)), members }));
}

export function nearestLook(looks: readonly Look[], look: Look): number {
  const distances = looks.map((other) => lookDistance(other, look));
  return distances.indexOf(Math.min(...distances));
}
