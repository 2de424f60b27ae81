import { type Box, unionOf } from "@unchart/table";
import type { Scene } from "../scene.ts";

/** The box round the legend's swatches and names. */
export function legendBoxOf({ legend }: Scene): Box | undefined {
  return legend.length > 0 ? unionOf(legend.map(({ box }) => box)) : undefined;
}
