import { setTimeout as sleep } from "node:timers/promises";
import type { Usage } from "@unchart/table";
import { ModelError, type Reply } from "@unchart/vlm";
import { type Failure, raise, UnchartError } from "../failure.ts";
import type { Settings } from "../settings.ts";

// No provider states an image's tokens beforehand. The dearest known rate comes to about 48,000 at our largest size.
const MOST_INPUT_TOKENS = 50_000;
const LOOK_AGAIN_MS = 50;

export interface Budget {
  maxCalls?: number | undefined;
  maxDollars?: number | undefined;
}

/** What a call is charged: its stated usage, the most that it can have cost, or nothing. */
export type Charge = Usage | "unconfirmed" | "free";

export type Reservation = { settle(charge: Charge): Promise<void> } | { refusal: Failure } | "wait";

/** Sets money aside before each call. It says to wait while calls under way may yet give some back. */
export type Ledger = (mostDollars: number) => Promise<Reservation>;

export function dollarsFor(model: string, { price }: Settings, inputTokens: number, outputTokens: number): number {
  return (inputTokens * (price[model]?.input ?? 0) + outputTokens * (price[model]?.output ?? 0)) / 1e6;
}

/** Every model that may be called. */
export function namedModels({ models, escalate }: Settings): readonly string[] {
  return escalate ? [...models, escalate] : models;
}

/** The usage with its cost, unless the provider has stated one or the model has no price. */
export function priced(usage: Usage, model: string, settings: Settings): Usage {
  if (usage.dollars !== undefined || !settings.price[model]) return usage;
  return { ...usage, dollars: dollarsFor(model, settings, usage.inputTokens, usage.outputTokens) };
}

export function unpricedModel(settings: Settings): string | undefined {
  return namedModels(settings).find((model) => !settings.price[model]);
}

/** Checks that the budget can be kept. Under one, no call is made ahead of need, since a cut call states no cost. */
export function settingsUnder({ maxCalls, maxDollars }: Budget, settings: Settings): Settings {
  const unpriced = unpricedModel(settings);
  if (maxDollars !== undefined && unpriced) {
    throw new UnchartError("bad-usage", `a budget in dollars needs a price: run with --price ${unpriced}=IN/OUT`);
  }
  return maxCalls === undefined && maxDollars === undefined ? settings : { ...settings, lookahead: 0 };
}

export function overBudget(unit: "calls" | "dollars"): Failure {
  return { code: "over-budget", message: `another call could pass the budget in ${unit}; raise it to go on` };
}

async function reserve(
  ledger: Ledger,
  mostDollars: number,
  signal: AbortSignal,
): Promise<(charge: Charge) => Promise<void>> {
  for (;;) {
    signal.throwIfAborted();
    const answer = await ledger(mostDollars);
    if (answer !== "wait") return "refusal" in answer ? raise(answer.refusal) : answer.settle;
    await sleep(LOOK_AGAIN_MS, undefined, { signal });
  }
}

/** Makes the call only if the budget would hold even at its dearest. */
export async function withinBudget(
  ledger: Ledger,
  { model, settings, signal }: { model: string; settings: Settings; signal: AbortSignal },
  call: () => Promise<Reply>,
): Promise<Reply> {
  const settle = await reserve(ledger, dollarsFor(model, settings, MOST_INPUT_TOKENS, settings.maxTokens), signal);
  let charge: Charge = "unconfirmed";
  try {
    const reply = await call();
    if (reply.usage.inputTokens > 0) charge = reply.usage;
    return reply;
  } catch (error) {
    if (error instanceof ModelError && !error.mayBeBilled) charge = "free";
    throw error;
  } finally {
    await settle(charge);
  }
}

/** The ledger of one process. */
export function localLedger({ maxCalls = Infinity, maxDollars = Infinity }: Budget): Ledger {
  let [calls, dollars, underWay] = [0, 0, 0];
  return async (mostDollars) => {
    const unit = calls + 1 > maxCalls ? "calls" : dollars + mostDollars > maxDollars ? "dollars" : undefined;
    if (unit) return underWay > 0 ? "wait" : { refusal: overBudget(unit) };
    calls++;
    underWay++;
    dollars += mostDollars;
    return {
      async settle(charge) {
        underWay--;
        if (charge === "free") calls--;
        if (charge !== "unconfirmed") dollars += (charge === "free" ? 0 : (charge.dollars ?? 0)) - mostDollars;
      },
    };
  };
}
