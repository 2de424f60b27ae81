import { execFileSync, spawnSync } from "node:child_process";
import { cp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@unchart/client";
import { hashOf, stemOf } from "@unchart/pipeline";
import { withScratch } from "@unchart/storage";
import type { Role, System } from "../rig/system.ts";
import { tokenPicture, tokenUpload } from "../rig/tokens.ts";
import { insist } from "../rig/traffic.ts";
import { childrenOf } from "../rig/usage.ts";
import { type FaultyModel, MISCHIEF } from "./model.ts";

export const REDIS_BYTES = 64 * 2 ** 20;
export const ROLLBACK = "restart Redis from an old snapshot";

// Short, so that charts are still under way when Redis goes back.
const FORGOTTEN_MS = 700;
// Above the tokens of the charts that are to be read.
const FIRST_DELETED_TOKEN = 30_000;
const DELETED_AT_ONCE = 8;
const SLOWEST_START_MS = 120_000;

export interface Stage {
  client: Client;
  system: System;
  model: FaultyModel;
  pick<T>(choices: readonly T[]): T;
  /** Lets the fault last for a while. */
  hold(ms?: number): Promise<void>;
  /** The model keys of the processes that were killed. */
  killed: Set<string>;
  /** The stems of what has been deleted, with which the names of its files start. */
  deleted: Set<string>;
  complain(violation: string): void;
}

/** Causes a fault, and returns once its cause is gone. */
export type Fault = (stage: Stage) => Promise<void>;

function kill(role: Role): Fault {
  return async ({ system, pick, killed }) => {
    const { program, modelKey } = pick(system.all(role));
    killed.add(modelKey());
    await program.stop();
    await program.start();
  };
}

function drain(role: Role): Fault {
  return async ({ system, pick, complain }) => {
    const { program } = pick(system.all(role));
    const status = await program.stop("SIGTERM");
    if (status !== 0) complain(`the ${role} exited with ${status} on SIGTERM`);
    await program.start();
  };
}

async function fillRedis({ system, hold, complain }: Stage): Promise<void> {
  // Redis accepts the write that takes it past its limit, and none after it.
  await system.redis.setrange("ballast", REDIS_BYTES, "x");
  await hold();
  const { status, headers } = await fetch(`${system.all("api")[0]!.url}/v1/charts`, {
    method: "POST",
    body: await tokenPicture(0),
  });
  if (status !== 503 || !headers.has("retry-after")) complain(`a full Redis gave ${status} for a new chart`);
  await system.redis.del("ballast");
}

async function copyRedisFiles(from: string, to: string): Promise<void> {
  for (const name of (await readdir(from)).filter((each) => each.startsWith("appendonly"))) {
    await rm(join(to, name), { recursive: true, force: true });
    await cp(join(from, name), join(to, name), { recursive: true });
  }
}

/** Redis forgets all that happened while the fault was held. */
function rollBack({ system, hold }: Stage): Promise<void> {
  return withScratch(async (snapshot) => {
    await copyRedisFiles(system.folder, snapshot);
    await hold(FORGOTTEN_MS);
    await system.redisServer.stop();
    await copyRedisFiles(snapshot, system.folder);
    await system.redisServer.start();
  });
}

/** With a limit of 0 on the size of files, as on a full disk, a role can make a file but put nothing in it. */
async function fillDisk({ system, hold, complain }: Stage): Promise<void> {
  function limitFiles(bytes: string): void {
    for (const { program } of system.members) execFileSync("prlimit", [`--pid=${program.pid}`, `--fsize=${bytes}:`]);
  }
  limitFiles("0");
  await hold();
  const { status } = await fetch(`${system.all("api")[0]!.url}/readyz`);
  if (status !== 503) complain(`a full disk gave ${status} at /readyz`);
  limitFiles("unlimited");
}

/** Deletes a batch and a single chart of its own, each while the model is being asked about it. */
async function deleteWhileSampling({ client, model, deleted }: Stage): Promise<void> {
  const signal = AbortSignal.timeout(SLOWEST_START_MS);
  const first = FIRST_DELETED_TOKEN + deleted.size;
  const [alone = 0, ...inBatch] = Array.from({ length: DELETED_AT_ONCE }, (_, index) => first + index);
  for (const token of [alone, ...inBatch]) deleted.add(stemOf(hashOf(await tokenPicture(token))));
  async function untilAsked(tokens: readonly number[]): Promise<void> {
    while (!tokens.some((token) => model.asked.has(token))) await sleep(10, undefined, { signal });
  }
  const [{ content }, files] = [await tokenUpload(alone), await Promise.all(inBatch.map(tokenUpload))];
  const chart = await insist(() => client.submitChart(content), signal);
  const batch = await insist(() => client.submit({ files, idempotencyKey: `from ${first}` }), signal);
  deleted.add(stemOf(batch.id));
  await Promise.all([
    untilAsked([alone]).then(() => insist(() => client.deleteChart(chart.id), signal)),
    untilAsked(inBatch).then(() => insist(() => client.delete(batch.id), signal)),
  ]);
}

function mischief(kind: FaultyModel["mischief"]): Fault {
  return async ({ model, hold }) => {
    model.mischief = kind;
    await hold();
    model.mischief = undefined;
  };
}

export const FAULTS: Record<string, Fault> = {
  "kill -9 the API": kill("api"),
  "kill -9 intake": kill("intake"),
  "kill -9 a sampler": kill("sampler"),
  "kill -9 an aggregator": kill("aggregator"),
  async "kill -9 a decoding process"({ system }) {
    for (const pid of await childrenOf(system.all("intake")[0]!.program.pid)) process.kill(pid, "SIGKILL");
  },
  "SIGTERM a sampler": drain("sampler"),
  "SIGTERM another role": (stage) => drain(stage.pick(["api", "intake", "aggregator"] as const))(stage),
  async "kill -9 Redis"({ system, hold }) {
    await system.redisServer.stop();
    await hold();
    await system.redisServer.start();
  },
  [ROLLBACK]: rollBack,
  async "cut the link to Redis"({ system, hold }) {
    system.link.cut();
    await hold();
    system.link.mend();
  },
  "silence the link to Redis": async ({ system }) => system.link.silence(),
  "fill Redis": fillRedis,
  async "fail storage"({ system, hold }) {
    await system.pointDataAt("/dev/null");
    await hold();
    await system.pointDataAt(system.stored);
  },
  // Only Linux has prlimit.
  ...(spawnSync("prlimit", ["--version"]).status === 0 && { "fill the disk": fillDisk }),
  "delete during sampling": deleteWhileSampling,
  ...Object.fromEntries(MISCHIEF.map((kind) => [`the model ${kind}`, mischief(kind)])),
};
