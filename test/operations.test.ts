import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, test } from "vitest";
import { pictures, sharedBy, startServer } from "./support/batches.ts";
import { blankPicture, replyFor } from "./support/charts.ts";
import { sendError, startModel } from "./support/model-server.ts";
import { eventually, folderWith, ROOT, run, startApi, startRedis, startWorker, unchart } from "./support/processes.ts";

const MEGABYTE = 2 ** 20;

test("an unsafe Redis is reported at start, and one near its limit takes no new work but finishes the old", async () => {
  const { redis, flags } = await sharedBy();
  await redis.config("SET", "maxmemory-policy", "volatile-ttl");
  await redis.config("SET", "maxmemory", 100 * MEGABYTE);
  const api = await startApi("api", flags);
  expect(api.output()).toMatch(/"warn".*Redis evicts keys/);

  const { id } = await api.post(await blankPicture());
  await redis.setrange("ballast", 80 * MEGABYTE - 1024, "x");
  const post = async (path) => fetch(api.url + path, { method: "POST", body: await blankPicture() });
  await eventually(async () => (await post("/v1/charts")).status).toBe(503);
  for (const refusal of await Promise.all(["/v1/charts", "/v1/fields?field=total", "/v1/batches"].map(post))) {
    expect(refusal.headers.get("retry-after")).toBe("5");
    expect(refusal.headers.get("content-type")).toMatch("application/problem+json");
    expect(await refusal.json()).toMatchObject({ status: 503, code: "redis-full" });
  }
  await Promise.all(["intake", "aggregator"].map((role) => startWorker(role, flags)));
  expect((await api.ended(id)).status).toBe("done");
  await redis.del("ballast");
  await eventually(async () => (await post("/v1/charts")).status).toBe(202);
});

test("serve starts its Redis again, and names a storage outage without its paths", async () => {
  const data = folderWith();
  const api = await startApi("serve", ["--data", data]);
  const redis = new Redis(readFileSync(join(data, "redis", "url"), "utf8"));
  const [, pid] = /process_id:(\d+)/.exec(await redis.info("server"));
  redis.disconnect();
  process.kill(Number(pid), "SIGKILL");
  await eventually(async () => (await api.post(await blankPicture())).status).toBe("queued");
  expect((await api.ended((await api.post(await blankPicture())).id)).status).toBe("done");

  for (const folder of ["files", "health"]) {
    rmSync(join(data, folder), { recursive: true, force: true });
    symlinkSync("/dev/null", join(data, folder));
  }
  const refusal = await api.post(await blankPicture(1));
  expect(refusal).toMatchObject({ status: 503, code: "storage-unreachable" });
  expect(refusal.detail).not.toContain(data);
  expect([await api.get("/healthz"), await api.get("/readyz")]).toMatchObject([{ status: "ok" }, { status: 503 }]);
});

test("a reply that cannot be stored pauses its batch instead of being paid for again", async () => {
  let data = "";
  const model = await startModel(() => {
    symlinkSync(join(data, "nowhere", "at-all"), join(data, "replies"));
    return replyFor();
  });
  const shared = await sharedBy("--no-measure", "--max-samples", "1", "--concurrency", "1", ...model.flags);
  data = shared.data;
  const { client } = await startServer("serve", shared.flags);
  const { id } = await client.submit({ files: await pictures(3) });
  expect(await client.wait(id)).toMatchObject({ status: "paused", reason: { code: "cannot-store" } });
  expect(model.calls).toHaveLength(1);
});

test("a result that is stored just after a cancel does not undo it", async () => {
  const { data, flags } = await sharedBy();
  const { client } = await startServer("api", flags);
  const picture = new Blob([await blankPicture()]);
  const { id } = await client.submitChart(picture);
  await client.cancelChart(id);
  mkdirSync(join(data, "results", id.slice(0, 2)), { recursive: true });
  writeFileSync(join(data, "results", id.slice(0, 2), `${id}.json`), JSON.stringify({ id, cells: [], series: [] }));
  expect((await client.chart(id)).status).toBe("cancelled");
  expect((await client.submitChart(picture)).status).toBe("done");
  expect((await client.chart(id)).status).toBe("done");
});

