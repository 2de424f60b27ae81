import { areaOf, type Box, intersectionOf, type Origin, type Result } from "@unchart/table";
import { replay, type Step } from "./history.ts";
import type { Entry, Rebase, Sheet } from "./operations.ts";
import { resultOf } from "./publish.ts";
import { rebase } from "./rebase.ts";
import { sheetOf } from "./sheet.ts";

/** Of two boxes' union. Above a half, a box cannot be the same as two panels side by side. */
const SAME_BOX = 0.6;
/** Figures that only a person found are numbered from here, clear of any that a rerun may find on the page. */
export const FIRST_BOXED = 101;

/** One figure's entries. It is known by its place on the page, which outlasts settings and versions. */
export interface Thread {
  id: string;
  /** What the figure is numbered if no reading finds it. */
  number: number;
  origin: Origin;
  entries: Entry[];
}

export function threadsOf(log: readonly Entry[]): Thread[] {
  const threads = new Map<string, Thread>();
  for (const entry of log) {
    const [first] = entry.operations;
    if (!threads.has(entry.thread) && first?.type === "rebase") {
      const number = FIRST_BOXED + threads.size;
      threads.set(entry.thread, { id: entry.thread, number, origin: first.reading.origin!, entries: [] });
    }
    threads.get(entry.thread)?.entries.push(entry);
  }
  return [...threads.values()];
}

function overlapOf(a: Box, b: Box): number {
  const shared = areaOf(intersectionOf(a, b));
  return shared / (areaOf(a) + areaOf(b) - shared);
}

/** The one that stands at this box, if any does. */
export function atBox<T extends { origin: Pick<Origin, "box"> }>(things: readonly T[], box: Box): T | undefined {
  const likeness = ({ origin }: T): number => overlapOf(origin.box, box);
  return things.filter((thing) => likeness(thing) > SAME_BOX).sort((a, b) => likeness(b) - likeness(a))[0];
}

/** The threads of the figures that were not found: people boxed them, or an earlier version saw them. */
export function threadsBeyond(threads: readonly Thread[], found: readonly Box[]): Thread[] {
  const taken = new Set(found.map((box) => atBox(threads, box)));
  return threads.filter((thread) => !taken.has(thread));
}

/** A figure as people have left it. */
export interface Standing {
  sheet: Sheet;
  /** What is exported. */
  result: Result;
  /** Changes whenever the sheet may have. A save names the revision that it was made on. */
  revision: string;
  /** What the next entry must start with, so that its edits are replayed on the reading that they were made on. */
  preface: Rebase[];
  /** Whether the latest reading says something else than the sheet's. */
  hasRerun: boolean;
  steps: Step[];
  canUndo: boolean;
  canRedo: boolean;
}

function isSameTable(a: Result, b: Result): boolean {
  const gist = ({ cells }: Result): string =>
    JSON.stringify(cells.map(({ row, column, value }) => [row, column, value]));
  return gist(a) === gist(b);
}

/**
 * A chart that a person has touched stays on the reading that they saw, whatever a rerun says: their edits were
 * made with the other cells in view. Fields stand alone, so they follow the latest reading. One of `latest` and
 * `entries` must have a reading.
 */
export function standingOf(latest: Result | undefined, entries: readonly Entry[]): Standing {
  const { sheets, readings, steps, canRedo } = replay(entries);
  const [last, own] = [entries.at(-1), sheets.at(-1)];
  const common = { revision: `${last?.id ?? ""}.${latest?.id ?? ""}`, steps, canRedo };
  if (!own || !last) {
    const reading = latest ?? (entries[0]!.operations[0] as Rebase).reading;
    const preface: Rebase[] = [{ type: "rebase", why: "first", reading }];
    return { ...common, sheet: sheetOf(reading), result: reading, preface, hasRerun: false, canUndo: false };
  }
  const isOther = latest !== undefined && latest.id !== own.reading.id;
  const preface: Rebase[] = isOther && latest.fields ? [{ type: "rebase", why: "rerun", reading: latest }] : [];
  const sheet = preface.reduce(rebase, own);
  const hasRerun = isOther && !readings.some((reading) => isSameTable(reading, latest));
  const review = {
    status: sheet.verdict ?? ("corrected" as const),
    by: last.by,
    at: last.at,
    latest: latest?.id,
    outdated: hasRerun && entries.every((entry) => entry.latest !== latest.id),
  };
  const canUndo = sheets.length > (latest ? 0 : 1);
  return { ...common, sheet, result: { ...resultOf(sheet), review }, preface, hasRerun, canUndo };
}
