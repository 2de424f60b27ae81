export type * from "./document.ts";
export * from "./light.ts";
export * from "./open.ts";
export { encodePng } from "./raster.ts";
export { pageOfPixels } from "./scan.ts";
export type { WholePage } from "./whole-page.ts";
