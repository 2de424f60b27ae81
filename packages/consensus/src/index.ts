export { emptyConsensus } from "./cells.ts";
export { type Decision, type Draw, decide } from "./decide.ts";
export type { Rule } from "./rule.ts";
