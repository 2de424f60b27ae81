import { benchVector } from "./vector.ts";

const BENCHMARKS: Record<string, (folder: string) => Promise<void>> = { vector: benchVector };

const [name = "", folder] = process.argv.slice(2);
const benchmark = BENCHMARKS[name];
if (!benchmark || !folder) throw new Error(`usage: ${Object.keys(BENCHMARKS).join("|")} FOLDER`);
await benchmark(folder);
