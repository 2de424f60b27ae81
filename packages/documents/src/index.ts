export type * from "./document.ts";
export * from "./light.ts";
export * from "./open.ts";
