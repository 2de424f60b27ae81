import { withoutExtension } from "@unchart/pipeline";

// File systems allow 255 bytes, and the suffixes of a figure and of a half-written file need some.
const LONGEST_NAME_BYTES = 200;

function shortened(relative: string): string {
  const cut = (part: string): string =>
    Buffer.from(part)
      .subarray(0, LONGEST_NAME_BYTES)
      .toString()
      .replace(/\uFFFD$/, "");
  return relative.split("/").map(cut).join("/");
}

/** `chart`, then `chart.png`, then `chart.png.2` and so on. */
export function* stemsFor(relative: string): Generator<string, never> {
  yield shortened(withoutExtension(relative));
  for (let copy = 1; ; copy++) yield shortened(relative) + (copy === 1 ? "" : `.${copy}`);
}
