import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export type Answer = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface StandIn {
  url: string;
  close(): void;
}

function eventOf(chunk: object): string {
  return `data: ${JSON.stringify({ id: "stand-in", object: "chat.completion.chunk", ...chunk })}\n\n`;
}

export function startStream(response: ServerResponse, content: string, pieces = 1): void {
  response.writeHead(200, { "content-type": "text/event-stream" });
  const cut = (piece: number): number => Math.round((piece * content.length) / pieces);
  for (let piece = 0; piece < pieces; piece++)
    response.write(eventOf({ choices: [{ delta: { content: content.slice(cut(piece), cut(piece + 1)) } }] }));
}

/** Answers as a provider would: with a stream, or whole if the caller asked for none. */
export function sendReply(
  response: ServerResponse,
  content: string,
  { inputTokens = 1000, streams = true, pieces = 1 } = {},
): void {
  const usage = { prompt_tokens: inputTokens, completion_tokens: content.length };
  if (streams) {
    startStream(response, content, pieces);
    response.end(`${eventOf({ choices: [{ delta: {}, finish_reason: "stop" }], usage })}data: [DONE]\n\n`);
  } else {
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }], usage }));
  }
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
