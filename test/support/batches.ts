import { text } from "node:stream/consumers";
import { batchSchema, Client } from "@unchart/client";
import { parse } from "csv-parse/sync";
import { Redis } from "ioredis";
import { expect, onTestFinished } from "vitest";
import { ZipFile } from "yazl";
import { blankPicture } from "./charts.ts";
import { folderWith, startApi, startRedis } from "./processes.ts";

/** A Redis and a data folder, as the flags that every role takes. */
export async function sharedBy(...more) {
  const { url } = await startRedis();
  const redis = new Redis(url).on("error", () => {});
  onTestFinished(() => redis.disconnect());
  const data = folderWith();
  return { redis, data, flags: ["--redis", url, "--data", data, "--processes", "1", ...more] };
}

export async function startServer(command, flags, options) {
  const api = await startApi(command, flags, options);
  return { ...api, client: new Client({ url: api.url }) };
}

/** Different pictures, as uploads. Only a model can "read" them. */
export function pictures(count, first = 0) {
  const upload = async (seed) => ({ name: `${seed}.png`, content: new Blob([await blankPicture(seed)]) });
  return Promise.all(Array.from({ length: count }, (_, index) => upload(first + index)));
}

export function zipOf(files) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return new Response(zip.outputStream).arrayBuffer().then(Buffer.from);
}

/** Checks the batch against its schema and that its counts add up, and gives it back. */
export function sound(batch) {
  batchSchema.parse(batch);
  for (const { total, ...parts } of [batch.inputs, batch.charts]) {
    expect(Object.values(parts).reduce((sum, count) => sum + count, 0)).toBe(total);
    expect(Math.min(...Object.values(parts))).toBeGreaterThanOrEqual(0);
  }
  return batch;
}

export async function exportedRows(client, id, query) {
  const { body, cursor } = await client.export(id, query);
  return { rows: parse(await text(body), { columns: true }), cursor };
}
