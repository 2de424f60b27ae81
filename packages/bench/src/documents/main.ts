// documents pages|scans|vector|formats FOLDER | memory FILE: finding figures, reading vector charts, and decoding.
// `pages` and `scans` need charts.tsv in the folder, and `vector` a NAME.csv beside each NAME.pdf.
import { benchFormats, benchMemory } from "./files.ts";
import { benchPages } from "./pages.ts";
import { benchVector } from "./vector.ts";

const BENCHMARKS: Record<string, (path: string) => Promise<void>> = {
  pages: (folder) => benchPages(folder, false),
  scans: (folder) => benchPages(folder, true),
  vector: benchVector,
  formats: benchFormats,
  memory: benchMemory,
};

const [name = "", path] = process.argv.slice(2);
const benchmark = BENCHMARKS[name];
if (!benchmark || !path) throw new Error("usage: pages|scans|vector|formats FOLDER, or memory FILE");
await benchmark(path);
