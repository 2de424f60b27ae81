import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { access, copyFile, mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { makeScratch } from "./scratch.ts";
import type { Listed, Storage } from "./storage.ts";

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

/** Lends an empty folder, which is removed afterwards. */
export async function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = makeScratch();
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function namesIn(folder: string): Promise<string[]> {
  return ((await readdir(folder).catch(ifMissing)) ?? []).sort();
}

/** A file manager may leave files of its own among them. */
async function shardsIn(folder: string): Promise<string[]> {
  const entries = (await readdir(folder, { withFileTypes: true }).catch(ifMissing)) ?? [];
  return entries.flatMap((entry) => (entry.isFile() ? [] : entry.name)).sort();
}

async function* listIn(root: string, prefix: string): AsyncGenerator<Listed> {
  const folder = prefix.slice(0, prefix.lastIndexOf("/") + 1);
  const start = prefix.slice(folder.length);
  for (const shard of start.length >= 2 ? [start.slice(0, 2)] : await shardsIn(join(root, folder))) {
    for (const name of await namesIn(join(root, folder, shard))) {
      const found = name.startsWith(start) && (await stat(join(root, folder, shard, name)).catch(ifMissing));
      if (found) yield { key: folder + name, modified: found.mtime };
    }
  }
}

/** Like `writeWhole`, at half the CPU: a stored file has no owner, mode or links to keep. */
async function place(path: string, write: (partial: string) => Promise<void>): Promise<void> {
  const partial = `${path}.${randomUUID()}`;
  try {
    await write(partial).catch(async (error) => {
      ifMissing(error);
      await mkdir(dirname(path), { recursive: true });
      await write(partial);
    });
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
}

async function copyDurably(source: string, target: string): Promise<void> {
  await copyFile(source, target, constants.COPYFILE_FICLONE);
  // Windows syncs only a file that is open for writing.
  const copy = await open(target, "r+");
  await copy.sync().finally(() => copy.close());
}

export function folderStorage(folder: string): Storage {
  const root = resolve(folder);
  // Names start with a hash, whose first letters spread a million files over 256 folders.
  const pathOf = (key: string): string => join(root, dirname(key), basename(key).slice(0, 2), basename(key));
  return {
    get: (key) => readFile(pathOf(key)).catch(ifMissing),
    has: async (key) => (await access(pathOf(key)).then(() => true, ifMissing)) ?? false,
    put: (key, content) => place(pathOf(key), (partial) => writeFile(partial, content, { flush: true })),
    putFile: (key, path) => place(pathOf(key), (partial) => copyDurably(path, partial)),
    withFile: (key, use) => use(pathOf(key)),
    list: (prefix) => listIn(root, prefix),
    remove: (key) => rm(pathOf(key), { force: true }),
    removeFolder: (name) => rm(join(root, name), { recursive: true, force: true }),
  };
}
