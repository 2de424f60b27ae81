import { randomUUID } from "node:crypto";
import { type Charge, type Failure, type Ledger, overBudget } from "@unchart/pipeline";
import type { Services } from "../services.ts";
import { saveBatch } from "./saving.ts";

// A dead worker's ticket lapses, so that others stop waiting for it to give money back.
const TICKET_MS = 12_000;

export const PAUSED: Failure = { code: "paused", message: "the batch was paused" };
const REASONS = [overBudget("calls"), overBudget("dollars")].map((reason) => JSON.stringify(reason));

type Answer = "ok" | "save-first" | "wait" | "paused";

function ignore(): void {}

/** What to add to the batch's totals, which hold the call at its dearest so far. */
function correctionsFor(charge: Charge, mostDollars: number): Record<string, number> {
  if (charge === "unconfirmed") return {};
  return { unconfirmed: -mostDollars, ...(charge === "free" ? { calls: -1 } : charge) };
}

/** Each call waits for a run that starts after it. Those that come during one run share the next. */
function grouped(work: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= last.then(() => {
      next = undefined;
      return work();
    });
    last = next.catch(ignore);
    return next;
  };
}

/** The ledger that all workers share for one batch. A process keeps one for each, so that its calls share saves. */
export function batchLedger(services: Services, id: string): Ledger {
  const { batches } = services;
  const save = grouped(() => saveBatch(services, id));
  return async (mostDollars) => {
    const ticket = randomUUID();
    const answer = await batches.run<Answer>("reserve", id, ticket, mostDollars, TICKET_MS, ...REASONS);
    if (answer === "wait") return answer;
    if (answer === "paused") return { refusal: PAUSED };
    const renew = (): Promise<1 | null> => batches.run("renew", id, ticket, TICKET_MS);
    const renewing = setInterval(() => renew().catch(ignore), TICKET_MS / 4);
    function settle(charge: Charge): Promise<void> {
      clearInterval(renewing);
      // If Redis is away, the call stays charged at its dearest, and its reply must still be kept.
      return batches
        .run("charge", id, ticket, ...Object.entries(correctionsFor(charge, mostDollars)).flat())
        .catch(ignore);
    }
    if (answer === "ok") return { settle };
    // Under a cap the charge reaches storage before the call starts, so that no loss of Redis can forget it.
    try {
      await save();
      if (await renew()) return { settle };
    } catch (error) {
      await settle("free");
      throw error;
    }
    clearInterval(renewing);
    return "wait";
  };
}
