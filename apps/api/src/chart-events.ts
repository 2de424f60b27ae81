import { type ChartReport, reportSingle, type Services, type Subscription } from "@unchart/queue";
import type { Response } from "express";

// Also keeps proxies from closing a quiet stream, and makes up for a message lost in an outage.
const LOOK_EVERY_MS = 5000;

function isOpen({ status }: ChartReport): boolean {
  return status === "queued" || status === "running";
}

/** Sends the chart as server-sent events: `update` whenever it changes, and at last `end`. */
export async function streamChart(
  services: Services,
  changes: Subscription,
  id: string,
  response: Response,
): Promise<void> {
  response.writeHead(200, {
    "content-type": "text/event-stream",
    "cache-control": "no-store",
    "x-accel-buffering": "no",
  });
  let wake = (): void => {};
  const unwatch = changes.watch(id, () => wake());
  const timer = setInterval(() => wake(), LOOK_EVERY_MS);
  response.on("close", () => wake());
  try {
    let last = "";
    while (!response.closed) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const report = await reportSingle(services, id);
      if (!report) break;
      const data = JSON.stringify(report);
      response.write(data === last ? ":\n\n" : `event: ${isOpen(report) ? "update" : "end"}\ndata: ${data}\n\n`);
      last = data;
      if (!isOpen(report)) break;
      await woken;
    }
    response.end();
  } finally {
    unwatch();
    clearInterval(timer);
  }
}
