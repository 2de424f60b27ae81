import type { Pacer } from "@unchart/pipeline";
import type { Redis } from "ioredis";
import { BATCHES } from "./batches/store.ts";
import { script } from "./redis.ts";

// In both scripts KEYS[1] stands for a model. Its time to live is the wait, which they give in ms.

/** ARGV: the ms to keep free after this turn. */
const TURN = `
local wait = math.max(0, redis.call("PTTL", KEYS[1]))
redis.call("SET", KEYS[1], 1, "PX", wait + ARGV[1])
return wait`;

/** ARGV: the ms to hold for, at least. */
const HOLD = `
local wait = math.max(0, redis.call("PTTL", KEYS[1]))
if tonumber(ARGV[1]) > wait then redis.call("SET", KEYS[1], 1, "PX", ARGV[1]) end
return math.max(wait, tonumber(ARGV[1]))`;

/** The pace that all samplers share. */
export function sharedPacer(redis: Redis): Pacer {
  const [turn, hold] = [script<number>(redis, "takeTurn", TURN), script<number>(redis, "holdCalls", HOLD)];
  return {
    turn: (model, gapMs) => turn([`${BATCHES}:booked:${model}`], gapMs),
    hold: (model, ms) => hold([`${BATCHES}:held:${model}`], ms),
  };
}
