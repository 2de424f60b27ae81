import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { barChart, blankPicture, replyFor } from "./support/charts.ts";
import { HANG, sendError, startModel } from "./support/model-server.ts";
import { eventually, folderWith, startApi, startRedis, startWorker, unchart } from "./support/processes.ts";

const TABLE = "Season,Coast,Highlands\nWinter,312,145\nSpring,187,226\nSummer,64,171\nAutumn,248,93\n";

async function sharedFlags(model, ...more) {
  const { url } = await startRedis();
  const redis = new Redis(url).on("error", () => {});
  onTestFinished(() => redis.disconnect());
  return { redis, flags: ["--redis", url, "--data", folderWith(), "--no-measure", ...model.flags, ...more] };
}

async function waitingSamples(redis) {
  return new Queue("sample", { connection: redis, prefix: "{unchart}" }).on("error", () => {}).count();
}

function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

test("at convergence, calls in other processes are cut and no other starts", async () => {
  const gates = [gate(), gate(), gate(), gate()];
  const model = await startModel(({ index }) => gates[index]?.opened.then(() => replyFor()) ?? HANG);
  const { redis, flags } = await sharedFlags(model, "--lookahead", "8", "--concurrency", "2");
  const workers = ["intake", "aggregator", "sampler", "sampler"].map((role) => startWorker(role, flags));
  const [api, , aggregator] = await Promise.all([startApi("api", flags), ...workers]);

  // Two samplers of two calls each take the four samples that the rule needs; the eight ahead of need wait.
  const { id } = await api.post(await barChart());
  await eventually(() => model.calls.length).toBe(4);
  expect(await waitingSamples(redis)).toBe(8);
  // With the aggregator away, four of those start and hang.
  await aggregator.stop();
  for (const { open } of gates) open();
  await eventually(() => model.calls.length).toBe(8);
  await startWorker("aggregator", flags);

  const { status, result } = await api.ended(id);
  expect([status, result.stop, result.samples]).toEqual(["done", "converged", 4]);
  await eventually(() => model.calls.filter(({ hungUp }) => hungUp).length).toBe(4);
  await eventually(async () => (await waitingSamples(redis)) + (await redis.llen("{unchart}:sample:active"))).toBe(0);
  expect(model.calls).toHaveLength(8);
  expect(await (await fetch(`${api.url}/v1/charts/${id}/table.csv`)).text()).toBe(TABLE);
});

test("events carry the interim consensus, and repeated jobs and uploads cost nothing", async () => {
  const last = gate();
  const model = await startModel(({ index }) => (index < 3 ? replyFor() : last.opened.then(() => replyFor())));
  const { redis, flags } = await sharedFlags(
    model,
    "--lookahead",
    "0",
    "--concurrency",
    "1",
    "--price",
    "stand-in=1/10",
  );
  const api = await startApi("serve", flags);
  const image = await barChart();
  const form = new FormData();
  form.set("file", new Blob([image]), "régen.png");
  const { id } = await api.post(form);
  await eventually(async () => (await api.get(`/v1/charts/${id}`)).result?.samples).toBe(3);

  const attempt = await redis.hget(`{unchart}:chart:${id}`, "attempt");
  const repeats = { intake: {}, aggregate: {}, sample: { draw: { number: 0, model: "stand-in", turn: 0 } } };
  for (const [name, data] of Object.entries(repeats)) {
    await new Queue(name, { connection: redis, prefix: "{unchart}" })
      .on("error", () => {})
      .add(name, { id, attempt, ...data });
  }
  expect(await api.post(image)).toEqual({ id, status: "running" });
  expect((await fetch(`${api.url}/v1/charts/${id}/table.csv`)).status).toBe(409);

  const stream = await fetch(`${api.url}/v1/charts/${id}/events`);
  last.open();
  const events = [...(await stream.text()).matchAll(/event: (\w+)\ndata: (.*)/g)].map(([, name, data]) => [
    name,
    JSON.parse(data),
  ]);
  expect(events[0]).toMatchObject([
    "update",
    { status: "running", result: { stop: null, samples: 3, columns: ["Coast", "Highlands"] } },
  ]);
  expect(events.at(-1)).toMatchObject([
    "end",
    { status: "done", result: { origin: { file: "régen.png" }, usage: { dollars: 0.008 } } },
  ]);

  expect(await api.post(image)).toEqual({ id, status: "done" });
  expect(model.calls).toHaveLength(4);
  expect((await api.get(`/v1/charts/${id}/replies`)).map(({ text }) => text)).toEqual(Array(4).fill(replyFor()));
  const metrics = await (await fetch(`${api.url}/metrics`)).text();
  expect(metrics).toContain('unchart_charts_total{status="done",stop="converged"} 1');
  expect(metrics).toContain('unchart_samples_total{model="stand-in",outcome="table"} 4');
});

