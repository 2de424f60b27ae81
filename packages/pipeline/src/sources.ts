import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { lstat, realpath, rm, stat, symlink } from "node:fs/promises";
import { basename, dirname, extname, join, posix } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { formatOf, HEAD_BYTES, type ZipEntry, zipEntries } from "@unchart/documents/light";
import { type Failure, failureOf } from "./failure.ts";
import { type Found, filesBelow } from "./walk.ts";

/** Where a document lies, however its path was typed. */
export interface Location {
  /** Of a file on disk. */
  path: string;
  /** Inside that file, if it is a zip. */
  entry?: string | undefined;
}

export function locationKey({ path, entry = "" }: Location): string {
  return `${path}\0${entry}`;
}

export interface SourceName {
  /** As a person would look for it: the path given, and then the path inside any zip. */
  file: string;
  /** Below the folder or zip that was given, with `/` between the parts. */
  relative: string;
  /** Absent for an input that was not found. */
  location?: Location | undefined;
}

type Located = SourceName & { location: Location };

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

async function* inZip(path: string, name: Located, walk: Walk, within: ZipEntry | undefined): AsyncGenerator<Source> {
  const counts = new Map<string, number>();
  for await (const entry of zipEntries(path, within)) {
    // A zip may repeat a name. None has a colon, so a number after one tells the repeats apart.
    const earlier = counts.get(entry.name) ?? 0;
    counts.set(entry.name, earlier + 1);
    const inside = posix.join(name.location.entry ?? "", entry.name) + (earlier > 0 ? `:${earlier + 1}` : "");
    const inner = {
      file: `${name.file}/${entry.name}`,
      relative: posix.join(name.relative, entry.name),
      location: { path: name.location.path, entry: inside },
    };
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
  name: Located,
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

/** Decoders and other processes take paths as text, so a name that is not text is opened through a link. */
async function openable(path: string | Buffer, { scratch }: Walk): Promise<string> {
  if (typeof path === "string") return path;
  const link = join(scratch, randomUUID());
  await symlink(path, link);
  return link;
}

async function* inFound(found: Found, name: Located, walk: Walk): AsyncGenerator<Source> {
  try {
    if (found.kind === "file") yield* inFile(await openable(found.path, walk), name, walk, {});
    else yield found.kind === "other" ? { ...name, kind: "passed-over" } : failed(name, found.error);
  } catch (error) {
    yield failed(name, error);
  }
}

async function* inFolder({ file, relative, location }: Located, walk: Walk): AsyncGenerator<Source> {
  for await (const found of filesBelow(file, walk.isOwn)) {
    const name = {
      file: join(file, found.relative),
      relative: posix.join(relative, found.relative),
      location: { path: join(location.path, found.relative) },
    };
    yield* inFound(found, name, walk);
  }
}

async function* inNamedFile(path: string, name: Located, walk: Walk, folder: string): AsyncGenerator<Source> {
  try {
    yield* inFile(path, name, walk, { folder });
  } catch (error) {
    yield failed(name, error);
  }
}

/** The documents of one file, which may be a zip, under a name of the caller's choosing. */
export function sourcesInFile(path: string, file: string, walk: Walk): AsyncGenerator<Source> {
  return inNamedFile(path, { file, relative: basename(file), location: { path } }, walk, "");
}

async function* inInput(input: string, isAlone: boolean, walk: Walk): AsyncGenerator<Source> {
  const name = { file: input, relative: basename(input) };
  try {
    const real = await realpath(input);
    const own = isAlone ? "" : basename(real);
    if ((await stat(input)).isDirectory()) {
      yield* inFolder({ file: input, relative: own, location: { path: real } }, walk);
    } else {
      // A link to a file is an input of its own, as it is when it is found in a folder.
      const isLink = (await lstat(input)).isSymbolicLink();
      const path = isLink ? join(await realpath(dirname(input)), name.relative) : real;
      yield* inNamedFile(input, { ...name, location: { path } }, walk, withoutExtension(own));
    }
  } catch (error) {
    yield failed(name, error);
  }
}

/** Every file below the inputs, once and in a fixed order. Of several inputs, each folder or zip keeps its own name. */
export async function* sourcesIn(inputs: readonly string[], walk: Walk): AsyncGenerator<Source> {
  const seen = new Set<string>();
  for (const input of new Set(inputs)) {
    for await (const source of inInput(input, inputs.length === 1, walk)) {
      const key = source.location ? locationKey(source.location) : input;
      if (!seen.has(key)) yield source;
      else if (source.kind === "document") await source.release();
      seen.add(key);
    }
  }
}
