import { type Running, type Services, subscribe } from "@unchart/queue";
import { Router } from "express";
import { chartRoutes } from "./charts.ts";
import { type Listening, listen } from "./server.ts";

export { type Listening, listen } from "./server.ts";

export async function startApi(services: Services, listening: Listening): Promise<Running> {
  const changes = await subscribe(services.redis, ["updated", "ended"]);
  services.metrics.watchQueues(services.queues, services.charts);
  try {
    const server = await listen(services, listening, Router().use("/v1/charts", chartRoutes(services, changes)));
    return { close: () => server.close().finally(changes.close) };
  } catch (error) {
    changes.close();
    throw error;
  }
}
