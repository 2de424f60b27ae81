import { inkOf } from "../../pixels/ink.ts";
import { emptyMask, fillDisc } from "../../pixels/mask.ts";
import type { Mark, Reading } from "../../reading.ts";
import type { Scene } from "../../scene.ts";
import { fillsOf } from "../canvas.ts";
import { keysOf, matchKeys } from "../keys.ts";
import { findDisc, placeOn } from "./disc.ts";
import { captionsOf } from "./labels.ts";
import { doubtOf, slicesOf } from "./slices.ts";

/** Half the 90% interval of a slice's arc, in pixels at the rim. */
const ARC_ERROR = 1.5;

export function readPies(scene: Scene): Reading[] {
  const axes = Object.values(scene.axes);
  // A column of a pie's labels can pass for one axis, but hardly for two, or for one with tick marks.
  if (
    axes.some(({ scale, isDoubtful, tickMarks }) => scale && !isDoubtful && (axes.length > 1 || tickMarks.length > 2))
  )
    return [];
  const raster = fillsOf(scene);
  const disc = findDisc(raster, scene.background);
  const slices = disc ? slicesOf(raster, scene.background, disc) : [];
  if (!disc || slices.length < 2) return [];
  const captions = captionsOf(scene.words, disc, slices);
  const keys = matchKeys(
    slices.map(({ colour }) => ({ colour, grain: 0 })),
    keysOf(scene),
    true,
  );
  const doubt = doubtOf(raster, scene.background, disc, slices);
  const marks = slices.map(
    ({ from, to }, station): Mark => ({
      at: placeOn(disc.centre, (disc.radius + Math.max(disc.hole, disc.radius / 2)) / 2, (from + to) / 2),
      station,
      doubt,
      share: 100 * (to - from),
      error: (100 * ARC_ERROR) / (2 * Math.PI * disc.radius),
      printed: captions[station]!.printed,
    }),
  );
  const stations = slices.map((_, index) => ({
    label: keys[index]?.name ?? captions[index]!.name ?? "",
    pixel: index,
  }));
  const drawn = emptyMask(raster);
  fillDisc(drawn, raster, disc.centre, disc.radius);
  const ink = inkOf(scene);
  for (let at = 0; at < drawn.length; at++) drawn[at]! &= ink[at]!;
  return [
    {
      horizontal: false,
      stacked: false,
      rows: "marks",
      stations,
      tracks: [{ kind: "slice", colour: slices[0]!.colour, marks }],
      drawn,
    },
  ];
}
