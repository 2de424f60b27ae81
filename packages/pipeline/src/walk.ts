import { isUtf8 } from "node:buffer";
import { readdir, realpath, stat } from "node:fs/promises";
import { posix, sep } from "node:path";

/** Something in a folder that is no folder itself. */
export type Found = {
  /** Below the folder, with `/` between the parts. */
  relative: string;
} & (
  | {
      kind: "file";
      /** Bytes, where a name is not UTF-8 and no string would open it. */
      path: string | Buffer;
    }
  | { kind: "other" }
  | { kind: "unreadable"; error: NodeJS.ErrnoException }
);

type Skip = ((realPath: string) => boolean) | undefined;

/** In a fixed order. A name that is not UTF-8 is shown as Latin-1, and kept apart from any that then looks the same. */
function named(entries: readonly Buffer[]): [name: string, bytes: Buffer][] {
  const names = new Map(entries.filter((bytes) => isUtf8(bytes)).map((bytes) => [bytes.toString(), bytes]));
  for (const bytes of entries.filter((bytes) => !isUtf8(bytes))) {
    let name = bytes.toString("latin1");
    while (names.has(name)) name = `_${name}`;
    names.set(name, bytes);
  }
  return [...names].sort(([a], [b]) => (a < b ? -1 : 1));
}

async function* walk(folder: Buffer, below: string, ancestors: readonly string[], skip: Skip): AsyncGenerator<Found> {
  for (const [name, bytes] of named(await readdir(folder, "buffer"))) {
    const [path, relative] = [Buffer.concat([folder, Buffer.from(sep), bytes]), posix.join(below, name)];
    try {
      const real = await realpath(path);
      if (skip?.(real) || ancestors.includes(real)) continue;
      const kind = await stat(path);
      if (kind.isDirectory()) yield* walk(path, relative, [...ancestors, real], skip);
      else if (kind.isFile()) yield { relative, kind: "file", path: isUtf8(path) ? path.toString() : path };
      else yield { relative, kind: "other" };
    } catch (error) {
      yield { relative, kind: "unreadable", error: error as NodeJS.ErrnoException };
    }
  }
}

/** Everything below a folder, following links but never in a circle. One bad entry stops no other. */
export async function* filesBelow(folder: string, skip?: Skip): AsyncGenerator<Found> {
  const real = await realpath(folder, "buffer");
  yield* walk(real, "", [real.toString()], skip);
}
