import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pictures, sharedBy, startServer } from "./support/batches.ts";
import { barChart, blankPicture, replyFor } from "./support/charts.ts";
import { sendError, sendEvents, sendReply, startModel } from "./support/model-server.ts";
import { folderWith, unchart } from "./support/processes.ts";

const ONE_CALL = ["--no-measure", "--max-samples", "1"];

/** `extract in --out out` in a folder with this picture. */
function extracting(picture) {
  const cwd = folderWith({ "in/0.png": picture });
  const extract = (flags, env) =>
    unchart(["extract", "in", "--out", "out", "--processes", "1", ...flags], { cwd, env });
  return { extract, out: (name) => join(cwd, "out", name) };
}

test("thinking that is counted only in the total is held to the budget, and a kept reply says what was sent", async () => {
  const model = await startModel(({ body }, response) => {
    if ("temperature" in body) return sendError(response, 400, { error: { message: "Unsupported: temperature" } });
    const usage = { prompt_tokens: 1000, completion_tokens: 10, total_tokens: 2000 };
    sendEvents(response, [{ choices: [{ delta: { content: replyFor() }, finish_reason: "stop" }], usage }]);
    response.end();
  });
  const { extract, out } = extracting(await blankPicture());
  const dimeEach = ["--price", "stand-in=0/100", "--max-tokens", "1000", "--max-dollars", "0.25"];
  expect((await extract(["--no-measure", ...dimeEach, ...model.flags])).status).toBe(3);
  const kept = readdirSync(out(".unchart/replies"), { recursive: true })
    .filter((name) => name.endsWith(".json"))
    .map((name) => JSON.parse(readFileSync(out(`.unchart/replies/${name}`))));
  expect(kept).toMatchObject(Array(2).fill({ temperature: null, usage: { dollars: 0.1 } }));
});

test("asking stops after three cut-off replies, the measured table stands, and a rerun asks again", async () => {
  let finish = "length";
  const model = await startModel((_, response) => sendReply(response, replyFor(), finish));
  const { extract, out } = extracting(await barChart());
  const result = () => JSON.parse(readFileSync(out("0.json")));

  expect(await extract(model.flags)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/0\.png.*3 replies in a row were cut off.*raise --max-tokens/),
  });
  expect([model.calls.length, result().cells.length]).toEqual([3, 8]);

  finish = "stop";
  expect((await extract(model.flags)).status).toBe(0);
  expect([model.calls.length, result().stop]).toEqual([4, "agreed"]);
});

test("in a batch, a chart with only empty replies fails early, and retry asks again", async () => {
  let reply = "";
  const model = await startModel(() => reply);
  const { client } = await startServer("serve", (await sharedBy("--no-measure", ...model.flags)).flags);
  const { id } = await client.submit({ files: await pictures(1) });
  expect(await client.wait(id)).toMatchObject({ charts: { failed: 1 }, errors: { "model-unusable": 1 } });
  expect(model.calls.length).toBeLessThanOrEqual(5);
  reply = replyFor();
  await client.retry(id);
  expect(await client.wait(id)).toMatchObject({ charts: { done: 1, failed: 0 } });
});

test("a chart that one model gives up on is escalated, with none of the first server's headers", async () => {
  const [weak, strong] = await Promise.all([startModel(() => ""), startModel(() => replyFor())]);
  const { extract } = extracting(await blankPicture());
  const azure = `${strong.url}/chat/completions?api-version=2025-01-01`;
  const env = {
    OPENAI_API_KEY: "first-key",
    OPENAI_ORG_ID: "first-org",
    OPENAI_CUSTOM_HEADERS: "x-gateway: first-secret",
    UNCHART_ESCALATE_API_KEY: "second-key",
  };
  const flags = ["--no-measure", ...weak.flags, "--escalate", "strong", "--escalate-base-url", azure];
  expect((await extract(flags, env)).status).toBe(0);
  expect(weak.calls.length).toBeLessThanOrEqual(5);
  expect(weak.calls[0].headers).toMatchObject({ "openai-organization": "first-org", "x-gateway": "first-secret" });
  expect(strong.calls[0]).toMatchObject({
    url: "/v1/chat/completions?api-version=2025-01-01",
    headers: { "api-key": "second-key" },
  });
  expect(JSON.stringify(strong.calls[0].headers)).not.toContain("first-");
});

test("calls go through the proxy, but for those to loopback or to a host in NO_PROXY", async () => {
  const [model, proxy] = await Promise.all([startModel(() => replyFor()), startModel(() => replyFor())]);
  // This address reaches the stand-in too, and is not known as loopback.
  const elsewhere = model.url.replace("127.0.0.1", "0.0.0.0");
  const picture = await blankPicture();
  const read = (url, no_proxy = "") =>
    extracting(picture).extract([...ONE_CALL, "--model", "m", "--base-url", url], {
      http_proxy: new URL(proxy.url).origin,
      no_proxy,
    });
  await Promise.all([read(elsewhere), read(elsewhere, "0.0.0.0"), read(model.url)]);
  expect(proxy.calls.map(({ url }) => url)).toEqual([`${elsewhere}/chat/completions`]);
  expect(model.calls).toHaveLength(2);
});

test("an outage pauses the run and costs nothing, and one that lasts ends it with no chart failed", async () => {
  const refuse = (response) => sendError(response, 503, { error: { message: "overloaded" } });
  const [brief, lasting] = await Promise.all([
    startModel(({ index }, response) => (index < 6 ? refuse(response) : replyFor())),
    startModel((_, response) => refuse(response)),
  ]);
  const [first, second] = [extracting(await blankPicture()), extracting(await blankPicture())];
  const [paused, ended] = await Promise.all([
    first.extract([...ONE_CALL, "--max-calls", "1", ...brief.flags]),
    second.extract([...ONE_CALL, "--timeout", "5", ...lasting.flags]),
  ]);
  expect(paused).toMatchObject({ status: 0, stderr: expect.stringMatching(/paused.*503 overloaded/) });
  expect(ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/down for over 5 s.*503 overloaded\n/) });
  expect([existsSync(first.out("0.csv")), existsSync(second.out("unchart-report.jsonl"))]).toEqual([true, false]);
});
