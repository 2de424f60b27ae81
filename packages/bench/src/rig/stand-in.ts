import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export type Answer = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface StandIn {
  url: string;
  close(): void;
}

export function startStream(response: ServerResponse, content: string): void {
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(`data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`);
}

/** Answers as a provider would: with a stream, or whole if the caller asked for none. */
export function sendReply(
  response: ServerResponse,
  content: string,
  { inputTokens = 1000, streams = true } = {},
): void {
  const usage = { prompt_tokens: inputTokens, completion_tokens: content.length };
  if (!streams) {
    response.setHeader("content-type", "application/json");
    return void response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }], usage }));
  }
  startStream(response, content);
  response.end(
    `data: ${JSON.stringify({ choices: [{ delta: {}, finish_reason: "stop" }], usage })}\n\ndata: [DONE]\n\n`,
  );
}

/** A server on loopback that stands in for a model. */
export async function startStandIn(answer: Answer): Promise<StandIn> {
  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    answer(request, response).catch(() => response.destroy());
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}
