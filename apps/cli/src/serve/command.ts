import { startAggregator } from "@unchart/aggregator";
import { type Listening, listen, startApi } from "@unchart/api";
import { startIntake } from "@unchart/intake";
import { openServices, type Running, type Services } from "@unchart/queue";
import { startSampler } from "@unchart/sampler";
import { openStorage } from "@unchart/storage";
import { untilSignalled } from "../signals.ts";
import { type ServingFlags, servingOf } from "./flags.ts";
import { startOwnRedis } from "./own-redis.ts";

const ROLES = {
  api: startApi,
  intake: startIntake,
  sampler: startSampler,
  aggregator: startAggregator,
} satisfies Record<string, (services: Services, listening: Listening) => Promise<Running>>;

/** The variables that set a budget may have been meant for `submit`, so their effect here is said. */
function reportBudget({ configuration, log }: Services, makesCalls: boolean): void {
  const { maxCalls, maxDollars } = configuration.resources;
  if (maxCalls === undefined && maxDollars === undefined) return;
  const effect = makesCalls
    ? "this budget caps all calls of this process"
    : "this budget must be given to the samplers";
  log.warn({ maxCalls, maxDollars }, effect);
}

/** Runs the roles until a signal comes, then lets their jobs finish. */
export async function serve(roles: readonly (keyof typeof ROLES)[], flags: ServingFlags): Promise<void> {
  const { configuration, listening, metricsPort, redis, data, logLevel } = servingOf(flags);
  const signalled = untilSignalled();
  const running: Running[] = [];
  const keep = <T extends Running>(part: T): T => {
    running.push(part);
    return part;
  };
  try {
    const redisUrl = redis ?? (roles.length > 1 ? keep(await startOwnRedis(data)).url : "redis://127.0.0.1:6379");
    const storage = await openStorage(configuration.resources.storage ?? data, configuration.resources.s3Endpoint);
    const services = keep(await openServices(configuration, storage, redisUrl, logLevel));
    reportBudget(services, roles.includes("sampler"));
    // The API starts last, so that it accepts nothing in a process that cannot run, and stops first.
    for (const role of roles.toReversed()) keep(await ROLES[role](services, listening));
    if (metricsPort !== undefined) keep(await listen(services, { ...listening, port: metricsPort }));
    await signalled;
    services.log.info("finishing the jobs under way");
  } finally {
    for (const part of running.reverse()) await part.close();
  }
}
