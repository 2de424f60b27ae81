export type * from "./document.ts";
export * from "./light.ts";
export * from "./open.ts";
export type { WholePage } from "./whole-page.ts";
