// npm run build && npx tsx packages/bench/src/batches/main.ts [CHARTS_TO_FINISH]
// Needs redis-server and duckdb on PATH. Of the 100,000 inputs, it waits for CHARTS_TO_FINISH (default: all).
import { execFileSync } from "node:child_process";
import { createWriteStream } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { loadavg } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, EXPORT_FORMATS } from "@unchart/client";
import { withScratch } from "@unchart/storage";
import pidusage from "pidusage";
import sharp from "sharp";
import { CELLS_PER_CHART, Rig } from "./rig.ts";

const MANIFEST_ROWS = 100_000;
const PICTURES = 1_000_000 / CELLS_PER_CHART;
const HEAP_MEGABYTES = 128;
const toFinish = Number(process.argv[2] ?? MANIFEST_ROWS);

async function timed<T>(work: () => Promise<T>): Promise<[T, ms: number]> {
  const started = performance.now();
  return [await work(), performance.now() - started];
}

function spread(times: number[]): string {
  const at = (share: number): string =>
    times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1]!.toFixed(1);
  return `median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms, worst ${at(1)} ms, of ${times.length}`;
}

/** Times status calls while the work runs, beside calls that do nothing, which show the machine's own delays. */
async function watching<T>(label: string, client: Client, id: string, work: () => Promise<T>): Promise<T> {
  const [status, idle] = [[] as number[], [] as number[]];
  let isOver = false;
  const working = work().finally(() => {
    isOver = true;
  });
  for (; !isOver; await sleep(20)) {
    status.push((await timed(() => client.status(id)))[1]);
    idle.push((await timed(async () => (await client.send("GET", "/healthz")).text()))[1]);
  }
  console.log(`status ${label}: ${spread(status)}\n  /healthz meanwhile: ${spread(idle)}`);
  return working;
}

function manifestOf(rows: number, folder: string): Blob {
  const lines = Array.from(
    { length: rows },
    (_, row) => `${folder}/${row % PICTURES}.png,doc-${row},team ${row % 7}\n`,
  );
  return new Blob(["source,id,team\n", lines.join("")]);
}

async function drawPictures(folder: string): Promise<void> {
  for (let seed = 0; seed < PICTURES; seed++) {
    const background = { r: seed % 256, g: seed >> 8, b: 255 };
    await writeFile(
      join(folder, `${seed}.png`),
      await sharp({ create: { width: 64, height: 48, channels: 3, background } })
        .png()
        .toBuffer(),
    );
  }
}

/** Every chart is different, which is the most that Redis can be asked to hold. */
async function readDistinctCharts(rig: Rig, client: Client, folder: string): Promise<string> {
  const empty = await rig.redisBytes();
  const perChart = async (): Promise<number> => Math.round(((await rig.redisBytes()) - empty) / PICTURES);
  const { id } = await client.submit({ manifest: manifestOf(PICTURES, folder), estimate: true });
  await client.wait(id);
  console.log(`Redis, for each of ${PICTURES} waiting charts: ${await perChart()} bytes`);
  await client.resume(id);
  const [{ charts, cells, spent }, ms] = await timed(() => client.wait(id));
  console.log(`Redis, for each finished chart: ${await perChart()} bytes`);
  console.log(
    `read ${charts.done} charts, ${cells.total} cells, with ${spent.calls} calls in ${(ms / 1000).toFixed(0)} s`,
  );
  return id;
}

async function exportAll(rig: Rig, id: string, folder: string): Promise<void> {
  const { pid, url } = await rig.startApi(HEAP_MEGABYTES);
  for (const format of EXPORT_FORMATS) {
    const path = join(folder, `cells.${format}`);
    const sizes: number[] = [];
    const before = await pidusage(pid);
    const sampling = setInterval(async () => sizes.push((await pidusage(pid)).memory), 50);
    const [, ms] = await timed(async () =>
      pipeline((await new Client({ url }).export(id, { format })).body, createWriteStream(path)),
    );
    clearInterval(sampling);
    const peaks = [0, 1, 2, 3].map((part) =>
      Math.max(...sizes.slice((part * sizes.length) / 4, ((part + 1) * sizes.length) / 4)),
    );
    const megabytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(0);
    const cpu = ((await pidusage(pid)).ctime - before.ctime) / 1000;
    console.log(
      `${format}: ${megabytes((await stat(path)).size)} MB in ${(ms / 1000).toFixed(1)} s (${cpu.toFixed(1)} s of CPU);`,
      `API memory ${megabytes(before.memory)} MB before, then by quarter ${peaks.map(megabytes).join(", ")} MB`,
    );
  }
}

function compareInDuckDb(folder: string, sumOfReplies: number): void {
  const query = `
    create table parquet as from 'cells.parquet';
    create table lines as from parquet limit 0;
    copy lines from 'cells.jsonl' (format json);
    select count(*) as rows, count(distinct cell_id) as ids, sum(value) = ${sumOfReplies} as sum_is_the_models,
      (select count(*) from (from parquet except all from lines)) as only_in_parquet,
      (select count(*) from (from lines except all from parquet)) as only_in_jsonl
    from parquet`;
  console.log(`DuckDB: ${execFileSync("duckdb", ["-json", "-c", query], { cwd: folder }).toString().trim()}`);
}

async function runLargeBatch(
  rig: Rig,
  api: { pid: number; url: string },
  other: string,
  folder: string,
): Promise<void> {
  const client = new Client(api);
  const manifest = manifestOf(MANIFEST_ROWS, folder);
  const [before, { ctime }] = [await rig.redisBytes(), await pidusage(api.pid)];
  const [{ id }, ms] = await watching("while accepting", client, other, () => timed(() => client.submit({ manifest })));
  const cpu = ((await pidusage(api.pid)).ctime - ctime) / 1000;
  console.log(`accepted ${MANIFEST_ROWS} inputs in ${(ms / 1000).toFixed(1)} s (${cpu.toFixed(1)} s of CPU)`);
  console.log(
    `Redis, for each waiting input: ${(((await rig.redisBytes()) - before) / MANIFEST_ROWS).toFixed(1)} bytes`,
  );
  const [{ charts }, runMs] = await watching("while running", client, id, () =>
    timed(async () => {
      while ((await client.status(id)).charts.done < toFinish) await sleep(1000);
      return client.pause(id);
    }),
  );
  console.log(`finished ${charts.done} charts of known content in ${(runMs / 1000).toFixed(0)} s`);
  const pages: number[] = [];
  for (let page = 0; page < 20; page++)
    pages.push((await timed(() => client.charts(id, { offset: Math.floor((page * charts.done) / 20) })))[1]);
  console.log(`50 charts by doubt, at any depth: ${spread(pages)}`);
}

await withScratch(async (folder) => {
  const rig = new Rig(folder);
  try {
    await Promise.all([rig.start(), drawPictures(folder)]);
    const api = await rig.startApi(HEAP_MEGABYTES);
    const id = await readDistinctCharts(rig, new Client(api), folder);
    await exportAll(rig, id, folder);
    compareInDuckDb(folder, rig.sumOfReplies);
    await runLargeBatch(rig, api, id, folder);
    console.log(`load average: ${loadavg()[1]!.toFixed(1)}`);
  } finally {
    pidusage.clear();
    await rig.stop();
  }
});
