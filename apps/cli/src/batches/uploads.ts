import { openAsBlob } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Submission } from "@unchart/client";
import { ifMissing } from "@unchart/storage";
import { badUsage } from "../terminal.ts";

/** A blob of a file is read only as it is sent. */
async function* uploadsAt(
  path: string,
  ancestors: readonly string[] = [],
): AsyncGenerator<{ name: string; content: Blob }> {
  const found = await stat(path).catch(ifMissing);
  if (!found) throw badUsage(`${path}: no such file or folder`);
  if (found.isFile()) yield { name: path, content: await openAsBlob(path) };
  const real = found.isDirectory() && (await realpath(path));
  if (!real || ancestors.includes(real)) return;
  for (const name of (await readdir(path)).sort()) yield* uploadsAt(join(path, name), [...ancestors, real]);
}

export async function partsFor(inputs: readonly string[], manifest: string | undefined): Promise<Submission> {
  const files = [];
  for (const input of new Set(inputs)) for await (const upload of uploadsAt(input)) files.push(upload);
  if (manifest === undefined) return { files };
  if (!(await stat(manifest).catch(ifMissing))?.isFile()) throw badUsage(`${manifest}: no such file`);
  return { files, manifest: await openAsBlob(manifest), base: dirname(resolve(manifest)) };
}
