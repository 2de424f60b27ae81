export { sceneOf } from "./compose/index.ts";
export { type Figure, figureIn } from "./figures.ts";
export * from "./find.ts";
export * from "./measure.ts";
export * from "./overlay.ts";
export type * from "./scene.ts";
