import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { exportedRows, pictures, sharedBy, sound, startServer, zipOf } from "./support/batches.ts";
import { blankPicture, replyFor } from "./support/charts.ts";
import { startModel } from "./support/model-server.ts";
import { eventually } from "./support/processes.ts";

const ONE_CALL = ["--no-measure", "--max-samples", "1"];

test("counts add up through kill -9, and the index is rebuilt from storage after Redis loses all", async () => {
  const model = await startModel(() => sleep(40, replyFor()));
  const { flags, redis } = await sharedBy(...ONE_CALL, "--concurrency", "2", ...model.flags);
  const [{ client }, doomed] = await Promise.all([startServer("api", flags), startServer("serve", flags)]);
  const zip = await zipOf({
    "a.png": await blankPicture(100),
    "b.png": await blankPicture(101),
    "torn.png": "no picture",
  });
  const submission = {
    files: [...(await pictures(38)), { name: "more.zip", content: new Blob([zip]) }],
    idempotencyKey: "night",
  };
  const { id } = await client.submit({ ...submission, maxCalls: 30 });
  const status = async () => sound(await client.status(id));

  await eventually(async () => (await status()).charts.done).toBeGreaterThan(5);
  await doomed.stop("SIGKILL");
  await startServer("serve", flags);
  await eventually(async () => {
    const { status: state, charts } = await status();
    return [state, charts.running];
  }).toEqual(["paused", 0]);
  await eventually(() => redis.exists("{unchart}:batches:unsaved")).toBe(0);
  const [before, exported, calls] = [await status(), await exportedRows(client, id), model.calls.length];
  expect(before.spent.calls).toBe(30);
  expect(calls).toBeLessThanOrEqual(30);

  await redis.flushall();
  expect((await client.submit(submission)).id).toBe(id);
  const restored = sound(await client.wait(id));
  expect(restored).toMatchObject({ status: "paused", reason: before.reason, spent: before.spent, cells: before.cells });
  expect((await exportedRows(client, id, { after: exported.cursor })).rows).toEqual(exported.rows);
  expect(model.calls).toHaveLength(calls);

  const { cursor } = await exportedRows(client, id);
  await client.resume(id, { maxCalls: null });
  expect(sound(await client.wait(id))).toMatchObject({
    status: "done",
    inputs: { total: 42, charts: 40, unpacked: 1, failed: 1 },
    charts: { total: 40, done: 40 },
  });
  const later = await exportedRows(client, id, { after: cursor });
  const ids = [...exported.rows, ...later.rows].map(({ cell_id }) => cell_id);
  expect([ids.length, new Set(ids).size]).toEqual([320, 320]);
  // Only the two calls that were under way at the kill can have been lost.
  expect(model.calls.length).toBeLessThanOrEqual(42);
});

test("a small batch is done long before a large one, whose charts stay out of Redis", async () => {
  const model = await startModel(() => sleep(20, replyFor()));
  const { flags, redis } = await sharedBy(...ONE_CALL, "--concurrency", "1", ...model.flags);
  const { client } = await startServer("serve", flags);
  const [many, few] = [await pictures(400), await pictures(3, 1000)];
  const large = await client.submit({ files: many });
  await eventually(async () => (await client.status(large.id)).charts.done).toBeGreaterThan(5);
  expect((await client.wait((await client.submit({ files: few })).id)).charts.done).toBe(3);
  expect(await redis.zcard("{unchart}:open")).toBeLessThan(25);
  expect(sound(await client.status(large.id)).charts.done).toBeLessThan(300);
});
