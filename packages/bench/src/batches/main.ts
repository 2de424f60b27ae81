// npm run build && npx tsx packages/bench/src/batches/main.ts cells | manifest [CHARTS_TO_FINISH]
// Needs redis-server on PATH, and for cells also duckdb.
import { loadavg } from "node:os";
import { withScratch } from "@unchart/storage";
import pidusage from "pidusage";
import { benchCells } from "./cells.ts";
import { benchManifest } from "./manifest.ts";
import { Rig } from "./rig.ts";

const [part, count] = process.argv.slice(2);
if (part !== "cells" && part !== "manifest") throw new Error("name a part: cells or manifest");

await withScratch(async (folder) => {
  const rig = new Rig(folder);
  try {
    await rig.start();
    await (part === "cells" ? benchCells(rig, folder) : benchManifest(rig, folder, count ? Number(count) : undefined));
    console.log(`load average: ${loadavg()[1]!.toFixed(1)}`);
  } finally {
    pidusage.clear();
    await rig.stop();
  }
});