test("a browser may give the key as a password, but only for the server's own page", async () => {
  const { flags } = await sharedBy("--api-key", "open:sesame");
  const { url } = await startApi("api", flags);
  const basic = (key) => `Basic ${Buffer.from(`anyone:${key}`).toString("base64")}`;
  const statusOf = (headers) =>
    new Promise((resolve) =>
      request(`${url}/v1/batches`, { headers }, (answer) => resolve(answer.resume().statusCode)).end(),
    );
  const authorization = basic("open:sesame");
  const statuses = await Promise.all([
    statusOf({ authorization }),
    statusOf({ authorization, origin: url, "sec-fetch-site": "same-origin" }),
    statusOf({ authorization: basic("sesame") }),
    statusOf({ authorization, "sec-fetch-site": "cross-site" }),
    statusOf({ authorization, "sec-fetch-site": "same-site" }),
    statusOf({ authorization, origin: "http://127.0.0.1:1" }),
    statusOf({ authorization, origin: "null" }),
  ]);
  expect(statuses).toEqual([200, 200, 401, 403, 403, 403, 403]);
});

test("doctor passes a sound set-up, whose Redis need not persist", async () => {
  const [redis, model] = await Promise.all([startRedis(), startModel(() => replyFor())]);
  const { status, stdout } = await unchart(["doctor", "--redis", redis.url, "--data", folderWith(), ...model.flags]);
  expect(stdout).toMatch(
    /^ok {4}Redis: .*\nok {4}Storage: .*\nok {4}Measuring: .*\nok {4}Model: stand-in gave a table.*\n$/,
  );
  expect([status, model.calls.length]).toEqual([0, 1]);
});

test("a container uses the API key that it is given, and else makes one and keeps it", async () => {
  const file = join(folderWith(), "api-key");
  const keyWith = async (env) =>
    (await run("sh", [join(ROOT, "infra", "with-key.sh"), file, "printenv", "UNCHART_API_KEY"], { env })).stdout;
  const made = await keyWith();
  expect([made, await keyWith()]).toEqual([expect.stringMatching(/^[0-9a-f]{48}\n$/), made]);
  expect([await keyWith({ UNCHART_API_KEY: "mine" }), readFileSync(file, "utf8")]).toEqual(["mine\n", "mine"]);
});

test("doctor says how to mend each fault, and shows no secret", async () => {
  const redis = await startRedis(["--requirepass", "right-word"]);
  const model = await startModel((_, response) => sendError(response, 401, { error: { message: "bad key sk-hush" } }));
  const flags = ["--redis", redis.url.replace("//", "//:wrong-word@"), "--data", "/dev/null/data", ...model.flags];
  const { status, stdout } = await unchart(["doctor", ...flags], { env: { OPENAI_API_KEY: "sk-hush" } });
  expect(status).toBe(1);
  expect(stdout).toMatch(/FAIL {2}Redis: .*WRONGPASS.*\n.*password in --redis/);
  expect(stdout).toMatch(/FAIL {2}Storage: .*\n.*give --data a folder/);
  expect(stdout).toMatch(/FAIL {2}Model: .*401.*\n.*OPENAI_API_KEY/);
  expect(stdout).not.toMatch(/wrong-word|sk-hush/);
});

test("doctor goes through all its checks when the data folder is a file and no Redis is named", async () => {
  const { status, stdout } = await unchart(["doctor", "--data", "/dev/null"]);
  expect(stdout).toMatch(/Redis: none is named.*\nFAIL {2}Storage: .*\n.*give --data a folder.*\nok {4}Measuring/);
  expect(status).toBe(1);
});
