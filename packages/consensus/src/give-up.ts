import type { Outcome } from "@unchart/table";

// The same fault again and again is the model's or the settings'; mixed faults are likelier to be bad luck.
const MOST_ALIKE = 3;
const MOST_IN_A_ROW = 5;

/** Whether a reply with this outcome says anything of its figure. */
export function isVote(outcome: Outcome): boolean {
  return outcome === "table" || outcome === "fields" || outcome === "no-chart";
}

/** The outcomes since the last vote. */
export function failedStreak(replies: readonly { outcome: Outcome }[]): Outcome[] {
  const outcomes = replies.map(({ outcome }) => outcome);
  return outcomes.slice(outcomes.findLastIndex(isVote) + 1);
}

/** How many more failed replies are worth paying for after this streak. With none, there is no limit yet. */
export function triesLeft(streak: readonly Outcome[]): number {
  if (streak.length === 0) return Infinity;
  const alike = streak.length - 1 - streak.findLastIndex((outcome) => outcome !== streak.at(-1));
  return Math.min(MOST_ALIKE - alike, MOST_IN_A_ROW - streak.length);
}
