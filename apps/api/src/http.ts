import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { UnchartError } from "@unchart/pipeline";
import express, { type RequestHandler } from "express";
import { guard, isLoopback } from "./access.ts";
import { Problem, sendProblems } from "./problem.ts";

// Event streams never end by themselves, so they are cut once uploads have had time to finish.
const CLOSING_GRACE_MS = 2000;
const SILENCE_MS = 600_000;
// Longer than clients and proxies keep an idle connection, so that none sends on one that is just closing.
const IDLE_MS = 75_000;
const HEADERS = { "x-content-type-options": "nosniff", "cross-origin-resource-policy": "same-origin" };

export interface Listening {
  host: string;
  port: number;
  apiKey: string | undefined;
}

export interface Site {
  /** Health checks, which need no key. */
  open?: RequestHandler;
  guarded: RequestHandler[];
  /** What to tell the caller of an error that is not the request's fault. */
  explain(error: Error): Problem | Promise<Problem>;
}

export interface Served {
  url: string;
  close(): Promise<void>;
}

/** Every port that unchart opens goes through here, and so has the same guards. */
export async function serveHttp({ host, port, apiKey }: Listening, { open, guarded, explain }: Site): Promise<Served> {
  if (!apiKey && !isLoopback(host)) {
    throw new UnchartError("bad-usage", `listening on ${host} needs an API key: set UNCHART_API_KEY`);
  }
  const server = express()
    .disable("x-powered-by")
    .use((_request, response, next) => {
      response.set(HEADERS);
      next();
    })
    .use([...(open ? [open] : []), guard(apiKey), ...guarded])
    .use(({ method }) => {
      throw new Problem(404, "not-found", `there is no such ${method} route`);
    })
    .use(sendProblems(explain))
    .listen(port, host);
  // A batch's files may take hours to upload, so only silence ends a request.
  server.requestTimeout = 0;
  server.setTimeout(SILENCE_MS);
  server.keepAliveTimeout = IDLE_MS;
  await once(server, "listening").catch((error: Error) => {
    throw new UnchartError("bad-usage", `cannot listen on ${host}:${port}: ${error.message}`);
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const cut = setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS);
      await once(server.close(), "close");
      clearTimeout(cut);
    },
  };
}
