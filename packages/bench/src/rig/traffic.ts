import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type Client } from "@unchart/client";
import type { Result } from "@unchart/table";
import pTimeout, { TimeoutError } from "p-timeout";
import { tokenUpload } from "./tokens.ts";

const LOOK_AGAIN_MS = 250;
const SLOWEST_ANSWER_MS = 60_000;
const LOOSE_CAP = 1_000_000;

export interface Ending {
  token: number;
  status: string;
  result?: Result | null;
  code?: string | undefined;
  wasCancelled?: boolean;
}

/** Work that the server has accepted. */
export interface Order {
  /** How its charts ended, once all have. */
  endings(): Promise<Ending[] | undefined>;
}

/** Asks again after an outage, as a careful client would. Any other error is a fault of the server. */
export async function insist<T>(ask: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (;;) {
    try {
      return await pTimeout(ask(), { milliseconds: SLOWEST_ANSWER_MS });
    } catch (error) {
      // A fault may be over by the time that the server looks for its cause, which makes a 500 of a 503.
      if (error instanceof TimeoutError || (error instanceof ApiError && error.status > 0 && error.status < 500))
        throw error;
      await sleep(LOOK_AGAIN_MS, undefined, { signal });
    }
  }
}

export async function orderChart(client: Client, token: number, cancels: boolean, signal: AbortSignal): Promise<Order> {
  const { content, name } = await tokenUpload(token);
  const { id } = await insist(() => client.submitChart(content, name), signal);
  if (cancels) await sleep(token % 700).then(() => insist(() => client.cancelChart(id), signal));
  return {
    async endings() {
      const { status, result, error } = await insist(() => client.chart(id), signal);
      const isOpen = status === "queued" || status === "running";
      return isOpen ? undefined : [{ token, status, result, code: error?.code, wasCancelled: cancels }];
    },
  };
}

export async function orderBatch(client: Client, tokens: number[], signal: AbortSignal): Promise<Order> {
  const files = await Promise.all(tokens.map(tokenUpload));
  // Under a cap, however loose, each call is charged in storage first.
  const maxCalls = tokens[0]! % 4 === 1 ? LOOSE_CAP : undefined;
  const { id } = await insist(() => client.submit({ files, maxCalls, idempotencyKey: `from ${tokens[0]}` }), signal);
  async function endings(): Promise<Ending[] | undefined> {
    const isOver = async (): Promise<boolean> => {
      const { status, restoring } = await client.status(id);
      return status === "done" && !restoring;
    };
    if (!(await isOver())) return undefined;
    const pages = await Promise.all([client.charts(id), client.charts(id, { status: "failed" })]);
    const charts = await Promise.all(pages.flatMap(({ items }) => items.map(({ key }) => client.batchChart(id, key))));
    // Redis may have gone back meanwhile.
    if (charts.length < tokens.length && !(await isOver())) return undefined;
    return charts
      .map(({ origin, status, result, error }) => ({
        token: Number.parseInt(origin.file, 10),
        status,
        result,
        code: error?.code,
      }))
      .sort((a, b) => a.token - b.token);
  }
  return { endings: () => insist(endings, signal) };
}

export async function untilEnded(order: Order, signal: AbortSignal): Promise<Ending[]> {
  for (;;) {
    const endings = await order.endings();
    if (endings) return endings;
    await sleep(LOOK_AGAIN_MS, undefined, { signal });
  }
}
