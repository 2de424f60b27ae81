import { STATUS_CODES } from "node:http";
import { ApiError } from "@unchart/client";
import type { ErrorRequestHandler } from "express";

/** An error that the caller is told about, as an RFC 9457 problem document. */
export class Problem extends ApiError {}

function asProblem(error: Error & { status?: number }): Problem | undefined {
  if (error instanceof Problem) return error;
  const { status = 500, message } = error;
  return status < 500 ? new Problem(status, "bad-request", message) : undefined;
}

export function sendProblems(explain: (error: Error) => Problem | Promise<Problem>): ErrorRequestHandler {
  return async (error: Error, request, response, _next) => {
    if (response.headersSent || request.socket.destroyed) return void response.destroy();
    const { status, code, message } = asProblem(error) ?? (await explain(error));
    if (status === 503) response.set("retry-after", "5");
    if (status === 401) response.set("www-authenticate", ["Bearer", 'Basic realm="unchart", charset="UTF-8"']);
    if (status === 413) response.set("connection", "close");
    response.status(status).type("application/problem+json");
    response.json({ type: "about:blank", title: STATUS_CODES[status], status, code, detail: message });
  };
}
