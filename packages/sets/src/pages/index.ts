export * from "./generate.ts";
export * from "./score.ts";
export type * from "./truth.ts";
