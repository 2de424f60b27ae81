export { sceneOf } from "./compose/index.ts";
export * from "./figures.ts";
export * from "./measure.ts";
export * from "./overlay.ts";
export type * from "./scene.ts";
