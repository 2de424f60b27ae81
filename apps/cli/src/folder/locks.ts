import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { complain } from "../terminal.ts";
import { DATA_FOLDER } from "./layout.ts";

const LOOK_AGAIN_MS = 50;

interface Waiting {
  signal?: AbortSignal;
  /** Called once, if the lock is taken. */
  onWait?: () => void;
}

/** The lock of a killed process lapses after 10 seconds. So does that of a suspended one, which must then stop. */
async function tryLock(root: string, name: string): Promise<(() => Promise<void>) | undefined> {
  const onCompromised = (): never => {
    complain(`the lock on ${root} was lost, so this stops; the same command goes on from here`);
    process.exit(1);
  };
  await mkdir(join(root, DATA_FOLDER), { recursive: true });
  return lockfile.lock(join(root, DATA_FOLDER, name), { realpath: false, onCompromised }).catch((error) => {
    if (error.code !== "ELOCKED") throw error;
    return undefined;
  });
}

async function withLock<T>(root: string, name: string, work: () => Promise<T>, waiting: Waiting = {}): Promise<T> {
  for (let tries = 0; ; tries++) {
    const release = await tryLock(root, name);
    if (release) return work().finally(release);
    if (tries === 0) waiting.onWait?.();
    await sleep(LOOK_AGAIN_MS, undefined, { signal: waiting.signal });
  }
}

/** Runs into one folder take turns, so that each knows every name that is taken and pays for no reply twice. */
export function withRunLock<T>(root: string, signal: AbortSignal, run: () => Promise<T>): Promise<T> {
  const onWait = (): void => complain(`waiting for another run into ${root} to end`);
  return withLock(root, "run", run, { signal, onWait });
}

/** Held while one document's files change, since people may review while a run goes on. */
export function withWriteLock<T>(root: string, write: () => Promise<T>): Promise<T> {
  return withLock(root, "write", write);
}
