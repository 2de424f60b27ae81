import type { Running, Services } from "@unchart/queue";
import { Router } from "express";
import { type Listening, serveHttp } from "./http.ts";
import { Problem } from "./problem.ts";

export type { Listening } from "./http.ts";

/** Serves health and metrics, which every role has, and the given routes. */
export async function listen(services: Services, listening: Listening, routes?: Router): Promise<Running> {
  const { redis, metrics, log } = services;
  const open = Router()
    .get("/healthz", (_request, response) => void response.json({ status: "ok" }))
    .get("/readyz", async (_request, response) => {
      await redis.ping();
      response.json({ status: "ok" });
    });
  const own = Router().get("/metrics", async (_request, response) => {
    response.type(metrics.registry.contentType).send(await metrics.registry.metrics());
  });
  function explain(error: Error): Problem {
    if (redis.status !== "ready")
      return new Problem(503, "redis-unreachable", "Redis is unreachable; try again shortly");
    log.error({ err: error }, "request failed");
    return new Problem(500, "internal", "the request failed; the server's log has the cause");
  }
  const served = await serveHttp(listening, { open, guarded: routes ? [own, routes] : [own], explain });
  log.info({ url: served.url }, "listening");
  return served;
}
