import { fileURLToPath } from "node:url";
import { median } from "@unchart/table";
import { COMMAND, runNode } from "../rig/built.ts";
import { timed } from "../rig/timing.ts";
import { report } from "./verdict.ts";

const EXAMPLE = fileURLToPath(new URL("../../../../examples/rainfall.png", import.meta.url));
const ROUNDS = 9;

export async function benchStart(): Promise<void> {
  const commands = [
    ["--eval", ""],
    [COMMAND, "--help"],
    [COMMAND, "extract", EXAMPLE],
  ];
  const times = commands.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [index, args] of commands.entries()) times[index]!.push((await timed(() => runNode(...args)))[1]);
  const [bare, help, table] = times.map((each) => median(each)) as [number, number, number];
  report("--help", `${help.toFixed(0)} ms, ${(help / bare).toFixed(1)} times bare node`, "3 times", help <= 3 * bare);
  report("first table from a cold start", `${(table / 1000).toFixed(2)} s`, "2 s", table <= 2000);
}
