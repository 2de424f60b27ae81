import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { pictures, sharedBy, sound, startServer } from "./support/batches.ts";
import { blankPicture, replyFor } from "./support/charts.ts";
import { HANG, sendError, startModel } from "./support/model-server.ts";
import { eventually, folderWith, startWorker, unchart } from "./support/processes.ts";

// The stand-in states 1,000 tokens in and 100 out, so a call costs $0.01, and $0.02 is set aside for it.
const PRICED = ["--no-measure", "--price", "stand-in=0/100", "--max-tokens", "200"];

test("four samplers never pass a budget, and a raised budget pays for nothing twice", async () => {
  const model = await startModel(async ({ index }, response) => {
    if (index === 0) return sendError(response, 429, { error: { message: "slow down" } }, { "retry-after": "0.5" });
    await sleep(30);
    return replyFor();
  });
  const { flags } = await sharedBy(...PRICED, "--concurrency", "4", "--requests-per-minute", "6000", ...model.flags);
  const [{ client }] = await Promise.all([
    startServer("serve", flags),
    ...[1, 2, 3].map(() => startWorker("sampler", flags)),
  ]);
  const answered = () => model.calls.length - 1;

  const { id } = await client.submit({ files: await pictures(20), estimate: true, maxCalls: 13 });
  const { reason, estimate, pages } = sound(await client.wait(id));
  expect([reason.code, pages, estimate.charts, model.calls.length]).toEqual(["estimated", 20, 20, 0]);
  expect([estimate.calls.low, estimate.calls.high]).toEqual([80, 400]);

  await client.resume(id);
  expect(sound(await client.wait(id))).toMatchObject({
    status: "paused",
    reason: { code: "over-budget" },
    spent: { calls: 13 },
  });
  await eventually(async () => sound(await client.status(id)).charts.running).toBe(0);
  expect(answered()).toBe(13);

  await client.resume(id, { maxCalls: null, maxDollars: 0.405 });
  const capped = sound(await client.wait(id));
  expect(capped).toMatchObject({
    reason: { message: expect.stringContaining("dollars") },
    spent: { dollars: 0.39, unconfirmedDollars: 0 },
  });
  await eventually(async () => (await client.status(id)).charts.running).toBe(0);
  expect(answered()).toBe(39);

  await client.resume(id, { maxDollars: 5 });
  const done = sound(await client.wait(id));
  expect(done).toMatchObject({
    status: "done",
    charts: { done: 20 },
    spent: { calls: 80, outputTokens: 8000, dollars: 0.8 },
  });
  expect(answered()).toBe(80);
  expect(done.spent.dollars).toBeGreaterThan(estimate.dollars.low);
  expect(done.spent.dollars).toBeLessThan(estimate.dollars.high);
  expect((await client.charts(id)).items[0].usage).toEqual({ inputTokens: 4000, outputTokens: 400, dollars: 0.04 });
});

test("a bad key pauses a batch, a refused chart fails alone and can be retried, and a cancel is final", async () => {
  const refused = (await blankPicture(1)).toString("base64");
  let answer = (_, response) => sendError(response, 401, { error: { message: "wrong key" } });
  const model = await startModel((...call) => answer(...call));
  const { flags } = await sharedBy("--no-measure", "--max-samples", "1", ...model.flags);
  const { client } = await startServer("serve", flags);
  await expect(client.submit({ files: await pictures(1), maxDollars: 1 })).rejects.toThrow("--price stand-in=");

  const torn = { name: "torn.png", content: new Blob(["no picture"]) };
  const { id } = await client.submit({ files: [...(await pictures(5)), torn] });
  expect(sound(await client.wait(id))).toMatchObject({
    status: "paused",
    reason: { code: "bad-key" },
    charts: { failed: 0 },
  });
  await eventually(async () => (await client.status(id)).charts.running).toBe(0);

  answer = ({ body }, response) =>
    JSON.stringify(body).includes(refused) ? sendError(response, 400, { error: { message: "too plain" } }) : replyFor();
  await client.resume(id);
  const ended = sound(await client.wait(id));
  expect(ended).toMatchObject({
    status: "done",
    charts: { done: 4, failed: 1 },
    inputs: { failed: 1 },
    spent: { calls: 4 },
  });
  expect((await client.charts(id, { status: "failed" })).items).toMatchObject([
    { inputId: "1.png", error: { code: "request-rejected" } },
  ]);

  answer = () => replyFor();
  expect(await client.retry(id, ["timed-out"])).toMatchObject({ status: "done", charts: { failed: 1 } });
  expect(sound(await client.retry(id, ["request-rejected"]))).toMatchObject({
    status: "running",
    inputs: { failed: 1 },
  });
  const retried = sound(await client.wait(id));
  expect([retried.charts.done, retried.errors]).toEqual([5, { unsupported: 1 }]);

  // Two batches share their charts, and the one that pays for them is cancelled.
  const before = model.calls.length;
  answer = () => new Promise(() => {});
  const files = await pictures(3, 10);
  const payer = await client.submit({ files });
  await eventually(() => model.calls.length).toBe(before + 3);
  const follower = await client.submit({ files });
  await eventually(async () => (await client.status(follower.id)).charts.running).toBe(3);
  answer = () => replyFor();
  expect(sound(await client.cancel(payer.id))).toMatchObject({ status: "cancelled", charts: { cancelled: 3 } });
  expect(sound(await client.wait(follower.id))).toMatchObject({ charts: { done: 3 }, spent: { calls: 3 } });
  await eventually(() => model.calls.filter(({ hungUp }) => hungUp).length).toBe(3);
  await expect(client.resume(payer.id)).rejects.toMatchObject({ status: 409 });
});

