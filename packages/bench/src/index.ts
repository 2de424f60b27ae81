export * from "./measure/folder.ts";
