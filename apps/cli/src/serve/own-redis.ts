import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UnchartError } from "@unchart/pipeline";
import type { Running } from "@unchart/queue";
import { ifMissing } from "@unchart/storage";
import getPort from "get-port";
import { Redis } from "ioredis";

const PROGRAMS = ["redis-server", "valkey-server"];
const LOOK_EVERY_MS = 1000;

export interface OwnRedis extends Running {
  url: string;
}

function urlFileIn(data: string): string {
  return join(data, "redis", "url");
}

async function answers(url: string): Promise<boolean> {
  const redis = new Redis(url, { lazyConnect: true, retryStrategy: () => null }).on("error", () => {});
  return redis
    .connect()
    .then(
      () => true,
      () => false,
    )
    .finally(() => redis.disconnect());
}

export async function redisProgram(): Promise<string | undefined> {
  for (const program of PROGRAMS)
    if (await once(spawn(program, ["--version"], { stdio: "ignore" }), "close").catch(ifMissing)) return program;
  return undefined;
}

async function launch(folder: string): Promise<ChildProcess> {
  const program = await redisProgram();
  if (!program)
    throw new UnchartError(
      "bad-usage",
      `neither ${PROGRAMS.join(" nor ")} is on PATH; install one, or give --redis URL`,
    );
  // In a group of its own, it outlives a Ctrl-C until the workers have drained.
  return spawn(program, ["-"], { cwd: folder, detached: true });
}

function ready(child: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    let said = "";
    const listen = (chunk: Buffer): void => {
      said = (said + chunk).slice(-1000);
      if (/ready to accept connections/i.test(said)) resolve();
    };
    child.stdout!.on("data", listen);
    child.stderr!.on("data", listen);
    child.once("exit", () => reject(new UnchartError("redis-unreachable", `Redis did not start: ${said.slice(-300)}`)));
  });
}

async function start(folder: string, url: string): Promise<ChildProcess> {
  const { port, password } = new URL(url);
  const child = await launch(folder);
  child.stdin!.end(
    `bind 127.0.0.1\nport ${port}\nrequirepass ${password}\nappendonly yes\nsave ""\nmaxmemory-policy noeviction\n`,
  );
  await ready(child);
  return child;
}

/** Starts the Redis again whenever it stops answering. One that another server started is left running at the end. */
function keepAlive(folder: string, url: string, first: ChildProcess | undefined): Running {
  const stopping = new AbortController();
  let child = first;
  const isRunning = (): boolean => child?.exitCode === null && child.signalCode === null;
  async function watch(): Promise<void> {
    while (await sleep(LOOK_EVERY_MS, true, { signal: stopping.signal }).catch(() => false)) {
      // The workers report the outage, and the next look tries again.
      if (!isRunning() && !(await answers(url))) child = await start(folder, url).catch(() => undefined);
    }
  }
  const watching = watch();
  return {
    async close() {
      stopping.abort();
      await watching;
      if (isRunning() && child!.kill()) await once(child!, "exit");
    },
  };
}

/** Starts a persistent Redis in the data folder, on loopback and behind a password that only its owner can read. */
export async function startOwnRedis(data: string): Promise<OwnRedis> {
  const folder = join(data, "redis");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const earlier = await ownRedisUrl(data);
  // One left by a killed server still holds the files, and a second would corrupt them.
  if (earlier) return { url: earlier, ...keepAlive(folder, earlier, undefined) };
  const url = `redis://:${randomBytes(24).toString("hex")}@127.0.0.1:${await getPort({ host: "127.0.0.1" })}`;
  await writeFile(urlFileIn(data), url, { mode: 0o600 });
  return { url, ...keepAlive(folder, url, await start(folder, url)) };
}

/** The Redis that a server has started in the data folder, if it is running. */
export async function ownRedisUrl(data: string): Promise<string | undefined> {
  const url = await readFile(urlFileIn(data), "utf8").catch(ifMissing);
  return url && (await answers(url)) ? url : undefined;
}