test("a repeated job does not pay again for a reply that was unusable", async () => {
  const model = await startModel(({ index }) => (index === 0 ? "" : HANG));
  const { redis, flags } = await sharedFlags(model, "--patience", "0", "--lookahead", "0");
  const api = await startApi("serve", flags);
  const { id } = await api.post(await blankPicture());
  await eventually(() => model.calls.length).toBe(3);
  const chart = await redis.hgetall(`{unchart}:chart:${id}`);
  const number = "sample:0" in chart ? 0 : 1;
  const samples = new Queue("sample", { connection: redis, prefix: "{unchart}" }).on("error", () => {});
  const job = await samples.add(
    "sample",
    {
      id,
      attempt: chart.attempt,
      draw: { number, model: "stand-in", turn: number },
    },
    { removeOnComplete: true },
  );
  await eventually(() => samples.getJob(job.id)).toBeUndefined();
  expect(model.calls).toHaveLength(3);
});

test("a cancelled or failed chart says so, and can be sent again", async () => {
  let answer = () => HANG;
  const model = await startModel((...call) => answer(...call));
  const { flags } = await sharedFlags(model);
  const api = await startApi("serve", flags);
  const image = await barChart();
  const { id } = await api.post(image);
  await eventually(() => model.calls.length).toBe(5);
  expect(await (await fetch(`${api.url}/v1/charts/${id}`, { method: "DELETE" })).json()).toEqual({
    id,
    status: "cancelled",
  });
  await eventually(() => model.calls.every(({ hungUp }) => hungUp)).toBe(true);

  answer = (_, response) => sendError(response, 400, { error: { message: "this model takes no images" } });
  await api.post(image);
  expect(await api.ended(id)).toMatchObject({
    status: "failed",
    error: { message: expect.stringContaining("takes no images") },
  });

  answer = () => replyFor();
  await api.post(image);
  expect((await api.ended(id)).status).toBe("done");
});

test("serve starts its own Redis, measures with no model, and keeps results over a restart", async () => {
  const data = folderWith();
  const api = await startApi("serve", ["--data", data]);
  const image = await barChart();
  const [chart, blank, broken] = await Promise.all([image, await blankPicture(), image.subarray(0, 900)].map(api.post));
  const { result } = await api.ended(chart.id);
  expect(result).toMatchObject({ stop: "measured", samples: 0, columns: ["Coast", "Highlands"] });
  expect(Math.abs(result.cells[0].value - 312)).toBeLessThan(1.5);
  expect(await api.ended(blank.id)).toMatchObject({ status: "done", result: { stop: "unread", cells: [] } });
  expect(await api.ended(broken.id)).toMatchObject({ status: "failed", error: { code: "corrupt" } });

  const post = (body, headers) => fetch(`${api.url}/v1/charts`, { method: "POST", body, headers });
  const refusals = [
    post(""),
    post("plain words"),
    post("--x\r\nbroken", { "content-type": "multipart/form-data; boundary=x" }),
    post(image, { origin: "https://elsewhere.example" }),
    fetch(`${api.url}/v1/charts/..%2F..%2Fredis%2Furl`),
    fetch(`${api.url}/v1/charts/${blank.id}/table.csv`),
  ];
  expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([400, 415, 400, 403, 404, 422]);
  const statusWith = (headers) =>
    new Promise((resolve) =>
      request(`${api.url}/v1/charts`, { method: "POST", headers }, (response) => resolve(response.statusCode))
        .on("error", () => {})
        .end(),
    );
  expect(await statusWith({ host: "rebound.example" })).toBe(403);
  expect(await statusWith({ "content-length": 2 ** 40 })).toBe(413);

  const ownRedis = readFileSync(join(data, "redis", "url"), "utf8");
  expect(await api.stop()).toBe(0);
  expect((await unchart(["api", "--redis", ownRedis, "--data", data])).stderr).toMatch(
    /cannot reach Redis at 127.0.0.1:\d+/,
  );
  const again = await startApi("serve", ["--data", data]);
  expect((await again.get(`/v1/charts/${chart.id}`)).result).toEqual(result);
  expect((await again.get(`/v1/charts/${broken.id}`)).status).toBe("failed");
});

test("a key guards all but health, and is required off loopback", async () => {
  const flags = ["--redis", (await startRedis()).url, "--data", folderWith()];
  expect(await unchart(["api", "--host", "0.0.0.0", ...flags])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("needs an API key"),
  });
  const { url } = await startApi("api", flags, { env: { UNCHART_API_KEY: "sesame" } });
  const statusOf = async (path, key) =>
    (await fetch(url + path, { headers: key ? { authorization: `Bearer ${key}` } : {} })).status;
  const statuses = [
    statusOf("/healthz"),
    statusOf("/readyz"),
    statusOf("/metrics"),
    statusOf("/metrics", "guess"),
    statusOf("/metrics", "sesame"),
  ];
  expect(await Promise.all(statuses)).toEqual([200, 200, 401, 401, 200]);
});
