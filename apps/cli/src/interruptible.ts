import { Pool, type Resources } from "@unchart/pipeline";
import { untilSignalled } from "./signals.ts";

export const INTERRUPTED = 130;

/** Runs work that needs the intake processes, and ends them when it does or at Ctrl-C. Gives the exit status. */
export async function interruptible(
  resources: Resources,
  work: (pool: Pool, signal: AbortSignal) => Promise<number>,
): Promise<number> {
  const pool = new Pool(resources.processes, resources);
  const interrupt = new AbortController();
  // The work stops first, so that the death of the pool's processes is not kept as a page's fault.
  const stop = (): void => {
    interrupt.abort();
    pool.close();
  };
  void untilSignalled().then(stop);
  try {
    return await work(pool, interrupt.signal);
  } catch (error) {
    if (interrupt.signal.aborted) return INTERRUPTED;
    throw error;
  } finally {
    stop();
  }
}
