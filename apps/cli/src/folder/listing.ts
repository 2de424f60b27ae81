import { createReadStream, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setImmediate as nextTurn } from "node:timers/promises";
import { VERSION } from "@unchart/pipeline";
import { figureSuffix, type Origin } from "@unchart/table";
import pMap from "p-map";
import { writeStreamed } from "../export-file.ts";
import { INDEX_HEADER, indexLineOf } from "./index-line.ts";
import { DATA_FOLDER, INDEX_FILE, jsonNamesIn } from "./layout.ts";
import { type ResultFile, resultFileAt, type Stamp } from "./result-file.ts";

const CACHE_FILE = join(DATA_FOLDER, `listing-${VERSION}.jsonl`);
const READS_AT_ONCE = 16;
const LINES_AT_ONCE = 1000;
// No result comes near this, and someone else's file may be far larger than memory.
const LARGEST_RESULT_BYTES = 2 ** 27;

/** The gist of one result in the folder. */
export interface Output extends Pick<Origin, "file" | "hash" | "page" | "figure" | "box"> {
  /** Below the folder, less its extension: a stem, and then `suffix`. */
  name: string;
  suffix: string;
  stamp: Stamp | undefined;
  /** Absent for fields, which the index leaves out. */
  indexLine: string | undefined;
}

/** A JSON file as it was last read. It has no `output` if it is someone else's. */
interface Entry {
  name: string;
  signature: string;
  output?: Output | undefined;
}

export interface ListingEvents {
  add(output: Output): void;
  delete(output: Output): void;
}

function outputOf(name: string, { result, stamp }: ResultFile): Output {
  const { file, hash, page, figure, box } = result.origin;
  const indexLine = result.fields ? undefined : indexLineOf(result, name);
  return { name, suffix: figureSuffix(result.origin), file, hash, page, figure, box, stamp, indexLine };
}

function inIndexOrder(a: Output, b: Output): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.page - b.page || a.figure - b.figure || (a.name < b.name ? -1 : 1);
}

async function* inChunks<T>(items: readonly T[], lineOf: (item: T) => string, header = ""): AsyncGenerator<string> {
  yield header;
  for (let at = 0; at < items.length; at += LINES_AT_ONCE)
    yield items
      .slice(at, at + LINES_AT_ONCE)
      .map(lineOf)
      .join("");
}

/** Every result in an output folder. The files are the truth; a cache only spares reading those that have not changed. */
export class Listing {
  readonly #root: string;
  readonly #events: ListingEvents;
  readonly #entries = new Map<string, Entry>();
  #isCacheCurrent = true;

  constructor(root: string, events: ListingEvents) {
    this.#root = root;
    this.#events = events;
  }

  async open(): Promise<void> {
    const cached = new Map<string, Entry>();
    try {
      for await (const line of createInterface({ input: createReadStream(join(this.#root, CACHE_FILE)) })) {
        const entry = JSON.parse(line) as Entry;
        cached.set(entry.name, entry);
      }
    } catch {
      // What a missing or damaged cache lacks is read from the files.
    }
    await this.scan(cached);
  }

  /** Catches up with what other processes and people have done. */
  async scan(known: ReadonlyMap<string, Entry> = this.#entries): Promise<void> {
    const [gone, changed] = [new Set(this.#entries.keys()), [] as string[]];
    let count = 0;
    for await (const name of jsonNamesIn(this.#root)) {
      gone.delete(name);
      const entry = known.get(name);
      if (entry?.signature !== this.#signatureOf(name).signature) changed.push(name);
      else if (!this.#entries.has(name)) this.#set(name, entry);
      // Waiting for each file's status would take several times as long, so timers get a turn only now and then.
      if (++count % LINES_AT_ONCE === 0) await nextTurn();
    }
    for (const name of gone) this.forget(name);
    await pMap(changed, (name) => this.read(name).catch(() => this.forget(name)), { concurrency: READS_AT_ONCE });
  }

  /** Reads one file afresh, as `resultFileAt` does. */
  async read(name: string): Promise<(ResultFile & { output: Output }) | null | undefined> {
    const { signature, size } = this.#signatureOf(name);
    const stored = size > LARGEST_RESULT_BYTES ? null : await resultFileAt(this.#root, name);
    if (stored === undefined) return void this.forget(name);
    if (this.#entries.get(name)?.signature !== signature) {
      this.#set(name, { name, signature, output: stored ? outputOf(name, stored) : undefined });
      this.#isCacheCurrent = false;
    }
    const { output } = this.#entries.get(name)!;
    return stored && output ? { ...stored, output } : null;
  }

  forget(name: string): void {
    this.#set(name, undefined);
  }

  async writeCache(): Promise<void> {
    if (this.#isCacheCurrent) return;
    this.#isCacheCurrent = true;
    const lines = inChunks([...this.#entries.values()], (entry) => `${JSON.stringify(entry)}\n`);
    await writeStreamed(join(this.#root, CACHE_FILE), lines);
  }

  async writeIndex(): Promise<void> {
    const charts = [...this.#entries.values()].flatMap(({ output }) => (output?.indexLine ? output : []));
    const lines = inChunks(charts.sort(inIndexOrder), ({ indexLine }) => indexLine!, INDEX_HEADER);
    await writeStreamed(join(this.#root, INDEX_FILE), lines);
  }

  #signatureOf(name: string): { signature: string; size: number } {
    const { ino, size = 0, mtimeMs } = statSync(join(this.#root, `${name}.json`), { throwIfNoEntry: false }) ?? {};
    return { signature: `${ino} ${size} ${mtimeMs}`, size };
  }

  #set(name: string, entry: Entry | undefined): void {
    const earlier = this.#entries.get(name)?.output;
    if (earlier) this.#events.delete(earlier);
    if (entry) this.#entries.set(name, entry);
    else this.#entries.delete(name);
    if (entry?.output) this.#events.add(entry.output);
  }
}
