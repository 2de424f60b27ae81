import { constants, createWriteStream } from "node:fs";
import { open, readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { DocumentError, LIMITS, refusePast } from "@unchart/documents/light";
import { isOutOfSpace, openBucket, s3Place } from "@unchart/storage";
import { raise, UnchartError } from "../failure.ts";
import type { Resources } from "../settings.ts";
import { fileFailure } from "../sources.ts";
import { AllowedSources, isUrl } from "./allowed.ts";

/** A full disk of our own is no fault of the source. */
function unreadable(error: Error): never {
  if (error instanceof UnchartError || error instanceof DocumentError || isOutOfSpace(error)) throw error;
  return raise({ ...fileFailure(error), code: "unreadable-file" });
}

/** Reads the paths, S3 objects and URLs that requests name, as far as the operator allows. */
export class Fetcher {
  readonly allowed: AllowedSources;
  readonly #resources: Resources;

  constructor(resources: Resources) {
    this.allowed = new AllowedSources(resources.allowSource);
    this.#resources = resources;
  }

  /** Copies a source to a local file. */
  async copy(source: string, path: string): Promise<void> {
    if (isUrl(source)) return this.#download(source, path);
    this.allowed.check(source);
    const content = await (s3Place(source) ? this.#openObject(source) : this.#openFile(source)).catch(unreadable);
    await pipeline(content, createWriteStream(path)).catch(unreadable);
  }

  /** Every file below a folder, or object whose key has the prefix. Links are listed, and judged when they are read. */
  async *list(prefix: string): AsyncGenerator<string> {
    this.allowed.check(prefix);
    const place = s3Place(prefix);
    try {
      if (!place) {
        this.allowed.check(await realpath(prefix), prefix);
        return yield* this.#walk(prefix);
      }
      const bucket = await openBucket(place.bucket, this.#resources.s3Endpoint);
      for await (const { key } of bucket.list(place.key.replace(/(?<=[^/])$/, "/"))) {
        if (!key.endsWith("/")) yield `s3://${place.bucket}/${key}`;
      }
    } catch (error) {
      unreadable(error as Error);
    }
  }

  async *#walk(folder: string): AsyncGenerator<string> {
    const entries = await readdir(folder, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (entry.isDirectory()) yield* this.#walk(join(folder, entry.name));
      else yield join(folder, entry.name);
    }
  }

  async #openFile(source: string): Promise<Readable> {
    const real = await realpath(source);
    this.allowed.check(real, source);
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const file = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const opened = await file.stat();
      // A folder on the way may have been swapped for a link since the check.
      const isUnmoved = (await realpath(real)) === real && (await stat(real)).ino === opened.ino;
      if (!opened.isFile() || !isUnmoved) throw new UnchartError("unreadable-file", "this is not a plain file");
      return file.createReadStream();
    } catch (error) {
      await file.close();
      throw error;
    }
  }

  async #openObject(source: string): Promise<Readable> {
    const { bucket, key } = s3Place(source)!;
    const content = key && (await (await openBucket(bucket, this.#resources.s3Endpoint)).read(key));
    return content || raise({ code: "unreadable-file", message: "no such object" });
  }

  async #download(url: string, path: string): Promise<void> {
    const { guardedHttp, webError } = await import("./web.ts");
    async function* limited(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      let size = 0;
      for await (const chunk of chunks) {
        size += chunk.length;
        refusePast(LIMITS.bytes, size, "The download", "bytes");
        yield chunk;
      }
    }
    try {
      await pipeline(guardedHttp(this.#resources.allowAddress).stream(url), limited, createWriteStream(path));
    } catch (error) {
      throw error instanceof DocumentError || isOutOfSpace(error) ? error : webError(error as Error);
    }
  }
}
