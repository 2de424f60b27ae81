import { failedStreak, triesLeft } from "@unchart/consensus";
import type { Outcome, Result } from "@unchart/table";
import type { Failure } from "../failure.ts";

const TRY_ANOTHER = "try another model";
const CAUSES: Partial<Record<Outcome, [fault: string, remedy: string]>> = {
  empty: ["empty", "check the model and its server"],
  "cut-off": [
    "cut off at the limit on tokens",
    "raise --max-tokens or the server's context, or name a model that reasons less",
  ],
  looping: ["stuck in a loop", TRY_ANOTHER],
  refused: ["refused", TRY_ANOTHER],
  "no-table": ["without a table", TRY_ANOTHER],
  "no-fields": ["without the fields", TRY_ANOTHER],
};

/** Set for a result whose reading ended for want of usable replies. It is not final: a rerun asks again. */
export function unusableReplies({ stop, replies }: Pick<Result, "stop" | "replies">): Failure | undefined {
  const streak = failedStreak(replies);
  const gaveUp = streak.length === replies.length || triesLeft(streak) <= 0;
  if (!stop || streak.length === 0 || !gaveUp) return undefined;
  const faults = [...new Set(streak)].map((outcome) => CAUSES[outcome]![0]).join(", or ");
  const subject = streak.length === 1 ? "the model's reply was" : `${streak.length} replies in a row were`;
  const [, remedy] = CAUSES[streak.at(-1)!]!;
  return { code: "model-unusable", message: `${subject} ${faults}, so asking stopped: ${remedy}. A rerun asks again` };
}
