export { emptyConsensus } from "./cells.ts";
export { type Decision, type Draw, decide } from "./decide.ts";
export { failedStreak, isVote, triesLeft } from "./give-up.ts";
export type { Rule } from "./rule.ts";
