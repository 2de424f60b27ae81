import { setTimeout as sleep } from "node:timers/promises";
import { ModelError, type Reply } from "@unchart/vlm";
import type { Resources } from "../settings.ts";
import { withRetries } from "../steps/retry.ts";
import type { Caller } from "../steps/sample.ts";
import type { Task } from "../task.ts";
import { type Ledger, localLedger, withinBudget } from "./budget.ts";

const HOLD_WITHOUT_ADVICE_MS = 1000;
const LONGEST_HOLD_MS = 30 * 60_000;

/** Keeps, for each model, the time before which no call may start. */
export interface Pacer {
  /** Gives 0 and puts that time `gapMs` ahead, or else how long it is until then. */
  turn(model: string, gapMs: number): Promise<number>;
  hold(model: string, ms: number): Promise<void>;
}

function localPacer(): Pacer {
  const next = new Map<string, number>();
  const hold = async (model: string, ms: number): Promise<void> => {
    next.set(model, Math.max(next.get(model) ?? 0, Date.now() + ms));
  };
  return {
    hold,
    async turn(model, gapMs) {
      const wait = Math.max(0, (next.get(model) ?? 0) - Date.now());
      if (wait === 0) await hold(model, gapMs);
      return wait;
    },
  };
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
      for (let wait = await pacer.turn(model, gapMs); wait > 0; wait = await pacer.turn(model, gapMs)) {
        await sleep(wait, undefined, { signal });
      }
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
