// An output belongs to the place on disk where its input lies, however that was typed. If nothing lies there any
// more, it passes to an input of the same name and content, which has been moved.
import { realpathSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { type Location, locationKey, type SourceName } from "@unchart/pipeline";
import type { ListingEvents, Output } from "./listing.ts";
import { isFile, locate } from "./locate.ts";
import { inputOf } from "./result-file.ts";
import { stemsFor } from "./stems.ts";

/** A document that results are written for. Its charts and its fields are owned apart. */
export interface Input extends Pick<SourceName, "file" | "relative"> {
  /** Unknown for a document that 0.1.0 read and no run has read since. */
  location: Location | undefined;
  hash: string;
  isFields: boolean;
}

class Groups {
  readonly #groups = new Map<string, Output[]>();

  get(key: string): readonly Output[] {
    return this.#groups.get(key) ?? [];
  }

  add(key: string, output: Output): void {
    this.#groups.set(key, [...this.get(key), output]);
  }

  delete(key: string, output: Output): void {
    const others = this.get(key).filter((each) => each !== output);
    this.#groups.set(key, others);
  }

  all(): Output[] {
    return [...this.#groups.values()].flat();
  }
}

export function stemOf({ name, suffix }: Pick<Output, "name" | "suffix">): string {
  return suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

/** Some file systems ignore case and the form of accents. */
function folded(stem: string): string {
  return stem.normalize().toLowerCase();
}

function isOfKind({ indexLine }: Output, { isFields }: Pick<Input, "isFields">): boolean {
  return isFields === (indexLine === undefined);
}

/** Knows which input each output of a folder belongs to, and which names are left for another. */
export class Ownership implements ListingEvents {
  readonly #root: string;
  readonly #oldStarts: readonly string[];
  readonly #byInput = new Groups();
  readonly #byStem = new Groups();
  readonly #byFile = new Groups();

  /** `oldStarts` are the working folders of the runs that left no stamps. */
  constructor(root: string, oldStarts: readonly string[]) {
    this.#root = root;
    this.#oldStarts = oldStarts;
  }

  add(output: Output): void {
    for (const [groups, key] of this.#groupsOf(output)) groups.add(key, output);
  }

  delete(output: Output): void {
    for (const [groups, key] of this.#groupsOf(output)) groups.delete(key, output);
  }

  /** Those that were written for this input, in this or an earlier revision. */
  outputsOf(input: Input): Output[] {
    const stamped = input.location ? this.#byInput.get(locationKey(input.location)) : [];
    const own = stamped.filter((output) => isOfKind(output, input));
    let tried = 0;
    for (const stem of stemsFor(input.relative)) {
      const occupants = this.#byStem.get(folded(stem));
      if (++tried > 2 && occupants.length === 0) break;
      for (const output of occupants) {
        const claim = own.includes(output) ? undefined : this.claimTo(output, input);
        // Content alone cannot tell two copies of a document apart, so each takes one set of outputs.
        if (claim === "place" || (claim && !own.some(({ suffix }) => suffix === output.suffix))) own.push(output);
      }
    }
    return own;
  }

  /** By what the output is this input's, if it is. */
  claimTo(output: Output, input: Input): "place" | "content" | undefined {
    if (!isOfKind(output, input)) return undefined;
    const { location } = input;
    const byContent = output.hash === input.hash ? "content" : undefined;
    if (!location) return byContent;
    if (output.stamp) {
      const stamped = inputOf(this.#root, output.name, output.stamp);
      if (locationKey(stamped) === locationKey(location)) return "place";
      return isFile(stamped.path) ? undefined : byContent;
    }
    const old = this.#oldLocationOf(output);
    if (!old) return byContent;
    const isSameFile = isFile(location.path) && realpathSync(old.path) === realpathSync(location.path);
    return isSameFile && old.entry === location.entry ? "place" : undefined;
  }

  /**
   * What results call the input. Ids in exports are made from it, so it stays as it was first typed. Where that
   * already names another input, it is the whole path.
   */
  fileOf(input: Input, own: readonly Output[]): string {
    const [first] = own.toSorted((a, b) => a.figure - b.figure);
    const { file, location } = input;
    if (first || !location) return first?.file ?? file;
    const isTaken = this.#byFile.get(file).some((output) => {
      if (!output.stamp) return isOfKind(output, input);
      return output.stamp.name === output.name && inputOf(this.#root, output.name, output.stamp).path !== location.path;
    });
    return isTaken ? [location.path, location.entry].filter(Boolean).join("/") : file;
  }

  /** The names that a figure may have, the best first. A document's figures never share a stem with another's. */
  *namesFor(input: Input, suffix: string, own: readonly Output[]): Generator<string> {
    const earlier = own.filter((output) => output.suffix === suffix);
    yield* [...earlier.filter(({ hash }) => hash === input.hash), ...earlier].map(({ name }) => name);
    const isOpen = (stem: string): boolean =>
      this.#byStem.get(folded(stem)).every((output) => !output.suffix !== !suffix || this.claimTo(output, input));
    for (const stem of new Set(own.map(stemOf))) if (isOpen(stem)) yield stem + suffix;
    for (const stem of stemsFor(input.relative)) if (isOpen(stem)) yield stem + suffix;
  }

  /** The outputs whose inputs lay in these zips, each with that place. */
  inZips(paths: ReadonlySet<string>, kind: Pick<Input, "isFields">): [Output, Location][] {
    return (paths.size > 0 ? this.#byInput.all() : []).flatMap((output): [Output, Location][] => {
      const location = inputOf(this.#root, output.name, output.stamp!);
      return paths.has(location.path) && isOfKind(output, kind) ? [[output, location]] : [];
    });
  }

  #groupsOf(output: Output): [Groups, string][] {
    const { name, file, stamp } = output;
    const groups: [Groups, string][] = [
      [this.#byStem, folded(stemOf(output))],
      [this.#byFile, file],
    ];
    if (stamp?.name === name) groups.push([this.#byInput, locationKey(inputOf(this.#root, name, stamp))]);
    return groups;
  }

  /** A typed path tells the place only if it is absolute, or if all those runs started in one folder. */
  #oldLocationOf({ file }: Output): Location | undefined {
    const starts = isAbsolute(file) ? ["."] : this.#oldStarts;
    return new Set(starts.map((start) => resolve(start, file))).size === 1 ? locate(file, starts) : undefined;
  }
}
