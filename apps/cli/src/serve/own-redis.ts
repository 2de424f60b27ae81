import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UnchartError } from "@unchart/pipeline";
import type { Running } from "@unchart/queue";
import { ifMissing } from "@unchart/storage";
import getPort from "get-port";
import { Redis } from "ioredis";

const PROGRAMS = ["redis-server", "valkey-server"];

export interface OwnRedis extends Running {
  url: string;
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

async function launch(folder: string): Promise<ChildProcess> {
  for (const program of PROGRAMS) {
    // In a group of its own, it outlives a Ctrl-C until the workers have drained.
    const child = spawn(program, ["-"], { cwd: folder, detached: true });
    if (await once(child, "spawn").catch(ifMissing)) return child;
  }
  throw new UnchartError("bad-usage", `neither ${PROGRAMS.join(" nor ")} is on PATH; install one, or give --redis URL`);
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

/** Starts a persistent Redis in the data folder, on loopback and behind a password that only its owner can read. */
export async function startOwnRedis(data: string): Promise<OwnRedis> {
  const folder = join(data, "redis");
  const urlFile = join(folder, "url");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const earlier = await readFile(urlFile, "utf8").catch(ifMissing);
  // One left by a killed server still holds the files, and a second would corrupt them.
  if (earlier && (await answers(earlier))) return { url: earlier, close: async () => {} };
  const [port, password] = [await getPort({ host: "127.0.0.1" }), randomBytes(24).toString("hex")];
  const url = `redis://:${password}@127.0.0.1:${port}`;
  await writeFile(urlFile, url, { mode: 0o600 });
  const child = await launch(folder);
  const exited = once(child, "exit");
  child.stdin!.end(
    `bind 127.0.0.1\nport ${port}\nrequirepass ${password}\nappendonly yes\nsave ""\nmaxmemory-policy noeviction\n`,
  );
  await ready(child);
  return {
    url,
    async close() {
      child.kill();
      await exited;
    },
  };
}
