import { randomUUID } from "node:crypto";
import { type Charge, type Failure, type Ledger, overBudget } from "@unchart/pipeline";
import type { BatchStore } from "./store.ts";

// A dead worker's ticket lapses, so that others stop waiting for it to give money back.
const TICKET_MS = 12_000;

export const PAUSED: Failure = { code: "paused", message: "the batch was paused" };
const REASONS = [overBudget("calls"), overBudget("dollars")].map((reason) => JSON.stringify(reason));

/** What to add to the batch's totals, which hold the call at its dearest so far. */
function correctionsFor(charge: Charge, mostDollars: number): Record<string, number> {
  if (charge === "unconfirmed") return {};
  return { unconfirmed: -mostDollars, ...(charge === "free" ? { calls: -1 } : charge) };
}

/** The ledger that all workers share for one batch. */
export function batchLedger(batches: BatchStore, id: string): Ledger {
  return async (mostDollars) => {
    const ticket = randomUUID();
    const answer = await batches.run<"ok" | "wait" | "paused">(
      "reserve",
      id,
      ticket,
      mostDollars,
      TICKET_MS,
      ...REASONS,
    );
    if (answer === "wait") return answer;
    if (answer === "paused") return { refusal: PAUSED };
    // If Redis is away, the call stays charged at its dearest, and its reply must still be kept.
    const ignore = (): void => {};
    const renewing = setInterval(() => batches.run("renew", id, ticket, TICKET_MS).catch(ignore), TICKET_MS / 4);
    return {
      settle(charge) {
        clearInterval(renewing);
        return batches
          .run("charge", id, ticket, ...Object.entries(correctionsFor(charge, mostDollars)).flat())
          .catch(ignore);
      },
    };
  };
}
