import { realpathSync } from "node:fs";
import { join } from "node:path";
import {
  figuresBeyond,
  locationKey,
  neighboursOf,
  type PageFilter,
  type Placed,
  type Report,
  standingAt,
} from "@unchart/pipeline";
import { FIRST_BOXED } from "@unchart/review";
import { figureSuffix, type Result } from "@unchart/table";
import pMap from "p-map";
import { FolderReview } from "../review/folder-review.ts";
import { hasRoomFor, type Means, removeFiles, saveFiles } from "./chart-files.ts";
import { Listing, type Output } from "./listing.ts";
import { withWriteLock } from "./locks.ts";
import { type Input, Ownership } from "./ownership.ts";
import { stampOf } from "./result-file.ts";

const LOGS_AT_ONCE = 8;

/** What is being read into the folder. */
export interface Scope {
  isFields?: boolean;
  pages?: PageFilter | undefined;
}

export interface Written {
  /** As people have corrected it, and under the name by which the folder knows its input. */
  report: Report;
  /** Of each result below the folder, less its extension. */
  names: string[];
}

function renamed(result: Result, file: string): Placed {
  return { ...result, origin: { ...result.origin!, file } };
}

/** The folder that `--out` names. It replaces and removes only what it wrote for the same input. */
export class OutputFolder {
  readonly root: string;
  readonly listing: Listing;
  readonly #means: Means;
  readonly #scope: Scope;
  readonly #review: FolderReview;
  readonly #ownership: Ownership;
  /** The zips that this run has opened, those with a part that it could not, and the entries that it has met. */
  readonly #zips = { opened: new Set<string>(), damaged: new Set<string>(), entries: new Set<string>() };

  private constructor(root: string, oldStarts: readonly string[], means: Means, scope: Scope) {
    this.root = root;
    this.#means = means;
    this.#scope = scope;
    this.#review = new FolderReview(root);
    this.#ownership = new Ownership(root, oldStarts);
    this.listing = new Listing(root, this.#ownership);
  }

  static async open(root: string, means: Means, scope: Scope = {}): Promise<OutputFolder> {
    const oldStarts = (await new FolderReview(root).runs()).flatMap(({ cwd, stamps }) => (stamps ? [] : cwd));
    const folder = new OutputFolder(realpathSync.native(root), oldStarts, means, scope);
    await folder.listing.open();
    return folder;
  }

  /** Makes an input's outputs what the report says. One that could not be opened keeps those that it has. */
  async write(read: Report): Promise<Written> {
    const { file, relative, location, hash, status } = read;
    if (location?.entry !== undefined) {
      this.#zips.opened.add(location.path);
      this.#zips.entries.add(locationKey(location));
    }
    if (location && status === "failed" && !hash) this.#zips.damaged.add(location.path);
    if (!hash) return { report: read, names: [] };
    const input = { file, relative, location, hash, isFields: this.#scope.isFields ?? false };
    return withWriteLock(this.root, () => this.#replaceAll(input, read));
  }

  /** For when every input has been read: a zip that has lost an entry is a revised file too. */
  async removeLostEntries(): Promise<void> {
    const { opened, damaged, entries } = this.#zips;
    const whole = new Set([...opened].filter((path) => !damaged.has(path)));
    for (const [{ name }, location] of this.#ownership.inZips(whole, { isFields: this.#scope.isFields ?? false }))
      if (!entries.has(locationKey(location))) await withWriteLock(this.root, () => this.#remove(name));
  }

  /** Adds a figure that only people have found, unless a run has since read another revision. Needs the write lock. */
  async addBoxed(input: Input, result: Result): Promise<{ name: string; result: Placed } | undefined> {
    await this.listing.scan();
    const own = this.#ownership.outputsOf(input);
    if (own.some(({ hash }) => hash !== input.hash)) return undefined;
    const placed = renamed(result, this.#ownership.fileOf(input, own));
    return { name: await this.#save(input, placed, own), result: placed };
  }

  async #replaceAll(input: Input, read: Report): Promise<Written> {
    const earlier = this.#ownership.outputsOf(input);
    const file = this.#ownership.fileOf(input, earlier);
    const isChosen = this.#scope.pages ?? (() => true);
    const places = read.results.map(({ origin }) => origin!);
    const correct = async (reading: Result): Promise<Placed> =>
      (await this.#review.apply(renamed(reading, file), neighboursOf(reading.origin!, places))) as Placed;
    const results = await pMap(read.results, correct, { concurrency: LOGS_AT_ONCE });
    // What this run did not read, or failed to, still stands if the content is the same.
    const kept = earlier.filter(
      ({ hash, page, figure }) =>
        hash === input.hash &&
        (!isChosen(page) || (figure < FIRST_BOXED && read.failures.some((failure) => failure.page === page))),
    );
    const found = [
      ...results.map(({ origin }) => origin),
      ...kept.filter((output) => !results.some(({ origin }) => figureSuffix(origin) === output.suffix)),
    ];
    const beyond = input.isFields ? [] : await figuresBeyond(this.#review.logs, { file, hash: input.hash }, found);
    for (const origin of beyond.filter(({ page }) => isChosen(page)))
      results.push((await standingAt(this.#review.logs, { origin }))!.result);

    const names: string[] = [];
    for (const result of results) names.push(await this.#save(input, result, earlier));
    for (const output of earlier)
      if (!names.includes(output.name) && !kept.includes(output)) await this.#remove(output.name);
    const status = read.status === "no-charts" && results.length > 0 ? "charts" : read.status;
    return { report: { ...read, file, results, status }, names };
  }

  /** Each name is checked on disk, since people and `review` may have written there since the listing. */
  async #save(input: Input, result: Placed, own: readonly Output[]): Promise<string> {
    for (const name of this.#ownership.namesFor(input, figureSuffix(result.origin), own)) {
      const [base, earlier] = [join(this.root, name), await this.listing.read(name)];
      const isFree = earlier
        ? this.#ownership.claimTo(earlier.output, input)
        : earlier !== null && hasRoomFor(base, result);
      if (!isFree) continue;
      const long = this.#means.long ?? own.some(({ stamp }) => stamp?.long);
      const stamp = input.location && { ...stampOf(this.root, name, input.location), ...(long && { long }) };
      await saveFiles(base, { result, stamp: stamp ?? earlier?.stamp }, earlier ?? undefined, this.#means);
      await this.listing.read(name);
      return name;
    }
    throw new Error("the stems of a name never run out");
  }

  async #remove(name: string): Promise<void> {
    const stored = await this.listing.read(name);
    if (stored) await removeFiles(join(this.root, name), stored);
    this.listing.forget(name);
  }
}
