import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@unchart/client";
import { Random } from "@unchart/sets/random";
import { type Setup, type System, withSystem } from "../rig/system.ts";
import { type Ending, type Order, orderBatch, orderChart, untilEnded } from "../rig/traffic.ts";
import { auditDeleted, auditEndings, auditFiles, auditLog, lostCalls } from "./audit.ts";
import { FAULTS, REDIS_BYTES, ROLLBACK, type Stage } from "./faults.ts";
import { FaultyModel } from "./model.ts";

const CALLS_AT_ONCE = 16;
const CALL_TIMEOUT_S = 5;
const CANCEL_EVERY = 23;
const WAVE_MS = 2000;
const STUCK_MS = 120_000;

export interface Storm {
  seed: number;
  faults: number;
  chartsPerFault: number;
  /** Lets every chart end before the next fault, to time the recovery. Otherwise faults pile up. */
  timed: boolean;
  onFault?: (name: string, recoveryMs: number | undefined) => void;
}

export interface Aftermath {
  violations: string[];
  endings: Ending[];
  paidCalls: number;
  /** Those that a killed sampler had been answered and had not yet stored, or that were under way when Redis went back. */
  repeatedCalls: number;
  jobsTakenOver: number;
}

/** Every kind comes once before any comes again. */
function schedule(count: number, random: Random): string[] {
  const names = Object.keys(FAULTS);
  const turns = Array.from({ length: Math.ceil(count / names.length) * names.length }, (_, index) => ({
    name: names[index % names.length]!,
    order: Math.floor(index / names.length) + random.between(0, 1),
  }));
  return turns
    .sort((a, b) => a.order - b.order)
    .map(({ name }) => name)
    .slice(0, count);
}

/** Half the charts come one by one over a short while, and the rest as two batches among them. */
function wave(client: Client, first: number, count: number, signal: AbortSignal): Promise<Order>[] {
  const tokens = Array.from({ length: count }, (_, index) => first + index);
  const lone = tokens.filter((token) => token % 2 === 0);
  const batches = [1, 3].map((rest) => tokens.filter((token) => token % 4 === rest));
  return [
    ...lone.map(async (token, index) => {
      await sleep((WAVE_MS * index) / lone.length);
      return orderChart(client, token, token % CANCEL_EVERY === 0, signal);
    }),
    ...batches.map((batch, index) => sleep((WAVE_MS * index) / 2).then(() => orderBatch(client, batch, signal))),
  ];
}

async function blow(
  storm: Storm,
  stage: Omit<Stage, "hold">,
  random: Random,
): Promise<[first: Ending[], last: Ending[]]> {
  const { client } = stage;
  const giveUp = new AbortController();
  setMaxListeners(0, giveUp.signal);
  const orders: Order[] = [];
  const endings: Promise<Ending[]>[] = [];
  async function follow(placing: Promise<Order>): Promise<Ending[]> {
    try {
      const order = await placing;
      orders.push(order);
      return await untilEnded(order, giveUp.signal);
    } catch (error) {
      if (!giveUp.signal.aborted) stage.complain(`a client was told: ${(error as Error).message}`);
      return [];
    }
  }
  async function settle(): Promise<Ending[]> {
    const patience = setTimeout(() => giveUp.abort(), STUCK_MS);
    return (await Promise.all(endings).finally(() => clearTimeout(patience))).flat();
  }
  for (const [index, name] of schedule(storm.faults, random).entries()) {
    endings.push(...wave(client, index * storm.chartsPerFault, storm.chartsPerFault, giveUp.signal).map(follow));
    await sleep(WAVE_MS * random.between(0.25, 0.75));
    stage.model.latestFault = name;
    const lastsMs = random.between(1000, 2500);
    // Recovery is timed from a kill, or from the end of a fault that lasts. Restarting counts as part of it.
    let since = performance.now();
    const hold = async (ms = lastsMs): Promise<void> => {
      await sleep(ms);
      since = performance.now();
    };
    await FAULTS[name]!({ ...stage, hold });
    if (storm.timed) await settle();
    storm.onFault?.(name, storm.timed ? performance.now() - since : undefined);
    if (giveUp.signal.aborted) break;
  }
  const first = await settle();
  setTimeout(() => giveUp.abort(), STUCK_MS).unref();
  return [first, (await Promise.all(orders.map((order) => untilEnded(order, giveUp.signal).catch(() => [])))).flat()];
}

async function stageOf(
  system: System,
  model: FaultyModel,
  random: Random,
  violations: string[],
): Promise<Omit<Stage, "hold">> {
  return {
    client: await system.start(["intake", "sampler", "sampler", "aggregator", "aggregator"]),
    system,
    model,
    pick: (choices) => random.pick(choices),
    killed: new Set(),
    deleted: new Set(),
    complain: (violation) => violations.push(violation),
  };
}

/** Takes charts through seeded faults, and says which promises were broken. */
export function runStorm(storm: Storm): Promise<Aftermath> {
  const random = new Random(storm.seed);
  // The model draws as calls come, which must not disturb the schedule.
  const model = new FaultyModel(new Random(storm.seed, "model"));
  const log: string[] = [];
  const setup: Setup = {
    // With no lookahead, no call is cut on purpose, so every answered one must be found in storage.
    flags: ["--lookahead=0", "--processes=1", `--concurrency=${CALLS_AT_ONCE}`, `--timeout=${CALL_TIMEOUT_S}`],
    answer: model.answer,
    redisFlags: ["--maxmemory", String(REDIS_BYTES), "--auto-aof-rewrite-percentage", "0"],
    linked: true,
    onLog: (line) => log.push(line),
  };
  return withSystem(setup, async (system) => {
    const violations: string[] = [];
    const stage = await stageOf(system, model, random, violations);
    const [endings, again] = await blow(storm, stage, random);
    const lost = await lostCalls(system.stored, model.paid, endings);
    for (const key of new Set(lost.map((call) => call.key))) {
      const own = lost.filter((call) => call.key === key);
      const interruptions = Number(stage.killed.has(key)) + Number(own.some(({ after }) => after === ROLLBACK));
      if (own.length > interruptions * CALLS_AT_ONCE)
        violations.push(...own.map(({ token, after }) => `a paid call for chart ${token} was lost after: ${after}`));
    }
    for (const { role, program } of system.members) if (!program.isRunning) violations.push(`the ${role} died`);
    violations.push(
      ...auditEndings(storm.faults * storm.chartsPerFault, endings, again),
      ...auditLog(log),
      ...(await auditDeleted(system.stored, stage.deleted)),
      ...(await auditFiles(system.folder)),
    );
    const jobsTakenOver = log.filter((line) => line.includes('"job taken over"')).length;
    return { violations, endings, paidCalls: model.paid.length, repeatedCalls: lost.length, jobsTakenOver };
  });
}
