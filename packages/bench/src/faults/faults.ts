import type { Role, System } from "../rig/system.ts";
import { tokenPicture } from "../rig/tokens.ts";
import { childrenOf } from "../rig/usage.ts";
import { type FaultyModel, MISCHIEF } from "./model.ts";

export const REDIS_BYTES = 64 * 2 ** 20;

export interface Stage {
  system: System;
  model: FaultyModel;
  pick<T>(choices: readonly T[]): T;
  /** Lets the fault last for a while. */
  hold(): Promise<void>;
  /** The model keys of the processes that were killed. */
  killed: Set<string>;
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
  ...Object.fromEntries(MISCHIEF.map((kind) => [`the model ${kind}`, mischief(kind)])),
};
