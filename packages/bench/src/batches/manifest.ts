import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@unchart/client";
import type { System } from "../rig/system.ts";
import { spread, timed } from "../rig/timing.ts";
import { usageOf } from "../rig/usage.ts";
import { manifestOf } from "./inputs.ts";

const MANIFEST_ROWS = 100_000;
const PICTURES = 10;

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

/** Submits a large manifest of known content, and watches until `toFinish` of its charts are done. */
export async function benchManifest(system: System, toFinish = MANIFEST_ROWS): Promise<void> {
  const { folder } = system;
  const client = await system.start();
  const api = system.all("api")[0]!.program;
  const { id: other } = await client.submit({ manifest: await manifestOf(PICTURES, PICTURES, folder) });
  await client.wait(other);
  const manifest = await manifestOf(MANIFEST_ROWS, PICTURES, folder);
  const [before, { cpuMs }] = [await system.redisBytes(), await usageOf(api.pid)];
  const [{ id }, ms] = await watching("while accepting", client, other, () => timed(() => client.submit({ manifest })));
  const cpu = ((await usageOf(api.pid)).cpuMs - cpuMs) / 1000;
  console.log(`accepted ${MANIFEST_ROWS} inputs in ${(ms / 1000).toFixed(1)} s (${cpu.toFixed(1)} s of CPU)`);
  console.log(
    `Redis, for each waiting input: ${(((await system.redisBytes()) - before) / MANIFEST_ROWS).toFixed(1)} bytes`,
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
