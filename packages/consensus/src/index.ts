export { type Decision, type Draw, decide } from "./decide.ts";
export { emptyConsensus } from "./draft.ts";
export type { Rule } from "./rule.ts";
