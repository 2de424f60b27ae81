import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { access, copyFile, mkdir, readFile, rename, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Storage } from "./storage.ts";

/** For `catch`: a file that is not there gives `undefined`, and any other failure stays one. */
export function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
  return undefined;
}

/** Writes a file so that it appears whole or not at all, making its folder if need be. */
export async function writeWhole(path: string, content: Uint8Array | string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(
    path,
    typeof content === "string" ? content : Buffer.from(content.buffer, content.byteOffset, content.length),
  );
}

export function folderStorage(folder: string): Storage {
  const root = resolve(folder);
  // Names start with a hash, whose first letters spread a million files over 256 folders.
  const pathOf = (key: string): string => join(root, dirname(key), basename(key).slice(0, 2), basename(key));
  return {
    get: (key) => readFile(pathOf(key)).catch(ifMissing),
    has: async (key) => (await access(pathOf(key)).then(() => true, ifMissing)) ?? false,
    put: (key, content) => writeWhole(pathOf(key), content),
    async putFile(key, path) {
      const partial = `${pathOf(key)}.${randomUUID()}`;
      await mkdir(dirname(partial), { recursive: true });
      try {
        await copyFile(path, partial, constants.COPYFILE_FICLONE);
        await rename(partial, pathOf(key));
      } finally {
        await rm(partial, { force: true });
      }
    },
    withFile: (key, use) => use(pathOf(key)),
  };
}
