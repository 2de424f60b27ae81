import type { Glyph } from "./glyphs.ts";
import type { Line } from "./lines.ts";

type Recall<T> = (line: Line, variant: unknown, make: () => Promise<T>) => Promise<T>;

/** A line is often read again, with another alphabet or in another role, which needs no second run of a network. */
export function rememberedByLine<T>(): Recall<T> {
  const byFirstGlyph = new WeakMap<Glyph, Map<string, T>>();
  return async ({ glyphs, angle, extent }, variant, make) => {
    const seen = byFirstGlyph.get(glyphs[0]!) ?? new Map<string, T>();
    const key = [glyphs.length, angle, extent.right, variant].join();
    const made = seen.get(key) ?? (await make());
    byFirstGlyph.set(glyphs[0]!, seen.set(key, made));
    return made;
  };
}
