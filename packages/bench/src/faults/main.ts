// faults [--seed N] [--faults N] [--piled]: takes 40 charts through each fault. Piled, faults do not wait for recovery.
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { runStorm } from "./storm.ts";

const CHARTS_PER_FAULT = 40;

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    faults: { type: "string", default: "50" },
    piled: { type: "boolean", default: false },
  },
});
let slowestMs = 0;
const { violations, endings, paidCalls, repeatedCalls, jobsTakenOver } = await runStorm({
  seed: Number(values.seed),
  faults: Number(values.faults),
  chartsPerFault: CHARTS_PER_FAULT,
  timed: !values.piled,
  onFault(name, recoveryMs) {
    slowestMs = Math.max(slowestMs, recoveryMs ?? 0);
    console.log(recoveryMs === undefined ? name : `${name}: all ended ${(recoveryMs / 1000).toFixed(1)} s later`);
  },
});
for (const status of ["done", "failed", "cancelled"])
  console.log(`${status}: ${endings.filter((ending) => ending.status === status).length}`);
for (const code of new Set(endings.flatMap(({ code }) => code ?? [])))
  console.log(`failed as ${code}: ${endings.filter((ending) => ending.code === code).length}`);
console.log(`paid calls: ${paidCalls}, of which repeated: ${repeatedCalls}; jobs taken over: ${jobsTakenOver}`);
if (!values.piled) console.log(`slowest recovery: ${(slowestMs / 1000).toFixed(1)} s`);
console.log(`load average: ${loadavg()[1]!.toFixed(1)}`);
console.log(violations.length === 0 ? "no promise was broken" : violations.slice(0, 30).join("\n"));
process.exitCode = violations.length === 0 ? 0 : 1;
