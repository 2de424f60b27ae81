// batches cells | manifest [CHARTS_TO_FINISH]: large batches and their exports. `cells` needs duckdb on PATH.
import { loadavg } from "node:os";
import { withSystem } from "../rig/system.ts";
import { benchCells } from "./cells.ts";
import { benchManifest } from "./manifest.ts";
import { LargeTables } from "./tables.ts";

const [part, count] = process.argv.slice(2);
if (part !== "cells" && part !== "manifest") throw new Error("name a part: cells or manifest");

const tables = new LargeTables();
await withSystem({ flags: ["--no-measure", "--max-samples=1", "--processes=1"], answer: tables.answer }, (system) => {
  system.flags.push("--allow-source", system.folder);
  return part === "cells" ? benchCells(system, tables) : benchManifest(system, count ? Number(count) : undefined);
});
console.log(`load average: ${loadavg()[1]!.toFixed(1)}`);
