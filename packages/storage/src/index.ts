export type { Bucket } from "./bucket.ts";
export * from "./folder.ts";
export * from "./open.ts";
export * from "./scratch.ts";
export * from "./storage.ts";
