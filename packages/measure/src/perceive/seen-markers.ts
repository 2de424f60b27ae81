// Where the layout network sees markers. It misses some and places them roughly, so it only bears the ink out.
import { applyTransform, centreOf, holds, invert, type Position } from "@unchart/table";
import { blobsOf } from "../pixels/mask.ts";
import type { Scene } from "../scene.ts";
import { maskOf } from "./bands.ts";
import { MASKS, plane } from "./network.ts";

const LOGITS = { likely: -1, plain: 0 };

export function isMarkerSeen({ masks }: Scene, at: Position): boolean {
  const [x, y] = applyTransform(invert(masks.toPicture), at).map(Math.floor) as Position;
  const logits = plane(masks, MASKS.indexOf("marker"));
  return [-1, 0, 1].some((dy) => [-1, 0, 1].some((dx) => logits[(y + dy) * masks.width + x + dx]! > LOGITS.likely));
}

/** The middles of those in the plot that it sees plainly. */
export function seenMarkers({ masks, plot, covered }: Scene): Position[] {
  return blobsOf(maskOf(masks, "marker", LOGITS.plain), masks)
    .map(({ box }) => applyTransform(masks.toPicture, centreOf(box)))
    .filter((at) => holds(plot, at) && !covered.some((box) => holds(box, at)));
}
