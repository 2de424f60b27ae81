export * from "./measure.ts";
export * from "./overlay.ts";
export type * from "./scene.ts";
export { readScene } from "./layout/read-scene.ts";
