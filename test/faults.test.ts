import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "@unchart/pipeline";
import { expect, test } from "vitest";
import { FAULTS } from "../packages/bench/src/faults/faults.ts";
import { runStorm } from "../packages/bench/src/faults/storm.ts";
import { sharedBy, startServer } from "./support/batches.ts";
import { barChart, blankPicture, replyFor } from "./support/charts.ts";
import { sendError, startModel } from "./support/model-server.ts";
import { eventually, folderWith, startApi, startWorker } from "./support/processes.ts";

/** Has a process die when it opens the stored copy of this file through that module, as in a crash. */
function deadly(file, module) {
  const preload = join(folderWith(), "deadly.cjs");
  writeFileSync(
    preload,
    `const files = require("${module}"), { open } = files;
     files.open = (path, ...rest) => String(path).endsWith("${hashOf(file)}") ? process.kill(process.pid, "SIGKILL") : open(path, ...rest);
     require("node:module").syncBuiltinESMExports();`,
  );
  return { env: { NODE_OPTIONS: `--require ${preload}` } };
}

test("through every kind of fault, each chart ends once and no paid reply is lost", { timeout: 400_000 }, async () => {
  const faults = Object.keys(FAULTS).length;
  const { violations, endings } = await runStorm({ seed: 8, faults, chartsPerFault: 4, timed: false });
  expect(violations).toEqual([]);
  expect(endings.filter(({ status }) => status === "done").length).toBeGreaterThan(faults * 3);
});

test("a file that kills its decoding process fails alone", async () => {
  const [poison, sound] = await Promise.all([blankPicture(1), barChart()]);
  const api = await startApi("serve", ["--data", folderWith(), "--processes", "1"], deadly(poison, "node:fs/promises"));
  const [bad, good] = [await api.post(poison), await api.post(sound)];
  expect(await api.ended(bad.id)).toMatchObject({ status: "failed", error: { code: "crashed" } });
  expect(await api.ended(good.id)).toMatchObject({ status: "done", result: { stop: "measured" } });
});

test("a file that kills the worker itself fails alone", async () => {
  const { redis, flags } = await sharedBy();
  const [{ client }] = await Promise.all([startServer("api", flags), startWorker("aggregator", flags)]);
  const [sound, poison] = await Promise.all([barChart(), blankPicture(1)]);
  const files = [sound, poison].map((file, index) => ({ name: `${index}.png`, content: new Blob([file]) }));
  const { id } = await client.submit({ files });
  const isDone = async () => (await client.status(id)).status === "done";
  let deaths = 0;
  while (!(await isDone())) {
    const worker = await startWorker("intake", flags, deadly(poison, "node:fs"));
    await eventually(async () => !worker.isRunning() || (await isDone())).toBe(true);
    if (!worker.isRunning()) deaths++;
    // Spares the wait for the dead worker's locks to lapse.
    for (const lock of await redis.keys("{unchart}:input:*:lock")) await redis.del(lock);
  }
  expect(deaths).toBe(4);
  expect(await client.status(id)).toMatchObject({ errors: { crashed: 1 }, charts: { done: 1 }, inputs: { failed: 1 } });
});

test("SIGTERM finishes the calls under way, and hands back those that wait", async () => {
  let finish = () => {};
  const model = await startModel(({ index }, response) => {
    if (index === 0) return new Promise((resolve) => (finish = () => resolve(replyFor())));
    return index === 1 ? sendError(response, 429, {}, { "retry-after": "1200" }) : replyFor();
  });
  const { redis, flags } = await sharedBy("--no-measure", "--patience", "0", "--lookahead", "0", ...model.flags);
  const workers = ["sampler", "intake", "aggregator"].map((role) => startWorker(role, flags));
  const [api, sampler] = await Promise.all([startApi("api", flags), ...workers]);
  const { id } = await api.post(await blankPicture());
  await eventually(() => redis.exists("{unchart}:batches:held:stand-in")).toBe(1);

  const stopped = sampler.stop();
  await eventually(() => redis.llen("{unchart}:sample:active")).toBe(1);
  finish();
  expect(await stopped).toBe(0);
  await redis.del("{unchart}:batches:held:stand-in");
  await startWorker("sampler", flags);
  expect(await api.ended(id)).toMatchObject({ status: "done", result: { samples: 2 } });
  expect(model.calls).toHaveLength(3);
});
