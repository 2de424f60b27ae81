// speed [PART...]: every speed target, and each feature through each interface. Run it on an idle machine.
import { cpus, loadavg } from "node:os";
import { benchBusy } from "./busy.ts";
import { benchConsensus } from "./consensus.ts";
import { benchInterfaces } from "./interfaces.ts";
import { benchSampleCost } from "./sample-cost.ts";
import { benchStart } from "./start.ts";

const PARTS: Record<string, () => Promise<void>> = {
  start: benchStart,
  consensus: benchConsensus,
  sample: benchSampleCost,
  busy: benchBusy,
  interfaces: benchInterfaces,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!names.every((name) => name in PARTS)) throw new Error(`the parts are ${Object.keys(PARTS).join(", ")}`);
console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]!.toFixed(1)}`);
for (const name of names) await PARTS[name]!();
