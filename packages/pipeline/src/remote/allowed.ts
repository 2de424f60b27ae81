import { realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { s3Place } from "@unchart/storage";
import { UnchartError } from "../failure.ts";

export function isUrl(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

function isBelow(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

function realFolder(folder: string): string[] {
  try {
    return [realpathSync(folder)];
  } catch {
    // It may be mounted on the workers alone.
    return [];
  }
}

/** Makes a source absolute. */
export function sourceAt(source: string, base: string | undefined): string {
  if (isUrl(source) || s3Place(source) || isAbsolute(source)) return source;
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(source)) {
    throw new UnchartError("bad-usage", `${source} is not a path, an s3:// address or an http(s) URL`);
  }
  if (base === undefined) throw new UnchartError("bad-usage", `${source} is relative; give a base to start it from`);
  const below = source.replaceAll("\\", "/");
  if (!isUrl(base) && !s3Place(base)) return join(base, below);
  return base.replace(/\/?$/, "/") + (isUrl(base) ? below.split("/").map(encodeURIComponent).join("/") : below);
}

/** The folders and S3 prefixes that the operator lets requests read. */
export class AllowedSources {
  readonly #folders: string[] = [];
  readonly #prefixes: string[] = [];

  constructor(places: readonly string[]) {
    for (const place of places) {
      if (s3Place(place)) this.#prefixes.push(place.replace(/\/?$/, "/"));
      else this.#folders.push(...new Set([resolve(place), ...realFolder(place)]));
    }
  }

  #allows(source: string): boolean {
    if (!s3Place(source))
      return isAbsolute(source) && !source.includes("\0") && this.#folders.some((folder) => isBelow(source, folder));
    // Some S3 servers resolve dots in a key as a path.
    const climbs = source.split(/[/\\]/).includes("..");
    return !climbs && this.#prefixes.some((prefix) => `${source}/`.startsWith(prefix));
  }

  /** Judges by the name alone, so a path must be checked again once its links are resolved. */
  check(source: string, shownAs = source): void {
    if (!this.#allows(source)) {
      throw new UnchartError("not-allowed", `${shownAs} lies outside what the server may read; see --allow-source`);
    }
  }
}
