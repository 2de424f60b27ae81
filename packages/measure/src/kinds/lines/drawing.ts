import { type Blob, blobsOf } from "../../pixels/mask.ts";
import type { Scene } from "../../scene.ts";
import { type Arms, removeArms } from "./arms.ts";
import { removeClutter } from "./clutter.ts";
import { findHoles } from "./holes.ts";
import { findPalette, type Palette } from "./pens.ts";
import type { Sheet } from "./sheet.ts";
import { removeStems, type Stem } from "./stems.ts";

/** A sheet that holds only what could be lines and markers, sorted by pen. */
export interface Drawing extends Sheet, Palette {
  /** 1 inside a hollow marker. */
  holes: Uint8Array;
  stems: Stem[];
  arms: Arms[];
  /** The parts of the ink that hang together, with hollow markers filled in. */
  blobs: Blob[];
}

export function prepareDrawing(scene: Scene, sheet: Sheet): Drawing {
  removeClutter(scene, sheet);
  const holes = findHoles(sheet);
  const stems = removeStems(sheet, holes);
  const arms = removeArms(sheet, stems);
  const solid = holes.slice();
  for (const at of sheet.pixels) solid[at]! |= sheet.ink[at]!;
  return { ...sheet, ...findPalette(sheet), holes, stems, arms, blobs: blobsOf(solid, sheet) };
}
