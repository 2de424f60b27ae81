export { type Decision, type Draw, decide } from "./decide.ts";
export { emptyConsensus } from "./draft.ts";
export { failedStreak, isVote, triesLeft } from "./give-up.ts";
export type { Rule } from "./rule.ts";
