// Benchmarks run the package as it is installed, from dist/.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const DIST = new URL("../../../../dist/", import.meta.url);
export const COMMAND = fileURLToPath(new URL("unchart.js", DIST));

export type Library = typeof import("../../../../apps/library/src/index.ts");

export function loadLibrary(): Promise<Library> {
  return import(new URL("index.js", DIST).href);
}

export function runNode(...args: string[]): Promise<unknown> {
  return promisify(execFile)(process.execPath, args, { env: { PATH: process.env.PATH } });
}
