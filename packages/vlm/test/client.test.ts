import { expect, test } from "vitest";
import { HANG, sendError, sendEvents, sendReply, startModel } from "../../../test/support/model-server.ts";
import { modelAt } from "../src/index.ts";

const image = { bytes: Uint8Array.of(1, 2, 3), mediaType: "image/png" };
const QUESTION = { model: "m", prompt: 'say ";base64,"}', images: [image], temperature: 0.7, maxTokens: 99 };

async function serving(answer, timeoutMs = 60_000) {
  const model = await startModel(answer);
  const ask = modelAt({ baseUrl: model.url, apiKey: "sk-secret", timeoutMs });
  return { calls: model.calls, ask: (signal = new AbortController().signal) => ask(QUESTION, signal) };
}

test("a call streams, carries the image and the key, and has no seed", async () => {
  const { ask, calls } = await serving(() => "a\t1");
  expect(await ask()).toEqual({ text: "a\t1", ending: "whole", usage: { inputTokens: 1000, outputTokens: 100 } });
  const content = [
    { type: "image_url", image_url: { url: "data:image/png;base64,AQID" } },
    { type: "text", text: QUESTION.prompt },
  ];
  const options = { stream: true, stream_options: { include_usage: true }, temperature: 0.7, max_tokens: 99 };
  expect(calls[0].body).toEqual({ model: "m", ...options, messages: [{ role: "user", content }] });
  expect(calls[0].headers.authorization).toBe("Bearer sk-secret");
});

test("parameters that a model rejects are dropped or renamed, once", async () => {
  const { ask, calls } = await serving(({ body }, response) => {
    const refuse = (message) => sendError(response, 400, [{ error: { message } }]);
    if ("temperature" in body) return refuse("Unsupported value: 'temperature'");
    return "max_tokens" in body ? refuse("'max_tokens' is not supported. Use 'max_completion_tokens'.") : "ok";
  });
  await ask();
  await ask();
  expect(calls.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, undefined, 99, 99]);
});

test("a server that ignores streaming is understood, with its stated cost", async () => {
  const body = {
    choices: [{ message: { content: "ok" }, finish_reason: "stop" }],
    usage: { prompt_tokens: 5, completion_tokens: 2, cost: 0.25 },
  };
  const { ask } = await serving((_, response) => sendError(response, 200, body));
  expect(await ask()).toEqual({
    text: "ok",
    ending: "whole",
    usage: { inputTokens: 5, outputTokens: 2, dollars: 0.25 },
  });
});

test.each([
  ["eos", "whole"],
  ["eos_token", "whole"],
  ["length", "cut-off"],
  ["content_filter", "refused"],
])("a reply that ends with %s is %s", async (finish, ending) => {
  const { ask } = await serving((_, response) => sendReply(response, "a\t1", finish));
  expect((await ask()).ending).toBe(ending);
});

test("a looping model is hung up on", async () => {
  const { ask, calls } = await serving((_, response) =>
    sendEvents(response, Array(300).fill({ choices: [{ delta: { content: "2019\t5\n" } }] })),
  );
  expect((await ask()).ending).toBe("looping");
  await expect.poll(() => calls[0].hungUp, { timeout: 30_000 }).toBe(true);
});

const failing = (status, body, headers) => (_, response) => sendError(response, status, body, headers);
const ending = (events) => (_, response) => {
  sendEvents(response, [{ choices: [{ delta: { content: "a\t1" } }] }, ...events]);
  response.end();
};

test.each([
  [
    "a wrong key",
    failing(401, { error: { message: "sk-secret is wrong" } }),
    { code: "bad-key", message: expect.stringContaining("[key] is wrong") },
  ],
  ["no quota", failing(429, { error: { type: "insufficient_quota", message: "pay" } }), { code: "no-credit" }],
  [
    "a rate limit",
    failing(429, { error: "slow down" }, { "retry-after": "7" }),
    { code: "rate-limited", retryAfterMs: 7000 },
  ],
  ["a retired model", failing(404, { message: "gone" }), { code: "unknown-model" }],
  ["a server's fault", failing(503, {}), { code: "model-broke" }],
  ["an error inside a 200", failing(200, { error: { code: 402, message: "no credit" } }), { code: "no-credit" }],
  ["a web page", failing(200, "", { "content-type": "text/html" }), { code: "request-rejected" }],
  ["a stream that just ends", ending([]), { code: "model-broke" }],
  ["an error in the stream", ending([{ error: { message: "overloaded" } }]), { code: "model-broke" }],
])("%s is an error, after one call", async (_, answer, error) => {
  const { ask, calls } = await serving(answer);
  await expect(ask()).rejects.toMatchObject(error);
  expect(calls).toHaveLength(1);
});

test("a stalled body times out, and an abort is no reply", async () => {
  await expect((await serving(() => HANG, 200)).ask()).rejects.toMatchObject({ code: "model-timeout" });
  const caller = new AbortController();
  const { ask } = await serving(() => {
    setTimeout(() => caller.abort(), 20);
    return HANG;
  });
  await expect(ask(caller.signal)).rejects.toMatchObject({ name: "AbortError" });
});

test("an empty reason for finishing is none", async () => {
  const [empty, stop] = ["", "stop"].map((finish_reason) => ({ choices: [{ delta: {}, finish_reason }] }));
  expect((await (await serving(ending([empty, stop, empty]))).ask()).ending).toBe("whole");
  await expect((await serving(ending([empty]))).ask()).rejects.toMatchObject({ code: "model-broke" });
});
