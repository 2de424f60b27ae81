// The fixture is what a server of 0.1.0 left in storage and Redis when it was killed. Its charts are `barChart`s.
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { batchChartSchema, chartSchema, repliesSchema } from "@unchart/client";
import { zipEntries } from "@unchart/documents/light";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { exportedRows, sound, startServer } from "./support/batches.ts";
import { RAINFALL, replyFor } from "./support/charts.ts";
import { filesIn } from "./support/leftovers.ts";
import { startModel } from "./support/model-server.ts";
import { eventually, folderWith, ROOT, startRedis } from "./support/processes.ts";

async function unpackFixture() {
  const files = {};
  for await (const entry of zipEntries(join(ROOT, "test", "fixtures", "server-0.1.0.zip")))
    files[entry.name] = await buffer(await entry.open());
  const [about, commands] = ["about.json", "redis.json"].map((name) => JSON.parse(files[name]));
  return { ...about, commands, data: join(folderWith(files), "data") };
}

/** Later releases add columns. */
function asExportedBy010(rows, [model]) {
  return rows.map((row) => Object.fromEntries(Object.keys(model).map((name) => [name, row[name]])));
}

function expectRainfall(rows, pages) {
  expect(new Set(rows.map(({ cell_id }) => cell_id)).size).toBe(8 * pages.length);
  expect(rows.map(({ page }) => Number(page)).sort()).toEqual(pages.flatMap((page) => Array(8).fill(page)));
  for (const { series, row_index, value } of rows)
    expect(Math.abs(value - RAINFALL.series[series][row_index])).toBeLessThan(2);
}

test("what a server of 0.1.0 has finished opens whole, and what it left open is measured again and goes on", async () => {
  const [{ batches, charts, exports, commands, data }, model, { url }] = await Promise.all([
    unpackFixture(),
    startModel(() => replyFor()),
    startRedis(),
  ]);
  const redis = new Redis(url).on("error", () => {});
  onTestFinished(() => redis.disconnect());
  await redis.pipeline(commands.map(([name, ...values]) => [name.toLowerCase(), ...values])).exec();
  const server = await startServer("serve", ["--redis", url, "--data", data, "--processes", "1", ...model.flags]);
  const { client } = server;

  const finished = await exportedRows(client, batches.finished);
  expect(asExportedBy010(finished.rows, exports.finished.rows)).toEqual(exports.finished.rows);
  expect(finished.rows[0]).toMatchObject({ value: "300.5", source: "corrected" });
  expect((await exportedRows(client, batches.finished, { after: exports.finished.cursor })).rows).toEqual([]);
  batchChartSchema.parse(await client.batchChart(batches.finished, "0-0"));
  const files = [{ name: "finished.png", content: await client.figure(batches.finished, "0-0") }];
  expect((await client.submit({ files, idempotencyKey: "monday" })).id).toBe(batches.finished);
  expect(chartSchema.parse(await client.chart(charts.finished)).result.cells).toHaveLength(8);
  expect(repliesSchema.parse(await server.get(`/v1/charts/${charts.finished}/replies`))).toMatchObject([
    { text: replyFor() },
  ]);

  // One was at its cap with one of two charts done. One had an estimate, and its source has gone. One was running,
  // and one had failed.
  await Promise.all([
    client.resume(batches.capped, { maxCalls: null }),
    client.resume(batches.estimated),
    client.retry(batches.failed),
  ]);
  const open = new Map([
    [batches.capped, [1, 2]],
    [batches.estimated, [1]],
    [batches.running, [1]],
    [batches.failed, [1]],
  ]);
  async function expectAllRead() {
    for (const [id, { length }] of open) {
      const counts = {
        status: "done",
        pages: length,
        charts: { total: length, done: length },
        inputs: { total: 1, charts: 1 },
      };
      expect(sound(await client.wait(id))).toMatchObject(counts);
      expectRainfall((await exportedRows(client, id)).rows, open.get(id));
    }
  }
  await expectAllRead();
  const { rows } = await exportedRows(client, batches.capped);
  const kept = rows.filter(({ chart_id }) => chart_id === exports.capped.rows[0].chart_id);
  expect(asExportedBy010(kept, exports.capped.rows)).toEqual(exports.capped.rows);
  expect(await server.ended(charts.running)).toMatchObject({
    status: "done",
    result: { origin: { file: "open.png" }, samples: 1 },
  });
  expect(model.calls).toHaveLength(5);

  await redis.flushall();
  await expectAllRead();
  expect(model.calls).toHaveLength(5);

  for (const id of Object.values(batches)) await client.delete(id, { corrections: "erase" });
  for (const id of Object.values(charts)) await client.deleteChart(id);
  await eventually(() => filesIn(data)).toEqual([]);
});
