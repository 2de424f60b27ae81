// A log is a run of numbered files that are never changed. It needs no lock and no conditional write, which some
// S3 servers ignore: a writer adds a file under a name of its own, and takes it back if a rival has the same number.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { putJson, type Storage } from "@unchart/storage";
import { LRUCache } from "lru-cache";
import pMap from "p-map";

const LOG_VERSION = 1;
const DIGITS = 8;
const READS_AT_ONCE = 16;
const LONGEST_WAIT_MS = 500;

const recent = new LRUCache<string, object>({ maxSize: 16 * 2 ** 20 });
const turns = new Map<string, Promise<unknown>>();

export async function keysUnder(storage: Storage, prefix: string): Promise<string[]> {
  const keys: string[] = [];
  for await (const { key } of storage.list(prefix)) if (key.endsWith(".json")) keys.push(key);
  return keys;
}

/** Passing over a bad entry would quietly drop someone's work. */
function parsed(key: string, content: Buffer): object {
  try {
    const entry = JSON.parse(content.toString()) as { version: number };
    if (entry.version !== LOG_VERSION) throw new Error(`it is of version ${entry.version}`);
    return entry;
  } catch (error) {
    throw new Error(`${key} cannot be read: ${(error as Error).message}`);
  }
}

async function entriesAt<T>(storage: Storage, keys: readonly string[]): Promise<T[]> {
  async function read(key: string): Promise<T | undefined> {
    const content = recent.has(key) ? undefined : await storage.get(key);
    if (!content) return recent.get(key) as T | undefined;
    const entry = parsed(key, content);
    recent.set(key, entry, { size: content.length });
    return entry as T;
  }
  return (await pMap(keys, read, { concurrency: READS_AT_ONCE })).filter((entry) => entry !== undefined);
}

export async function readLog<T>(storage: Storage, prefix: string): Promise<T[]> {
  return entriesAt(storage, await keysUnder(storage, prefix));
}

type Next<T> = (log: T[]) => T | undefined;

async function contend<T>(storage: Storage, prefix: string, next: Next<T>): Promise<void> {
  for (let wait = 10; ; wait = Math.min(LONGEST_WAIT_MS, wait * 2)) {
    const keys = await keysUnder(storage, prefix);
    const entry = next(await entriesAt(storage, keys));
    if (!entry) return;
    const number = Number(keys.at(-1)?.slice(prefix.length, prefix.length + DIGITS) ?? 0) + 1;
    const slot = `${prefix}${String(number).padStart(DIGITS, "0")}.`;
    const key = `${slot}${randomBytes(8).toString("hex")}.json`;
    await putJson(storage, key, entry);
    if ((await keysUnder(storage, slot)).every((rival) => rival === key)) return;
    await storage.remove(key);
    await sleep(Math.random() * wait);
  }
}

/** Adds what `next` makes of the log as it stands. If another writer comes between, `next` is asked again. */
export function appendToLog<T extends { version: typeof LOG_VERSION }>(
  storage: Storage,
  prefix: string,
  next: Next<T>,
): Promise<void> {
  const start = (): Promise<void> => contend(storage, prefix, next);
  const turn = (turns.get(prefix) ?? Promise.resolve()).then(start, start);
  turns.set(prefix, turn);
  return turn.finally(() => turns.get(prefix) === turn && turns.delete(prefix));
}
