// Checks the Python tools and examples with Ruff's WebAssembly build, so that CI needs no Python. --write formats it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, PositionEncoding, Workspace } from "@astral-sh/ruff-wasm-nodejs";

const SETTINGS = {
  "line-length": 120,
  "target-version": "py311",
  lint: { select: ["E", "F", "I", "UP"], isort: { "known-first-party": ["common", "layout", "line_reader"] } },
};

const ruff = new Workspace(SETTINGS, PositionEncoding.Utf16);

function faultsIn(path: string): string[] {
  if (process.argv.includes("--write")) writeFileSync(path, ruff.format(readFileSync(path, "utf8")));
  const source = readFileSync(path, "utf8");
  const faults = (ruff.check(source) as Diagnostic[]).map(
    ({ start_location, code, message }) => `${path}:${start_location.row} ${code} ${message}`,
  );
  return ruff.format(source) === source ? faults : [...faults, `${path} is not formatted`];
}

const faults = ["tools", "examples"]
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)))
  .filter((path) => path.endsWith(".py"))
  .flatMap(faultsIn);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
