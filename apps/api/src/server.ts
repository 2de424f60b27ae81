import type { Dependency, Running, Services } from "@unchart/queue";
import { isOutOfSpace } from "@unchart/storage";
import { Router } from "express";
import { type Listening, serveHttp } from "./http.ts";
import { Problem } from "./problem.ts";

export type { Listening } from "./http.ts";

const NEW_WORK = ["/v1/charts", "/v1/fields", "/v1/batches"];

function redisFull(): Problem {
  return new Problem(503, "redis-full", "Redis is near its memory limit, so no new work is taken; try again shortly");
}

async function outageProblem({ health }: Services, outage: Dependency): Promise<Problem> {
  const state = outage === "redis" ? await health.redisState().catch(() => undefined) : undefined;
  if (state?.isNearlyFull) return redisFull();
  const name = outage === "redis" ? "Redis" : "storage";
  return new Problem(503, `${outage}-unreachable`, `${name} cannot be written to; try again shortly`);
}

function healthRoutes(services: Services): Router {
  return Router()
    .get("/healthz", (_request, response) => void response.json({ status: "ok" }))
    .get("/readyz", async (_request, response) => {
      const [outage] = await services.health.outages();
      if (outage) throw await outageProblem(services, outage);
      response.json({ status: "ok" });
    });
}

function metricsRoutes({ metrics: { registry } }: Services): Router {
  return Router().get("/metrics", async (_request, response) => {
    response.type(registry.contentType).send(await registry.metrics());
  });
}

function refuseWhenFull({ health, metrics }: Services): Router {
  return Router().post(NEW_WORK, async (_request, _response, next) => {
    if (!(await health.redisState()).isNearlyFull) return next();
    metrics.refusals.inc({ code: "redis-full" });
    throw redisFull();
  });
}

function afterCatchingUp({ index }: Services): Router {
  return Router().use("/v1", (_request, _response, next) => index.ready().then(() => next()));
}

async function explain(services: Services, error: Error): Promise<Problem> {
  const [outage] = isOutOfSpace(error) ? ["storage" as const] : await services.health.outages(true);
  if (!outage) services.log.error({ err: error }, "request failed");
  const problem = outage
    ? await outageProblem(services, outage)
    : new Problem(500, "internal", "the request failed; the server's log has the cause");
  services.metrics.refusals.inc({ code: problem.code });
  return problem;
}

/** Serves health and metrics, which every role has. With the API's routes, the metrics cover the whole system. */
export async function listen(services: Services, listening: Listening, routes?: Router): Promise<Running> {
  if (routes) services.metrics.watchSystem(services);
  const served = await serveHttp(listening, {
    open: healthRoutes(services),
    guarded: [
      metricsRoutes(services),
      ...(routes ? [refuseWhenFull(services), afterCatchingUp(services), routes] : []),
    ],
    explain: (error) => explain(services, error),
  });
  services.log.info({ url: served.url }, "listening");
  return served;
}
