import { type Box, type Origin, type Result, upgraded } from "@unchart/table";
import { replay, type Step } from "./history.ts";
import type { Entry, Rebase, Sheet } from "./operations.ts";
import { FIRST_BOXED, type Footprint, footprintOf, settle } from "./places.ts";
import { resultOf } from "./publish.ts";
import { rebase } from "./rebase.ts";
import { sheetOf } from "./sheet.ts";

/** One figure's entries. It is known by its place on the page, which outlasts settings and versions. */
export interface Thread {
  id: string;
  /** What the figure is numbered if no reading finds it. */
  number: number;
  origin: Origin;
  footprint: Footprint;
  entries: Entry[];
}

/**
 * Where the thread's table lay, as people left it while the figure was still read as at first. Later work does not
 * count, so that no edit moves a thread from one figure to another.
 */
function footprintOfThread(entries: readonly Entry[]): Footprint {
  const [first] = entries as [Entry];
  const { reading } = first.operations[0] as Rebase;
  const asRead = footprintOf(reading);
  if (!reading.origin!.whole) return asRead;
  const later = entries.findIndex(({ latest }) => latest !== first.latest);
  const sheet = replay(later < 0 ? entries : entries.slice(0, later)).sheets.at(-1);
  return sheet ? { ...asRead, marks: footprintOf(resultOf(sheet)).marks } : asRead;
}

export function threadsOf(log: readonly Entry[]): Thread[] {
  const threads = new Map<string, Entry[]>();
  for (const entry of log) {
    if (!threads.has(entry.thread) && entry.operations[0]?.type === "rebase") threads.set(entry.thread, []);
    threads.get(entry.thread)?.push(entry);
  }
  return [...threads].map(([id, entries], index) => ({
    id,
    number: FIRST_BOXED + index,
    origin: (entries[0]!.operations[0] as Rebase).reading.origin!,
    footprint: footprintOfThread(entries),
    entries,
  }));
}

/** The threads of the figures that were not found: people boxed them, or an earlier version saw them. */
export function threadsBeyond(threads: readonly Thread[], found: readonly Box[]): Thread[] {
  const taken = new Set(settle(threads, found));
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
    const reading = upgraded(latest ?? (entries[0]!.operations[0] as Rebase).reading);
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
