import type { Batch } from "@unchart/client";
import { estimateOf } from "@unchart/pipeline";
import type { Services } from "../services.ts";
import type { BatchRecord } from "./records.ts";
import type { BatchState, Lane, Snapshot } from "./store.ts";

const SPARED = "retention spares this batch, because people have corrected its charts; delete it to be rid of it";

function numbersIn(fields: Record<string, string>): Record<string, number> {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, Number(value)]));
}

function progressOf(
  { fields, sizes }: Snapshot,
  lane: Lane,
): Record<"total" | "waiting" | "running" | "failed" | "cancelled", number> {
  const [waiting, running] = [Number(fields[`${lane}.waiting`] ?? 0), sizes[`${lane}.running`]!];
  const open =
    fields.state === "cancelled"
      ? { waiting: 0, running: 0, cancelled: waiting + running }
      : { waiting, running, cancelled: 0 };
  return { total: Number(fields[`${lane}.total`] ?? 0), ...open, failed: sizes[`${lane}.failed`]! };
}

/** The batch as callers see it, from one look at Redis. */
export async function reportBatch({ batches, configuration }: Services, id: string): Promise<Batch | undefined> {
  const snapshot = await batches.snapshot(id);
  const { fields, sizes } = snapshot;
  const status = fields.state as BatchState | undefined;
  if (!status || status === "deleted") return undefined;
  const { name, created, submitted, estimate, plan } = JSON.parse(fields.record!) as BatchRecord;
  const { priority, maxCalls, maxDollars, since, ...totals } = numbersIn(fields);
  const { pages = 0, unread = 0, cells = 0, trusted = 0, calls = 0, inputTokens = 0, outputTokens = 0 } = totals;
  const money = (amount = 0): number => Math.max(0, Number(amount.toFixed(9)));
  const reason = status === "running" ? snapshot.outage : fields.reason;
  return {
    id,
    name,
    status,
    reason: reason ? JSON.parse(reason) : undefined,
    restoring: fields.restoring !== undefined,
    created,
    ended: status === "done" || status === "cancelled" ? new Date(since!).toISOString() : undefined,
    priority: priority!,
    maxCalls,
    maxDollars,
    submitted,
    inputs: {
      ...progressOf(snapshot, "input"),
      charts: sizes["input.charts"]!,
      noCharts: sizes["input.no-charts"]!,
      passedOver: sizes["input.passed-over"]!,
      unpacked: sizes["input.unpacked"]!,
    },
    pages,
    charts: { ...progressOf(snapshot, "chart"), done: sizes["chart.done"]! - unread, unread },
    cells: { total: cells, trusted },
    errors: numbersIn(snapshot.errors),
    spent: {
      calls,
      inputTokens,
      outputTokens,
      dollars: money(totals.dollars),
      unconfirmedDollars: money(totals.unconfirmed),
    },
    estimate: estimate
      ? estimateOf(numbersIn(snapshot.forecast), { ...configuration, settings: plan.settings })
      : undefined,
    spared: fields.spared && status !== "running" ? SPARED : undefined,
    webhook: fields.webhook ? JSON.parse(fields.webhook) : undefined,
  };
}
