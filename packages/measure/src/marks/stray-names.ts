import { type Colour, centreOf, heightOf, holds, listOf, parseNumber, type Word } from "@unchart/table";
import { assign } from "../assign.ts";
import { chroma, colourAt, coloursIn, distance, medianColour } from "../pixels/colour.ts";
import type { Track } from "../reading.ts";
import type { Scene } from "../scene.ts";

const WORST_MATCH = 50;

/** Names the fills that the legend did not: from a word with their colour beside it or in it, or one that lies on an area. */
export function withStrayNames(scene: Scene, tracks: readonly Track[]): Track[] {
  const unnamed = tracks.filter(({ name }) => !name);
  if (tracks.length < 2 || unnamed.length === 0) return [...tracks];
  const bodies = tracks.flatMap(({ marks }) => marks.flatMap(({ body }) => body ?? []));
  const words = scene.words.filter(({ text, angle, box }) => {
    const isValue = parseNumber(text) !== undefined && (holds(scene.plot, centreOf(box)) || !/^\d{4}$/.test(text));
    return angle === 0 && !isValue && !bodies.some((body) => holds(body, [box.left - heightOf(box), centreOf(box)[1]]));
  });
  const costs = unnamed.map((track) =>
    words.map((word) => Math.min(swatchMisfit(scene, word, track.colour), inkMisfit(scene, word, track))),
  );
  const chosen = assign(costs, WORST_MATCH);
  return tracks.map((track) => (track.name ? track : { ...track, name: words[chosen[unnamed.indexOf(track)]!]?.text }));
}

/** How unlike the colour the likest patch before a word is. A patch must have an edge on both sides. */
function swatchMisfit({ raster, textHeight }: Scene, { box }: Word, colour: Colour): number {
  const [, y] = centreOf(box);
  const start = box.left - 6 * textHeight;
  const row = listOf(6 * textHeight - 1, (step) =>
    medianColour([-1, 0, 1].map((dy) => colourAt(raster, start + step, y + dy))),
  );
  const isEdge = (pixel: Colour): boolean => distance(pixel, colour) > WORST_MATCH;
  const isClosed = (step: number): boolean =>
    [-1, 1].every((side) => listOf(textHeight, (dy) => colourAt(raster, start + step, y + side * dy)).some(isEdge));
  const misfits = row.map((pixel, step) => {
    const [from, to] = [row.slice(0, step).findLastIndex(isEdge), step + row.slice(step).findIndex(isEdge)];
    const isPatch = from >= 0 && to > step && to - from > textHeight / 3 && row.length - to < 1.5 * textHeight;
    return isPatch && isClosed(step) ? distance(pixel, colour) : Number.POSITIVE_INFINITY;
  });
  return Math.min(...misfits);
}

function inkMisfit({ raster }: Scene, { box }: Word, { colour, kind }: Track): number {
  const colours = coloursIn(raster, box);
  if (kind === "area" && distance(medianColour(colours), colour) < WORST_MATCH / 2) return WORST_MATCH / 2;
  return chroma(colour) > 40
    ? 10 + Math.min(...colours.map((each) => distance(each, colour)))
    : Number.POSITIVE_INFINITY;
}
