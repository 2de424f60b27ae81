import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const HANG = Symbol("send the headers, then nothing");

export function sendEvents(response, events) {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) response.write(`data: ${JSON.stringify(event)}\n\n`);
}

export function sendReply(response, content, finish = "stop") {
  sendEvents(response, [
    { choices: [{ delta: { content } }] },
    { choices: [{ delta: {}, finish_reason: finish }] },
    { choices: [], usage: { prompt_tokens: 1000, completion_tokens: 100 } },
  ]);
  response.end("data: [DONE]\n\n");
}

export function sendError(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/**
 * A stand-in for a model, on loopback, for the length of one test. `answer(call, response)` gives a reply's text,
 * or HANG, or nothing if it has answered by itself.
 */
export async function startModel(answer) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const call = { index: calls.length, url: request.url, body, headers: request.headers, hungUp: false };
    calls.push(call);
    response.on("close", () => {
      call.hungUp = !response.writableEnded;
    });
    const reply = await answer(call, response);
    if (reply === HANG) sendEvents(response, [{ choices: [{ delta: { content: "" } }] }]);
    else if (typeof reply === "string") sendReply(response, reply);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return { url, calls, flags: ["--model", "stand-in", "--base-url", url] };
}
