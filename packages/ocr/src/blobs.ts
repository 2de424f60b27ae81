import type { Grey } from "./crop.ts";

/** The connected sets of pixels that are at least this bright. */
export function blobsOf({ width, values }: Grey, least: number): number[][] {
  const seen = new Uint8Array(values.length);
  const blobs: number[][] = [];
  for (let start = 0; start < values.length; start++) {
    if (values[start]! < least || seen[start]) continue;
    const blob = [start];
    seen[start] = 1;
    for (const at of blob) {
      for (const next of [at - width, at + width, at % width > 0 ? at - 1 : at, (at + 1) % width > 0 ? at + 1 : at]) {
        if (seen[next] !== 0 || values[next]! < least) continue;
        seen[next] = 1;
        blob.push(next);
      }
    }
    blobs.push(blob);
  }
  return blobs;
}
