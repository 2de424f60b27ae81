import {
  type Entry,
  FIRST_BOXED,
  type Standing,
  settle,
  standingOf,
  type Thread,
  threadsBeyond,
  threadsOf,
} from "@unchart/review";
import type { Storage } from "@unchart/storage";
import { type Box, type Origin, type Result, upgraded } from "@unchart/table";
import { keys } from "../identity.ts";
import { keysUnder, readLog } from "./log.ts";

/** Fields belong to the whole document, and have the log of this page. */
const FIELDS_PAGE = 0;

export type Placed = Result & { origin: Origin };

/** A figure by its latest reading or, if only people have found it, by its number. */
export interface Subject {
  origin: Pick<Origin, "file" | "hash" | "page" | "figure">;
  latest?: Placed | undefined;
  /** The boxes of the other figures that were found on its page, which have a claim to corrections too. */
  neighbours?: readonly Box[];
}

/** The boxes of the found figures that share a page with this one, out of all those of its document. */
export function neighboursOf(
  { page, figure }: Pick<Origin, "page" | "figure">,
  places: readonly Pick<Origin, "page" | "figure" | "box">[],
): Box[] {
  const others = places.filter((other) => other.page === page && other.figure !== figure && other.figure < FIRST_BOXED);
  return others.map(({ box }) => box);
}

export function logOf({ origin, latest }: Subject): string {
  return keys.corrections(origin.hash, latest?.fields ? FIELDS_PAGE : origin.page);
}

export function threadIn(log: readonly Entry[], { origin, latest, neighbours = [] }: Subject): Thread | undefined {
  const threads = threadsOf(log);
  if (!latest) return threads.find(({ number }) => number === origin.figure);
  return latest.fields ? threads[0] : settle(threads, [latest.origin.box, ...neighbours])[0];
}

/** The origin is the subject's, since the same content may have been corrected under another name. */
export function standingIn(log: readonly Entry[], subject: Subject): (Standing & { result: Placed }) | undefined {
  const { latest } = subject;
  const entries = threadIn(log, subject)?.entries;
  if (!latest && !entries) return undefined;
  const standing = standingOf(latest, entries ?? []);
  const { file, figure } = subject.origin;
  const origin = latest?.origin ?? { ...standing.result.origin!, file, figure, whole: false };
  return { ...standing, result: { ...standing.result, origin } };
}

export async function standingAt(storage: Storage, subject: Subject): Promise<ReturnType<typeof standingIn>> {
  return standingIn(await readLog<Entry>(storage, logOf(subject)), subject);
}

/** The reading with all that people have done to it. Every export goes through this or `standingAt`. */
export async function corrected(storage: Storage, reading: Placed, neighbours?: readonly Box[]): Promise<Placed> {
  const subject = { origin: reading.origin, latest: reading, neighbours };
  const log = await readLog<Entry>(storage, logOf(subject));
  return log.length === 0 ? upgraded(reading) : standingIn(log, subject)!.result;
}

/** The document's figures that people have worked on and that are not among those found. */
export async function figuresBeyond(
  storage: Storage,
  { file, hash }: Pick<Origin, "file" | "hash">,
  found: readonly Pick<Origin, "page" | "box">[],
): Promise<Origin[]> {
  const start = keys.corrections(hash);
  const pages = new Set((await keysUnder(storage, start)).map((key) => Number.parseInt(key.slice(start.length), 10)));
  pages.delete(FIELDS_PAGE);
  const origins: Origin[] = [];
  for (const page of [...pages].sort((a, b) => a - b)) {
    const threads = threadsOf(await readLog<Entry>(storage, keys.corrections(hash, page)));
    const boxes = found.flatMap((origin) => (origin.page === page ? [origin.box] : []));
    for (const { origin, number } of threadsBeyond(threads, boxes))
      origins.push({ ...origin, file, figure: number, whole: false });
  }
  return origins;
}
