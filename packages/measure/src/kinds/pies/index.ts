import { grow, heightOf, leastBy, listOf, type Raster, transformBox, wholePixels, widthOf } from "@unchart/table";
import { medianColour } from "../../pixels/colour.ts";
import { inkOf } from "../../pixels/ink.ts";
import { coloursAlong, SIDES } from "../../pixels/sides.ts";
import type { Mark, Reading } from "../../read/reading.ts";
import type { Scene } from "../../scene.ts";
import { fillsOf } from "../canvas.ts";
import { keysOf, matchKeys } from "../keys.ts";
import { type Disc, findDisc, patchIn, placeOn } from "./disc.ts";
import { captionsOf } from "./labels.ts";
import { doubtOf, type Slice, slicesOf } from "./slices.ts";

/** Half the 90% interval of a slice's arc, in pixels at the rim. */
const ARC_ERROR = 1.5;

export function readingOfPie(
  scene: Scene,
  disc: Disc,
  slices: readonly Slice[],
  common: Pick<Mark, "doubt" | "exact">,
): Reading {
  const captions = captionsOf(scene.words, disc, slices);
  const keys = matchKeys(
    slices.map(({ colour }) => ({ colour, grain: 0 })),
    keysOf(scene),
    true,
  );
  const marks = slices.map(
    ({ from, to }, station): Mark => ({
      ...common,
      at: placeOn(disc.centre, (disc.radius + Math.max(disc.hole, disc.radius / 2)) / 2, (from + to) / 2),
      station,
      share: 100 * (to - from),
      error: (100 * ARC_ERROR) / (2 * Math.PI * disc.radius),
      printed: captions[station]!.printed,
    }),
  );
  const stations = slices.map((_, index) => ({
    label: keys[index]?.name ?? captions[index]!.name ?? "",
    pixel: index,
  }));
  return {
    horizontal: false,
    stacked: false,
    rows: "marks",
    stations,
    tracks: [{ kind: "slice", colour: slices[0]!.colour, marks }],
    drawn: inkOf(scene),
  };
}

/** The picture with its rows repeated or dropped, so that it is `stretch` times as tall. */
function stretched({ width, height, rgb }: Raster, stretch: number): Raster {
  const rows = listOf(height * stretch, (row) => Math.floor(row / stretch));
  return {
    width,
    height: rows.length,
    rgb: Buffer.concat(rows.map((row) => rgb.subarray(3 * width * row, 3 * width * (row + 1)))),
  };
}

export function readPies(scene: Scene): Reading[] {
  const { plot, textHeight } = scene;
  const fills = fillsOf(scene);
  const background = medianColour(SIDES.flatMap((side) => coloursAlong(fills, wholePixels(fills, plot), side, -1)));
  const patch = patchIn(fills, background, grow(plot, textHeight));
  // A pie is an ellipse when its picture was stretched, or it is drawn tilted.
  const tries = (patch ? [1, widthOf(patch) / heightOf(patch)] : []).flatMap((stretch) => {
    const raster = stretch === 1 ? fills : stretched(fills, stretch);
    const disc = findDisc(raster, background, transformBox([1, 0, 0, stretch, 0, 0], patch!));
    return disc ? { raster, disc, stretch } : [];
  });
  const best = leastBy(tries, ({ disc, stretch }) => -disc.roundness + (stretch === 1 ? 0 : 0.05));
  const slices = best ? slicesOf(best.raster, background, best.disc) : [];
  if (!best || slices.length < 2) return [];
  const { raster, disc, stretch } = best;
  const words = scene.words.map((word) => ({ ...word, box: transformBox([1, 0, 0, stretch, 0, 0], word.box) }));
  const reading = readingOfPie({ ...scene, words }, disc, slices, { doubt: doubtOf(raster, background, disc, slices) });
  for (const { at } of reading.tracks[0]!.marks) at[1] /= stretch;
  return [reading];
}