test("extract estimates for free, stops at its budget, and writes the same export", async () => {
  const model = await startModel(() => replyFor());
  const [first, second] = await Promise.all([blankPicture(0), blankPicture(1)]);
  const cwd = folderWith({ "in/a.png": first, "in/b.png": second, "in/copy.png": second });
  const extract = (...more) =>
    unchart(["extract", "in", "--out", "out", "--processes", "1", ...PRICED, ...model.flags, ...more], { cwd });

  expect((await extract("--estimate")).stdout).toMatch(
    /3 charts on 3 pages of 3 files\n.*about 2 charts\ncalls .*to 40\)\ncost +about \$/,
  );
  expect(model.calls).toHaveLength(0);
  expect(await extract("--max-calls", "5")).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("budget in calls"),
  });
  expect(model.calls).toHaveLength(5);
  expect((await extract("--max-dollars", "0.05", "--export", "cells.csv")).status).toBe(0);
  expect(model.calls).toHaveLength(8);
  const rows = parse(readFileSync(join(cwd, "cells.csv")), { columns: true });
  expect(rows).toHaveLength(24);
  expect(rows[0]).toMatchObject({
    input_id: "in/a.png",
    page: "1",
    x: "Winter",
    series: "Coast",
    value: "312",
    trusted: "false",
  });
});

test("a cap that comes with resume stops calls ahead of need, and a server's own cap holds over all its work", async () => {
  const model = await startModel(() => replyFor());
  const { flags } = await sharedBy(...PRICED, ...model.flags);
  // Batches are planned by an API that has no cap, and so with lookahead.
  const [{ client }, { ended }] = await Promise.all([
    startServer("api", [...flags, "--lookahead", "3"]),
    startServer("serve", flags, { env: { UNCHART_MAX_CALLS: "10" } }),
  ]);
  const { id } = await client.wait((await client.submit({ files: await pictures(2), estimate: true })).id);
  await client.resume(id, { maxDollars: 20 });
  expect(await client.wait(id)).toMatchObject({ status: "done", spent: { calls: 8, unconfirmedDollars: 0 } });

  const [alone, ...files] = await pictures(3, 10);
  const reason = { code: "over-budget", message: expect.stringContaining("the server was started with") };
  expect(await client.wait((await client.submit({ files })).id)).toMatchObject({ status: "paused", reason });
  expect(await ended((await client.submitChart(alone.content)).id)).toMatchObject({ status: "failed", error: reason });
  expect(model.calls).toHaveLength(10);
});

test("an outage of the model holds a batch, fails no chart and costs nothing", async () => {
  let isDown = true;
  const model = await startModel((_, response) =>
    isDown ? sendError(response, 503, { error: { message: "overloaded" } }) : replyFor(),
  );
  const { flags } = await sharedBy(...PRICED, "--max-samples", "1", ...model.flags);
  const { client } = await startServer("serve", flags);
  const { id } = await client.submit({ files: await pictures(3), maxDollars: 20 });
  await eventually(() => client.status(id)).toMatchObject({
    status: "running",
    reason: { message: expect.stringContaining("overloaded") },
    spent: { calls: 0, dollars: 0, unconfirmedDollars: 0 },
  });
  isDown = false;
  const done = sound(await client.wait(id));
  expect(done).toMatchObject({
    status: "done",
    charts: { done: 3 },
    spent: { calls: 3, dollars: 0.03, unconfirmedDollars: 0 },
  });
  expect(done.reason).toBeUndefined();
});

test("an outage that outlasts the timeout pauses the batch, whatever the server answers", async () => {
  let answer = () => HANG;
  const model = await startModel(() => answer());
  const { flags } = await sharedBy(...PRICED, "--max-samples", "1", "--timeout", "2", ...model.flags);
  const { client } = await startServer("serve", flags);
  const { id } = await client.submit({ files: await pictures(12) });
  expect(sound(await client.wait(id))).toMatchObject({
    status: "paused",
    reason: { code: "model-unreachable" },
    charts: { failed: 0 },
  });
  answer = () => replyFor();
  await eventually(async () => (await client.status(id)).charts.running).toBe(0);
  await client.resume(id);
  expect((await client.wait(id)).charts.done).toBe(12);
});
