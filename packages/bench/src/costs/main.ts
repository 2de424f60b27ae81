// costs [CHARTS]: what a chart costs each process, storage and Redis, in a batch whose model reads every chart rightly.
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Client } from "@unchart/client";
import { sum } from "@unchart/table";
import { drawCharts, filesIn, fileUpload } from "../rig/inputs.ts";
import { type Answer, sendReply } from "../rig/stand-in.ts";
import { type System, withSystem } from "../rig/system.ts";
import { childrenOf, usageOf } from "../rig/usage.ts";

const charts = Number(process.argv[2] ?? 160);
const tables = new Map<string, string>();

const answer: Answer = async (request, response) =>
  sendReply(response, tables.get(/;base64,([^"]+)/.exec(await text(request))![1]!)!, { pieces: 200 });

/** Gives a function that reads the charts, so that drawing them is not counted. */
async function prepare(system: System, client: Client, seed: number): Promise<() => Promise<void>> {
  const folder = join(system.folder, `set-${seed}`);
  const paths = await filesIn(await drawCharts(folder, charts, seed));
  for (const path of paths)
    tables.set(
      await readFile(path, "base64"),
      await readFile(join(folder, "tables", `${basename(path, "png")}csv`), "utf8"),
    );
  const files = await Promise.all(paths.map(fileUpload));
  return async () => {
    const { spent, cells } = await client.wait((await client.submit({ files })).id);
    console.log(
      `seed ${seed}: ${(spent.calls / charts).toFixed(2)} calls and ${Math.round(cells.total / charts)} cells a chart`,
    );
  };
}

async function totalsOf(system: System): Promise<Record<string, number>> {
  const pids: Record<string, number> = { Redis: system.redisServer.pid };
  for (const { role, program } of system.members) pids[role] = program.pid;
  pids.measuring = (await childrenOf(pids.intake!))[0]!;
  const totals: Record<string, number> = {};
  for (const [name, pid] of Object.entries(pids)) totals[`${name}, ms of CPU`] = (await usageOf(pid)).cpuMs;
  const entries = await readdir(system.stored, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const sizes = await Promise.all(files.map(async (path) => (await stat(path)).size));
  const inRedis = await system.redisBytes();
  return { ...totals, "stored files": files.length, "stored KB": sum(sizes) / 1024, "bytes in Redis": inRedis };
}

await withSystem({ flags: ["--processes=1"], answer }, async (system) => {
  const [warmUp, read] = await system
    .start()
    .then(async (client) => [await prepare(system, client, 1), await prepare(system, client, 2)] as const);
  await warmUp();
  const before = await totalsOf(system);
  await read();
  for (const [name, total] of Object.entries(await totalsOf(system)))
    console.log(`${name}: ${((total - before[name]!) / charts).toFixed(1)}`);
});
