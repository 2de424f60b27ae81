import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@unchart/client";
import getPort from "get-port";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { exportedRows, pictures, sharedBy, sound, startServer } from "./support/batches.ts";
import { replyFor } from "./support/charts.ts";
import { filesIn, textIn } from "./support/leftovers.ts";
import { HANG, startModel } from "./support/model-server.ts";
import { eventually, folderWith, ROOT, startRedis, startUntil } from "./support/processes.ts";

const ONE_CALL = ["--no-measure", "--max-samples", "1"];

/** A Redis that loses, at `rollBack`, all that came after `snapshot`. */
async function redisWithSnapshots() {
  const server = await startRedis();
  const redis = new Redis(server.url).on("error", () => {});
  onTestFinished(() => redis.disconnect());
  const data = folderWith();
  return {
    redis,
    data,
    flags: ["--redis", server.url, "--data", data, "--processes", "1", ...ONE_CALL],
    snapshot: () => redis.save(),
    rollBack: () => server.stop("SIGKILL").then(() => startRedis(undefined, server)),
  };
}

test("a Redis that comes back from an old snapshot is put right by storage", async () => {
  const model = await startModel(() => replyFor());
  const { redis, data, flags, snapshot, rollBack } = await redisWithSnapshots();
  const { client } = await startServer("serve", [...flags, ...model.flags]);
  const capped = await client.submit({ files: await pictures(12), maxCalls: 5, estimate: true });
  const doomed = await client.submit({
    files: [{ ...(await pictures(1, 50))[0], name: "secret.png" }],
    name: "secret",
  });
  await Promise.all([client.wait(capped.id), client.wait(doomed.id)]);
  await snapshot();

  await client.resume(capped.id);
  await client.wait(capped.id);
  const submission = { files: await pictures(2, 20), idempotencyKey: "later" };
  const later = await client.wait((await client.submit(submission)).id);
  await client.delete(doomed.id);
  await eventually(() => filesIn(data).filter((path) => path.includes(doomed.id))).toEqual([]);
  expect(model.calls).toHaveLength(8);

  await rollBack();
  await eventually(() => client.wait(later.id)).toMatchObject({ status: "done", charts: { done: 2 } });
  expect((await exportedRows(client, later.id)).rows).toHaveLength(16);
  expect((await client.submit(submission)).id).toBe(later.id);
  await client.wait(capped.id);
  await client.resume(capped.id);
  expect(sound(await client.wait(capped.id))).toMatchObject({
    reason: { code: "over-budget" },
    charts: { done: 5 },
    spent: { calls: 5 },
  });
  expect(model.calls).toHaveLength(8);
  await expect(client.status(doomed.id)).rejects.toMatchObject({ status: 404 });
  expect(await textIn(redis)).not.toContain("secret");
});

test("a cap holds if Redis goes back the moment that it is reached, and single charts stay as they were left", async () => {
  let answer = () => HANG;
  const model = await startModel((...call) => answer(...call));
  const { flags, snapshot, rollBack } = await redisWithSnapshots();
  const { client } = await startServer("serve", [...flags, "--timeout", "2", ...model.flags]);
  const [first, second, ...files] = await pictures(8);
  const cancelled = await client.submitChart(first.content);
  const { id } = await client.wait((await client.submit({ files, maxCalls: 3, estimate: true })).id);
  await snapshot();
  await client.cancelChart(cancelled.id);

  const before = model.calls.length;
  await client.resume(id);
  await eventually(() => model.calls.length).toBeGreaterThanOrEqual(before + 3);
  const accepted = await client.submitChart(second.content);
  await rollBack();
  answer = () => replyFor();
  await eventually(() => client.wait(id)).toMatchObject({
    reason: { code: "over-budget" },
    charts: { done: 0 },
    spent: { calls: 3 },
  });
  await eventually(async () => (await client.chart(accepted.id)).status).toBe("done");
  expect((await client.chart(cancelled.id)).status).toBe("cancelled");
});

test("through a full disk, with the log on it, no paid reply is lost and the batch goes on", async ({ skip }) => {
  skip(spawnSync("prlimit", ["--version"]).status !== 0, "needs prlimit, which Linux has in util-linux");
  // With a limit of 0 on the size of files, as on a full disk, a file can be made but takes no bytes.
  const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  const model = await startModel(({ index }) => {
    if (index === 2) limitFiles(0);
    return replyFor();
  });
  const { flags } = await sharedBy(...ONE_CALL, "--concurrency", "2", ...model.flags);
  const [port, log] = [await getPort({ host: "127.0.0.1" }), join(folderWith(), "log")];
  const command = [process.execPath, join(ROOT, "dist", "unchart.js"), "serve", "--port", String(port), ...flags];
  const server = await startUntil(
    "sh",
    ["-c", `echo starting; exec "$@" >"${log}" 2>&1`, "sh", ...command],
    /starting/,
  );
  const client = new Client({ url: `http://127.0.0.1:${port}` });
  const readiness = async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).status;
  await eventually(readiness).toBe(200);
  const files = await pictures(9);
  const { id } = await client.submit({ files: files.slice(1) });

  await eventually(readiness).toBe(503);
  await expect(client.submitChart(files[0].content)).rejects.toMatchObject({ status: 503 });
  expect((await client.status(id)).status).toBe("running");
  limitFiles("unlimited");
  expect(sound(await client.wait(id))).toMatchObject({ status: "done", charts: { done: 8 } });
  expect(model.calls).toHaveLength(8);
  expect(await server.stop()).toBe(0);
  expect(readFileSync(log, "utf8")).toContain("outage over");
});
