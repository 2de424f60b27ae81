import { type Budget, type Failure, type Ledger, localLedger } from "@unchart/pipeline";
import { batchLedger, type Services } from "@unchart/queue";
import { LRUCache } from "lru-cache";

const MOST_BATCHES = 1000;
const SERVER_SPENT: Failure = {
  code: "over-budget",
  message:
    "another call could pass the --max-calls or --max-dollars that the server was started with; restart it to go on",
};

function serverLedger(budget: Budget): Ledger | undefined {
  if (budget.maxCalls === undefined && budget.maxDollars === undefined) return undefined;
  const ledger = localLedger(budget);
  return async (mostDollars) => {
    const answer = await ledger(mostDollars);
    return answer !== "wait" && "refusal" in answer ? { refusal: SERVER_SPENT } : answer;
  };
}

/** A call must fit both budgets. */
function both(first: Ledger, second: Ledger): Ledger {
  return async (mostDollars) => {
    const outer = await first(mostDollars);
    if (outer === "wait" || "refusal" in outer) return outer;
    const inner = await second(mostDollars).catch(async (error: unknown) => {
      await outer.settle("free");
      throw error;
    });
    if (inner === "wait" || "refusal" in inner) return outer.settle("free").then(() => inner);
    return { settle: (charge) => outer.settle(charge).then(() => inner.settle(charge)) };
  };
}

/** Gives the ledger for a batch's calls, or for a single chart's. Both count against this process's own budget. */
export function ledgersOf(services: Services): (batch: string | undefined) => Ledger | undefined {
  const own = serverLedger(services.configuration.resources);
  const ofBatches = new LRUCache<string, Ledger>({
    max: MOST_BATCHES,
    memoMethod: (id) => (own ? both(own, batchLedger(services, id)) : batchLedger(services, id)),
  });
  return (batch) => (batch === undefined ? own : ofBatches.memo(batch));
}
