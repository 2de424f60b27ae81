import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { UnchartError } from "@unchart/pipeline";
import type { Running, Services } from "@unchart/queue";
import express, { type Router } from "express";
import { guard, isLoopback } from "./access.ts";
import { Problem, sendProblems } from "./problem.ts";

// Event streams never end by themselves, so they are cut once uploads have had time to finish.
const CLOSING_GRACE_MS = 2000;
const SILENCE_MS = 600_000;
// Longer than clients and proxies keep an idle connection, so that none sends on one that is just closing.
const IDLE_MS = 75_000;

export interface Listening {
  host: string;
  port: number;
  apiKey: string | undefined;
}

/** Serves health and metrics, which every role has, and the given routes. */
export async function listen(services: Services, { host, port, apiKey }: Listening, routes?: Router): Promise<Running> {
  if (!apiKey && !isLoopback(host)) {
    throw new UnchartError("bad-usage", `listening on ${host} needs an API key: set UNCHART_API_KEY`);
  }
  const { redis, metrics, log } = services;
  const app = express()
    .disable("x-powered-by")
    .use((_request, response, next) => {
      response.set("x-content-type-options", "nosniff");
      next();
    })
    .get("/healthz", (_request, response) => void response.json({ status: "ok" }))
    .get("/readyz", async (_request, response) => {
      await redis.ping();
      response.json({ status: "ok" });
    })
    .use(guard(apiKey))
    .get("/metrics", async (_request, response) => {
      response.type(metrics.registry.contentType).send(await metrics.registry.metrics());
    });
  if (routes) app.use(routes);
  app.use(({ method }) => {
    throw new Problem(404, "not-found", `there is no such ${method} route`);
  });
  const server = app.use(sendProblems(services)).listen(port, host);
  // A batch's files may take hours to upload, so only silence ends a request.
  server.requestTimeout = 0;
  server.setTimeout(SILENCE_MS);
  server.keepAliveTimeout = IDLE_MS;
  await once(server, "listening").catch((error: Error) => {
    throw new UnchartError("bad-usage", `cannot listen on ${host}:${port}: ${error.message}`);
  });
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  log.info({ url }, "listening");
  return {
    async close() {
      const cut = setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS);
      await once(server.close(), "close");
      clearTimeout(cut);
    },
  };
}
