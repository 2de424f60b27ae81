import { setTimeout as sleep } from "node:timers/promises";
import { ModelError, type ModelErrorCode } from "@unchart/vlm";

const ATTEMPTS: Partial<Record<ModelErrorCode, number>> = {
  "model-broke": 6,
  "model-unreachable": 4,
  "model-timeout": 2,
};
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;
const RATE_LIMIT_PATIENCE_MS = 30 * 60_000;

/** Repeats a call while its failure may pass. Waiting out a rate limit uses up no attempt. */
export async function withRetries<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
  const started = Date.now();
  let failures = 0;
  for (let round = 0; ; round++) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      const isHopeless =
        error.code === "rate-limited"
          ? Date.now() - started > RATE_LIMIT_PATIENCE_MS
          : ++failures >= (ATTEMPTS[error.code] ?? 1);
      if (isHopeless) throw error;
      const backOff = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** round) * (0.5 + Math.random() / 2);
      await sleep(Math.min(RATE_LIMIT_PATIENCE_MS, Math.max(error.retryAfterMs ?? 0, backOff)), undefined, { signal });
    }
  }
}
