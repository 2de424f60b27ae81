import { setTimeout as sleep } from "node:timers/promises";
import { ModelError, type Reply } from "@unchart/vlm";
import type { Resources } from "../settings.ts";
import { withRetries } from "../steps/retry.ts";
import type { Caller } from "../steps/sample.ts";
import type { Task } from "../task.ts";
import { type Ledger, localLedger, withinBudget } from "./budget.ts";

const HOLD_WITHOUT_ADVICE_MS = 1000;
const LONGEST_HOLD_MS = 30 * 60_000;

/** Spaces out the calls to each model. Both methods give the milliseconds to wait. */
export interface Pacer {
  /** Books the next free moment, and keeps `gapMs` after it free. */
  turn(model: string, gapMs: number): Promise<number>;
  /** Holds all calls back for at least `ms` from now. With 0, it only asks. */
  hold(model: string, ms: number): Promise<number>;
}

function localPacer(): Pacer {
  const [booked, held] = [new Map<string, number>(), new Map<string, number>()];
  const waitIn = (times: Map<string, number>, model: string): number =>
    Math.max(0, (times.get(model) ?? 0) - Date.now());
  return {
    async turn(model, gapMs) {
      const wait = waitIn(booked, model);
      booked.set(model, Date.now() + wait + gapMs);
      return wait;
    },
    async hold(model, ms) {
      const wait = Math.max(ms, waitIn(held, model));
      if (ms > 0) held.set(model, Date.now() + wait);
      return wait;
    },
  };
}

async function untilTurn(pacer: Pacer, model: string, gapMs: number, signal: AbortSignal): Promise<void> {
  for (;;) {
    if (gapMs > 0) await sleep(await pacer.turn(model, gapMs), undefined, { signal });
    const held = await pacer.hold(model, 0);
    if (held === 0) return;
    await sleep(held, undefined, { signal });
  }
}

/** Each try waits its turn and is paid for from the task's ledger. One caller's 429 holds back all who share the pacer. */
export function createCaller(
  { requestsPerMinute }: Pick<Resources, "requestsPerMinute">,
  pacer: Pacer,
  ledgerOf: (task: Task) => Ledger | undefined,
): Caller {
  const gapMs = requestsPerMinute ? Math.ceil(60_000 / requestsPerMinute) : 0;
  return (call, signal, task, { model }) => {
    const ledger = ledgerOf(task);
    async function tryOnce(): Promise<Reply> {
      await untilTurn(pacer, model, gapMs, signal);
      try {
        return await (ledger ? withinBudget(ledger, { model, settings: task.settings, signal }, call) : call());
      } catch (error) {
        if (error instanceof ModelError && error.code === "rate-limited") {
          await pacer.hold(model, Math.min(LONGEST_HOLD_MS, Math.ceil(error.retryAfterMs ?? HOLD_WITHOUT_ADVICE_MS)));
        }
        throw error;
      }
    }
    return withRetries(tryOnce, signal);
  };
}

/** For a run in one process, whose budget is the run's own. */
export function localCaller(resources: Resources): Caller {
  const ledger = localLedger(resources);
  return createCaller(resources, localPacer(), () => ledger);
}
