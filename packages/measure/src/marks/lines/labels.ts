import { boxAround, type Colour, centreOf, gapBetween, type Position, type Word } from "@unchart/table";
import { assign } from "../../assign.ts";
import { chroma, coloursIn, distance, medianColour } from "../../pixels/colour.ts";
import type { Scene } from "../../scene.ts";
import type { Path } from "./path.ts";
import { angleBetween, unit } from "./pens.ts";
import type { Style } from "./style.ts";

interface Labelled {
  path: Path;
  style: Pick<Style, "hue">;
}

/** How far from its line a label may stand, in text heights. */
const REACH = 5;

/** For each line, the text written beside it: near it, best of all at its end, and not in another's colour. */
export function labelsBeside(scene: Scene, lines: Labelled[]): (string | undefined)[] {
  const words = scene.words.filter(({ text, angle }) => /\p{L}{2}/u.test(text) && Math.abs(angle) < 60);
  const colours = words.map((word) => inkColourOf(scene, word));
  const costs = lines.map((line) => words.map((word, index) => costOf(scene, line, word, colours[index]!)));
  return assign(costs, REACH).map((word) => words[word]?.text);
}

function costOf({ textHeight, background }: Scene, line: Labelled, { box }: Word, colour: Colour): number {
  const end: Position = line.path.at(-1)!;
  const toEnd =
    box.left > end[0] - textHeight ? Math.hypot((box.left - end[0]) / 3, centreOf(box)[1] - end[1]) : Infinity;
  const toLine = Math.min(...line.path.map((point) => Math.max(0, gapBetween(box, boxAround([point]))))) + textHeight;
  const hue = unit(colour.map((value, channel) => value - background[channel]!) as Colour);
  const isColoured = chroma(colour) > chroma(background) + 30;
  const away = Math.min(toEnd, toLine) / textHeight;
  if (!isColoured) return away;
  // A name in its line's colour may stand anywhere, as a legend with no swatches does.
  return Math.min(away, 9) / 3 + 12 * angleBetween(hue, line.style.hue!);
}

function inkColourOf({ raster, background }: Scene, { box }: Word): Colour {
  const colours = coloursIn(raster, box).sort((a, b) => distance(b, background) - distance(a, background));
  return medianColour(colours.slice(0, Math.ceil(colours.length / 8)));
}
