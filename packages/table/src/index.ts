export * from "./csv.ts";
export * from "./geometry.ts";
export * from "./measurement.ts";
export * from "./numbers.ts";
export * from "./picture.ts";
export * from "./scale.ts";
export * from "./statistics.ts";
export * from "./table.ts";
