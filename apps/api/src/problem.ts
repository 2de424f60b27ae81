import { STATUS_CODES } from "node:http";
import { ApiError } from "@unchart/client";
import type { Services } from "@unchart/queue";
import type { ErrorRequestHandler } from "express";

/** An error that the caller is told about, as an RFC 9457 problem document. */
export class Problem extends ApiError {}

function problemOf(error: Error & { status?: number }, { redis, log }: Services): Problem {
  if (error instanceof Problem) return error;
  if (error.status !== undefined && error.status < 500) return new Problem(error.status, "bad-request", error.message);
  if (redis.status !== "ready") return new Problem(503, "redis-unreachable", "Redis is unreachable; try again shortly");
  log.error({ err: error }, "request failed");
  return new Problem(500, "internal", "the request failed; the server's log has the cause");
}

export function sendProblems(services: Services): ErrorRequestHandler {
  return (error: Error, request, response, _next) => {
    if (response.headersSent || request.socket.destroyed) return void response.destroy();
    const { status, code, message } = problemOf(error, services);
    if (status === 503) response.set("retry-after", "5");
    if (status === 401) response.set("www-authenticate", "Bearer");
    if (status === 413) response.set("connection", "close");
    response.status(status).type("application/problem+json");
    response.json({ type: "about:blank", title: STATUS_CODES[status], status, code, detail: message });
  };
}
