import { expect, test } from "vitest";
import { HANG, sendError, sendEvents, sendReply, startModel } from "../../../test/support/model-server.ts";
import { modelAt } from "../src/index.ts";

const image = { bytes: Uint8Array.of(1, 2, 3), mediaType: "image/png" };
const QUESTION = { model: "m", prompt: 'say ";base64,"}', images: [image], temperature: 0.7, maxTokens: 99 };

async function serving(answer, { timeoutMs = 60_000, ...question } = {}) {
  const model = await startModel(answer);
  const ask = modelAt({ baseUrl: model.url, apiKey: "sk-secret", timeoutMs });
  return {
    calls: model.calls,
    ask: (signal = new AbortController().signal) => ask({ ...QUESTION, ...question }, signal),
  };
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
  expect((await ask()).temperature).toBe(null);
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

const completion = (usage) => ({ choices: [{ message: { content: "ok" }, finish_reason: "stop" }], usage });

test.each([
  ["thinking that is only in the total", { total_tokens: 1725 }, { outputTokens: 967 }],
  [
    "a fee and the provider's bill",
    { cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } },
    { dollars: 5.25 },
  ],
  ["a fee alone", { cost: 0.25, is_byok: true }, {}],
  ["one cost stated twice", { cost: 5, is_byok: false, cost_details: { upstream_inference_cost: 5 } }, { dollars: 5 }],
])("usage is right with %s", async (_, stated, expected) => {
  const body = completion({ prompt_tokens: 758, completion_tokens: 102, ...stated });
  const { ask } = await serving((_, response) => sendError(response, 200, body));
  expect((await ask()).usage).toEqual({ inputTokens: 758, outputTokens: 102, ...expected });
});

test("an account that may not stream is asked for whole replies", async () => {
  const { ask, calls } = await serving(({ body }, response) =>
    body.stream || body.stream_options
      ? sendError(response, 400, { error: { message: "Your organization must be verified to stream this model." } })
      : sendError(response, 200, completion()),
  );
  expect([(await ask()).text, (await ask()).text]).toEqual(["ok", "ok"]);
  expect(calls.map(({ body }) => body.stream)).toEqual([true, false, false]);
});

test.each([
  [400, "'max_tokens' or 'max_completion_tokens' is too large. This model's maximum context length is 8192 tokens"],
  [400, "max_tokens: 16384 > 8192, which is the most that this model allows"],
  [413, "Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested 17400"],
  [429, "Request too large for m on tokens per min (TPM): Limit 8000, Requested 17400"],
])("the cap is lowered and never dropped at a %i that says %s", async (status, message) => {
  let [room, finish] = [7000, "stop"];
  const { ask, calls } = await serving(
    ({ body }, response) =>
      body.max_tokens > room ? sendError(response, status, { error: { message } }) : sendReply(response, "ok", finish),
    { maxTokens: 16_384 },
  );
  expect(await ask()).toMatchObject({ text: "ok", maxTokens: 6912 });
  finish = "length";
  await ask();
  room = 0;
  await expect(ask()).rejects.toMatchObject({ code: "request-rejected", mayBeBilled: false });
  const caps = calls.map(({ body }) => body.max_tokens);
  expect(caps.slice(0, 6)).toEqual([16_384, 12_288, 9216, 6912, 6912, 16_384]);
  expect(caps).not.toContain(undefined);
});

test("a server that takes no cap is called without one only where no budget can rest on it", async () => {
  const answer = ({ body }, response) => {
    const cap = Object.keys(body).find((name) => name.startsWith("max_"));
    return cap ? sendError(response, 400, { error: { message: `Unknown parameter: ${cap}` } }) : "ok";
  };
  expect(await (await serving(answer)).ask()).toMatchObject({ text: "ok", maxTokens: null });
  await expect((await serving(answer, { needsCap: true })).ask()).rejects.toThrow("Unknown parameter");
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
  [
    "too much in flight",
    failing(402, { error: { message: "try later" } }, { "retry-after": "2" }),
    { code: "rate-limited", retryAfterMs: 2000 },
  ],
  [
    "a flagged input",
    failing(403, { error: { message: "denied", metadata: { flagged_input: "a chart" } } }),
    { code: "request-rejected" },
  ],
  ["a key's own limit", failing(403, { error: { message: "Key limit exceeded" } }), { code: "no-credit" }],
  [
    "a spend limit",
    failing(400, { error: { message: "You have reached your specified workspace API usage limits." } }),
    { code: "no-credit" },
  ],
  ["a gateway that stopped waiting", failing(504, {}), { code: "model-broke", mayBeBilled: true }],
  ["a retired model", failing(404, { message: "gone" }), { code: "unknown-model" }],
  ["a server's fault", failing(503, {}), { code: "model-broke", mayBeBilled: false }],
  ["an error inside a 200", failing(200, { error: { code: 402, message: "no credit" } }), { code: "no-credit" }],
  ["a web page", failing(200, "", { "content-type": "text/html" }), { code: "request-rejected" }],
  ["a stream that just ends", ending([]), { code: "model-broke", mayBeBilled: true }],
  [
    "an error in the stream",
    ending([{ error: { code: 429, message: "busy" } }]),
    { code: "model-broke", mayBeBilled: true },
  ],
])("%s is an error, after one call", async (_, answer, error) => {
  const { ask, calls } = await serving(answer);
  await expect(ask()).rejects.toMatchObject(error);
  expect(calls).toHaveLength(1);
});

test("a stalled body times out, and an abort is no reply", async () => {
  await expect((await serving(() => HANG, { timeoutMs: 200 })).ask()).rejects.toMatchObject({ code: "model-timeout" });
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
