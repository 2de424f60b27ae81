import type { Pacer } from "@unchart/pipeline";
import type { Redis } from "ioredis";
import { BATCHES } from "./batches/store.ts";
import { runScript } from "./scripts.ts";

/** The pace that all samplers share. */
export function sharedPacer(redis: Redis): Pacer {
  return {
    turn: (model, gapMs) => runScript(redis, "pacer/turn", [`${BATCHES}:booked:${model}`], gapMs),
    hold: (model, ms) => runScript(redis, "pacer/hold", [`${BATCHES}:held:${model}`], ms),
  };
}
