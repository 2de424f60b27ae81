import { setTimeout as sleep } from "node:timers/promises";
import { advanceItem, type Item, type Services } from "@unchart/queue";
import pMap from "p-map";

const QUIET_MS = 10_000;
const DUE_AT_ONCE = 200;
const STEPS_AT_ONCE = 16;
const LEAST_BACKLOG = { input: 8, chart: 16 };
const [SHORTEST_REST_MS, LONGEST_REST_MS] = [10, 200];

/** About as many jobs may wait as are being worked on, so the backlog grows with the workers and not with a batch. */
async function admit(services: Services): Promise<Item[]> {
  if ((await services.health.redisState()).isNearlyFull) return [];
  const [input, sample, aggregate] = await Promise.all([
    services.queues.load("input"),
    services.queues.load("sample"),
    services.queues.load("aggregate"),
  ]);
  const forInputs = Math.max(LEAST_BACKLOG.input, input.active) - input.waiting;
  const forCharts =
    Math.max(LEAST_BACKLOG.chart, sample.active) - sample.waiting - aggregate.waiting - aggregate.active;
  return (
    await Promise.all([services.batches.admit("input", forInputs), services.batches.admit("chart", forCharts)])
  ).flat();
}

/** Moves batches on until none has work waiting. An item whose step fails or is cut short comes due again. */
export async function driveBatches(services: Services, signal: AbortSignal): Promise<void> {
  const { batches, log } = services;
  const advance = (item: Item): Promise<void> =>
    advanceItem(services, item).catch(({ message }: Error) =>
      log.warn({ batch: item.id, item: item.key, reason: message }, "step failed"),
    );
  for (let rest = 0; !signal.aborted; ) {
    const [due, hasWaiting] = await Promise.all([batches.takeDue(QUIET_MS, DUE_AT_ONCE), batches.hasWaiting()]);
    const items = hasWaiting ? [...due, ...(await admit(services))] : due;
    if (items.length === 0 && !hasWaiting) return;
    await pMap(items, advance, { concurrency: STEPS_AT_ONCE });
    // Only a full helping shows that workers could have taken more, so anything less slows the asking down.
    const isFull = items.length >= LEAST_BACKLOG.input;
    rest = isFull ? rest / 2 : Math.min(LONGEST_REST_MS, Math.max(SHORTEST_REST_MS, rest * 1.5));
    if (rest >= 1) await sleep(rest);
  }
}
