import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { readdir, realpath, rm, stat } from "node:fs/promises";
import { basename, extname, join, posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { formatOf, HEAD_BYTES, type ZipEntry, zipEntries } from "@unchart/documents/light";
import { type Failure, failureOf } from "./failure.ts";

export interface SourceName {
  /** As a person would look for it: the path given, and then the path inside any zip. */
  file: string;
  /** Below the folder or zip that was given, with `/` between the parts. */
  relative: string;
}

export type Source = SourceName &
  (
    | { kind: "document"; path: string; release(): Promise<void> }
    | { kind: "passed-over" }
    | { kind: "failed"; failure: Failure }
  );

export interface Walk {
  /** A folder for the entries of zips. */
  scratch: string;
  /** Tells the program's own output, which may lie among the inputs. */
  isOwn?: (realPath: string) => boolean;
}

// A file that is named like a document and is none is damaged, and must not be passed over in silence.
const DOCUMENT_NAME = /\.(?:pdf|png|jpe?g|tiff?|webp|gif|svg|zip)$/i;

export function fileFailure(error: unknown): Failure {
  const failure = failureOf(error);
  const isFileSystem = error instanceof Error && "syscall" in error;
  const message =
    isFileSystem && "code" in error && error.code === "ENOENT" ? "no such file or folder" : failure.message;
  return isFileSystem ? { code: "unreadable-file", message } : failure;
}

function failed(name: SourceName, error: unknown): Source {
  return { ...name, kind: "failed", failure: fileFailure(error) };
}

/** Whether a file that was merely found, in a folder or a zip, is to be read. */
export function isDocument(format: string | undefined, file: string): boolean {
  const isResourceFork = basename(file).startsWith("._");
  return format !== undefined || (DOCUMENT_NAME.test(file) && !isResourceFork);
}

export async function formatOfFile(path: string): Promise<string | undefined> {
  return formatOf(await buffer(createReadStream(path, { end: HEAD_BYTES - 1 })));
}

export function withoutExtension(name: string): string {
  return name.slice(0, name.length - extname(name).length);
}

async function* inZip(
  path: string,
  name: SourceName,
  walk: Walk,
  within: ZipEntry | undefined,
): AsyncGenerator<Source> {
  for await (const entry of zipEntries(path, within)) {
    const inner = { file: `${name.file}/${entry.name}`, relative: posix.join(name.relative, entry.name) };
    const spooled = join(walk.scratch, randomUUID());
    const release = (): Promise<void> => rm(spooled, { force: true });
    let isHandedOn = false;
    try {
      await pipeline(await entry.open(), createWriteStream(spooled));
      for await (const source of inFile(spooled, inner, walk, { entry })) {
        isHandedOn = source.kind === "document" && source.path === spooled;
        yield source.kind === "document" && isHandedOn ? { ...source, release } : source;
      }
    } catch (error) {
      yield failed(inner, error);
    } finally {
      if (!isHandedOn) await release();
    }
  }
}

async function* inFile(
  path: string,
  name: SourceName,
  walk: Walk,
  found: { entry?: ZipEntry; folder?: string },
): AsyncGenerator<Source> {
  const format = await formatOfFile(path);
  const wasNamed = found.folder !== undefined;
  if (format === "ZIP") {
    yield* inZip(path, { ...name, relative: found.folder ?? withoutExtension(name.relative) }, walk, found.entry);
  } else if (wasNamed || isDocument(format, name.file)) {
    yield { ...name, kind: "document", path, release: async () => {} };
  } else {
    yield { ...name, kind: "passed-over" };
  }
}

async function* inFolder(name: SourceName, walk: Walk, ancestors: readonly string[]): AsyncGenerator<Source> {
  for (const child of (await readdir(name.file)).sort()) {
    const inner = { file: join(name.file, child), relative: posix.join(name.relative, child) };
    try {
      const real = await realpath(inner.file);
      if (walk.isOwn?.(real) || ancestors.includes(real)) continue;
      const kind = await stat(real);
      if (kind.isDirectory()) yield* inFolder(inner, walk, [...ancestors, real]);
      else if (kind.isFile()) yield* inFile(inner.file, inner, walk, {});
      else yield { ...inner, kind: "passed-over" };
    } catch (error) {
      yield failed(inner, error);
    }
  }
}

/** The documents of one file, which may be a zip, under a name of the caller's choosing. */
export async function* sourcesInFile(path: string, file: string, walk: Walk, folder = ""): AsyncGenerator<Source> {
  const name = { file, relative: basename(file) };
  try {
    yield* inFile(path, name, walk, { folder });
  } catch (error) {
    yield failed(name, error);
  }
}

/** Every file below the inputs, in a fixed order. Of several inputs, each folder or zip keeps its own name. */
export async function* sourcesIn(inputs: readonly string[], walk: Walk): AsyncGenerator<Source> {
  for (const input of new Set(inputs)) {
    try {
      const real = await realpath(input);
      const own = inputs.length > 1 ? basename(real) : "";
      if ((await stat(real)).isDirectory()) yield* inFolder({ file: input, relative: own }, walk, [real]);
      else yield* sourcesInFile(input, input, walk, withoutExtension(own));
    } catch (error) {
      yield failed({ file: input, relative: basename(input) }, error);
    }
  }
}
