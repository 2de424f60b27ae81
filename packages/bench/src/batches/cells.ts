import { execFileSync } from "node:child_process";
import { createWriteStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Client, EXPORT_FORMATS } from "@unchart/client";
import type { System } from "../rig/system.ts";
import { timed } from "../rig/timing.ts";
import { usageOf } from "../rig/usage.ts";
import { manifestOf } from "./inputs.ts";
import { CELLS_PER_CHART, type LargeTables } from "./tables.ts";

// Far less than an export, so one that is not streamed dies.
const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=128" };
const PICTURES = 1_000_000 / CELLS_PER_CHART;

/** Every chart is different, which is the most that Redis can be asked to hold. */
async function readDistinctCharts(system: System, client: Client): Promise<string> {
  const empty = await system.redisBytes();
  const perChart = async (): Promise<number> => Math.round(((await system.redisBytes()) - empty) / PICTURES);
  const { id } = await client.submit({ manifest: await manifestOf(PICTURES, PICTURES, system.folder), estimate: true });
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

async function exportAll(system: System, id: string): Promise<void> {
  const { program, url } = await system.add("api", SMALL_HEAP);
  const { pid } = program;
  for (const format of EXPORT_FORMATS) {
    const path = join(system.folder, `cells.${format}`);
    const sizes: number[] = [];
    const before = await usageOf(pid);
    const sampling = setInterval(async () => sizes.push((await usageOf(pid)).megabytes), 50);
    const [, ms] = await timed(async () =>
      pipeline((await new Client({ url }).export(id, { format })).body, createWriteStream(path)),
    );
    clearInterval(sampling);
    const peaks = [0, 1, 2, 3].map((part) =>
      Math.max(...sizes.slice((part * sizes.length) / 4, ((part + 1) * sizes.length) / 4)),
    );
    const megabytes = (await stat(path)).size / 2 ** 20;
    const cpu = ((await usageOf(pid)).cpuMs - before.cpuMs) / 1000;
    console.log(
      `${format}: ${Math.round(megabytes)} MB in ${(ms / 1000).toFixed(1)} s (${cpu.toFixed(1)} s of CPU);`,
      `API memory ${Math.round(before.megabytes)} MB before, then by quarter ${peaks.map(Math.round).join(", ")} MB`,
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

/** Reads a million cells, exports them in each format, and has DuckDB compare the files. */
export async function benchCells(system: System, tables: LargeTables): Promise<void> {
  await exportAll(system, await readDistinctCharts(system, await system.start()));
  compareInDuckDb(system.folder, tables.sum);
}
