import type { Consensus, Sample, Stop } from "@unchart/table";
import { failedStreak, triesLeft } from "./give-up.ts";
import type { Poll } from "./poll.ts";
import type { Rule } from "./rule.ts";

const FIRST_SAMPLES = 2;

/** Where one model's samples have got to. */
export interface Run {
  used: Sample[];
  consensus: Consensus | undefined;
  stop: Stop | undefined;
  /** While there is no stop: how many samples past those used to have under way. */
  wanted: number;
}

/** Walks the samples in order and stops at the shortest run that satisfies the rule. */
export function walk(samples: readonly Sample[], poll: Poll, rule: Rule): Run {
  const used: Sample[] = [];
  let [votes, streak, denials] = [0, 0, 0];
  let stop: Stop | undefined;
  for (const sample of samples) {
    used.push(sample);
    const update = poll.add(sample);
    if (update) streak = ++votes > FIRST_SAMPLES && update.stable ? streak + 1 : 0;
    if (sample.outcome === "no-chart") denials++;
    if (update?.agreed) stop = "agreed";
    else if (denials >= FIRST_SAMPLES && denials > votes) stop = "unread";
    else if (votes >= FIRST_SAMPLES && streak >= rule.patience) stop = "converged";
    else if (used.length >= rule.maxSamples || triesLeft(failedStreak(used)) <= 0) stop = "max-samples";
    if (stop) break;
  }
  const consensus = stop === "unread" ? undefined : poll.consensus();
  // Any one sample may agree with a measurement, so none is drawn ahead until the first ones have failed to.
  const needed = poll.canAgree ? 1 : Math.max(0, FIRST_SAMPLES - votes) + rule.patience - streak;
  const wanted = needed + (poll.canAgree && used.length <= FIRST_SAMPLES ? 0 : rule.lookahead);
  return { used, consensus, stop, wanted: Math.min(wanted, triesLeft(failedStreak(used))) };
}
