export { inReadingOrder, type Region } from "./detect.ts";
export { type Band, boxOfExtent } from "./ink.ts";
export * from "./ocr.ts";
export * from "./read-band.ts";
export { networkFrom } from "./runtime.ts";
