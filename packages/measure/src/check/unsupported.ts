import type { Reading } from "../read/reading.ts";
import type { Scene } from "../scene.ts";

/** Names the kind of chart, in the plural, when it is one that a reader could mistake for its own. */
export function unsupportedKind({ look }: Scene, { unsupported, tracks }: Reading): string | undefined {
  if (look === "boxes" && !["box", "bar", "point"].includes(tracks[0]!.kind))
    return "box plots whose boxes have no clear outline";
  return unsupported ?? (look === "heatmap" && tracks.filter(({ name }) => !name).length > 2 ? "heat maps" : undefined);
}
