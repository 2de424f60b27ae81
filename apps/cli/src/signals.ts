import { constants } from "node:os";

/**
 * Resolves at the first SIGINT or SIGTERM, and ends the process at the second. The listeners must stay: a file write
 * that is under way has one of its own, which kills the process if it finds itself alone.
 */
export function untilSignalled(): Promise<void> {
  let wasHeard = false;
  return new Promise((resolve) => {
    for (const name of ["SIGINT", "SIGTERM"] as const) {
      process.on(name, () => {
        if (wasHeard) process.exit(128 + constants.signals[name]);
        wasHeard = true;
        resolve();
      });
    }
  });
}
