// A submission under an idempotency key that a batch has already.
import type { Changes } from "@unchart/client";
import { idOf } from "@unchart/pipeline";
import { type BatchRecord, type Input, readInput, type Services } from "@unchart/queue";
import { Problem } from "../problem.ts";

export type Caps = Pick<Changes, "maxCalls" | "maxDollars">;

export interface Terms extends Caps {
  estimate: boolean;
  webhook?: string | undefined;
}

export function capsIn({ maxCalls, maxDollars }: Caps): Caps {
  return { maxCalls, maxDollars };
}

/** What the caller said of an input. It leaves out the names that are derived, which releases derive in other ways. */
function gistOf({ id, file, from, metadata }: Input): string {
  const isFetched = typeof from === "object" && "source" in from;
  return idOf(from, isFetched ? "" : file, id === file ? "" : id, metadata);
}

async function areSameInputs(
  { storage }: Services,
  { id, submitted }: BatchRecord,
  inputs: AsyncIterable<Input>,
): Promise<boolean> {
  const [earlier, later] = [new Set<string>(), new Set<string>()];
  for (let index = 0; index < submitted; index++)
    earlier.add(gistOf(await readInput(storage, { id, key: String(index) })));
  for await (const input of inputs) {
    const gist = gistOf(input);
    if (!earlier.has(gist)) return false;
    later.add(gist);
  }
  return later.size === earlier.size;
}

/** A plain repeat changes nothing. A new cap applies, and a submission that asks for no estimate ends the estimating. */
async function applyTerms({ batches }: Services, id: string, terms: Terms): Promise<void> {
  const { fields } = await batches.snapshot(id);
  const submittedBudget = JSON.stringify(capsIn(terms));
  const hasNewCap = submittedBudget !== "{}" && submittedBudget !== fields.submittedBudget;
  const endsEstimate = fields.estimating !== undefined && !terms.estimate;
  if (!hasNewCap && !endsEstimate) return;
  const pausedFor = fields.reason ? (JSON.parse(fields.reason) as { code: string }).code : undefined;
  const resumes = pausedFor === "estimated" ? endsEstimate : pausedFor === "over-budget" && !terms.estimate;
  await batches.control(id, resumes ? "running" : undefined, {
    ...(hasNewCap && { ...capsIn(terms), submittedBudget }),
    ...(endsEstimate && { estimating: null }),
  });
}

export async function resubmit(
  services: Services,
  id: string,
  inputs: AsyncIterable<Input>,
  terms: Terms,
): Promise<void> {
  const record = (await services.batches.record(id))!;
  const reused = (how: string): Problem =>
    new Problem(422, "key-reused", `the Idempotency-Key was used for batch ${id}, ${how}; use a new key`);
  if (!(await areSameInputs(services, record, inputs))) throw reused("whose inputs are different");
  if (terms.webhook && terms.webhook !== record.webhook) throw reused("which does not have this webhook");
  await applyTerms(services, id, terms);
}
