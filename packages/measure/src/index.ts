export { readScene } from "./layout/read-scene.ts";
export * from "./measure.ts";
export * from "./overlay.ts";
export type * from "./scene.ts";
