import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { openDocument } from "@unchart/documents";
import { withScratch } from "@unchart/storage";
import { mean, median, quantile } from "@unchart/table";
import { parse } from "csv-parse/sync";
import { PDFDocument } from "pdf-lib";
import sharp from "sharp";
import { figuresOn } from "../rig/figures.ts";
import { ownCpuMs } from "../rig/timing.ts";

const SCAN_DPI = 150;

interface Outcome {
  /** How many panels the page has; NaN where either answer will do. */
  expected: number;
  found: number;
  milliseconds: number;
  hasText: boolean;
}

/** The same pages as grey JPEG pictures. */
async function scanOf(path: string): Promise<Uint8Array> {
  const [document, scan] = [await openDocument(path), await PDFDocument.create()];
  for (let page = 1; page <= document.pages; page++) {
    const { box, raster } = await document.wholePage(page);
    const image = sharp(raster.rgb, { raw: { width: raster.width, height: raster.height, channels: 3 } });
    const jpeg = await image
      .resize(Math.round((box.right * SCAN_DPI) / 72))
      .toColourspace("b-w")
      .jpeg()
      .toBuffer();
    const size = { width: box.right, height: box.bottom };
    scan.addPage([size.width, size.height]).drawImage(await scan.embedJpg(new Uint8Array(jpeg)), size);
  }
  document.close();
  return scan.save();
}

async function outcomesOf(path: string, name: string, truth: readonly Record<string, string>[]): Promise<Outcome[]> {
  const document = await openDocument(path);
  const outcomes: Outcome[] = [];
  for (let page = 1; page <= document.pages; page++) {
    const start = ownCpuMs();
    const found = (await figuresOn(document, page)).length;
    const milliseconds = ownCpuMs() - start;
    const expected = Number(truth.find((row) => row.file === name && Number(row.page) === page)?.panels ?? 0);
    if (found !== expected)
      console.log(`${name} page ${page}: ${found} found, ${Number.isNaN(expected) ? "any number" : expected} expected`);
    const hasText = expected === 0 && (await document.wholePage(page)).layer !== undefined;
    outcomes.push({ expected, found, milliseconds, hasText });
  }
  document.close();
  return outcomes;
}

function report(all: readonly Outcome[]): void {
  const outcomes = all.filter(({ expected }) => !Number.isNaN(expected));
  const charts = outcomes.filter(({ expected }) => expected > 0);
  const hits = charts.filter(({ found }) => found > 0).length;
  const share = (part: number, whole: number): string => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
  console.log(`chart pages found: ${share(hits, charts.length)}`);
  console.log(`precision: ${share(hits, outcomes.filter(({ found }) => found > 0).length)}`);
  console.log(
    `right number of panels: ${share(charts.filter(({ found, expected }) => found === expected).length, charts.length)}`,
  );
  const kinds = {
    "with charts": charts,
    "born digital, with none": outcomes.filter(({ hasText }) => hasText),
    "scanned, with none": outcomes.filter(({ expected, hasText }) => expected === 0 && !hasText),
  };
  for (const [kind, pages] of Object.entries(kinds).filter(([, pages]) => pages.length > 0)) {
    const times = pages.map(({ milliseconds }) => milliseconds);
    const [middle, average, slow] = [median(times), mean(times), quantile(times, 0.9)].map((time) => time.toFixed(0));
    console.log(
      `CPU for ${pages.length} pages ${kind}: median ${middle} ms, mean ${average} ms, 90th percentile ${slow} ms`,
    );
  }
}

/** Searches a folder's PDFs, or scans of them, and compares with its charts.tsv: file, page, panels. */
export async function benchPages(folder: string, asScans: boolean): Promise<void> {
  const truth = parse<Record<string, string>>(await readFile(join(folder, "charts.tsv")), {
    delimiter: "\t",
    columns: true,
  });
  const outcomes: Outcome[] = [];
  await withScratch(async (scans) => {
    for (const name of (await readdir(folder)).filter((file) => file.endsWith(".pdf")).sort()) {
      if (asScans) await writeFile(join(scans, name), await scanOf(join(folder, name)));
      outcomes.push(...(await outcomesOf(join(asScans ? scans : folder, name), name, truth)));
    }
  });
  report(outcomes);
}
