import { existsSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join, parse, resolve } from "node:path";
import { parseArgs } from "node:util";
import { decide } from "@unchart/consensus";
import { drawOverlay, measure, sceneOf } from "@unchart/measure";
import { configure } from "@unchart/pipeline";
import { readSheet, scoreTable, sheetOfResult, type TrustCounts, trustOver } from "@unchart/sets/score";
import { type Measurement, median, toCsv } from "@unchart/table";
import { figuresOnFirstPage } from "../rig/figures.ts";
import { ownCpuMs } from "../rig/timing.ts";

const USAGE = "usage: FOLDER OUT_FOLDER [--only REGEX] [--overlays]";

interface Run {
  seconds: number;
  trust: TrustCounts | undefined;
}

function cpuSeconds(): number {
  return ownCpuMs() / 1000;
}

async function trustIn(measurement: Measurement, truth: string): Promise<TrustCounts | undefined> {
  if (!existsSync(truth)) return undefined;
  const { consensus } = decide({ measurement, samples: [] }, configure({}).settings);
  return scoreTable(await readSheet(truth), sheetOfResult(consensus)).trust;
}

async function measureFile(path: string, out: string, withOverlay: boolean): Promise<Run> {
  const { dir, name } = parse(path);
  const start = cpuSeconds();
  const figures = await figuresOnFirstPage(path);
  const [figure] = figures;
  if (!figure || figures.length > 1) {
    console.log(`${name}\tpassed over: ${figures.length} figures on its first page`);
    return { seconds: cpuSeconds() - start, trust: undefined };
  }
  const measurement = measure(figure);
  const seconds = cpuSeconds() - start;
  await writeFile(join(out, `${name}.csv`), toCsv(measurement.table));
  await writeFile(join(out, `${name}.json`), JSON.stringify(measurement));
  if (withOverlay)
    await writeFile(
      join(out, `${name}.png`),
      await drawOverlay(figure.raster, measurement, sceneOf(figure.cutting, figure)),
    );
  const trust = await trustIn(measurement, join(dir, `${name}.csv`));
  const outcome =
    measurement.unread ?? (trust ? `${trust.trusted}/${trust.cells} trusted, ${trust.wrong} of those wrong` : "");
  console.log(`${name}\t${seconds.toFixed(2)} s\t${outcome}`);
  return { seconds, trust };
}

/** Measures a folder's charts one by one in this process, and checks each against the NAME.csv beside it. */
export async function measureFolder(args: string[]): Promise<void> {
  const options = { only: { type: "string", default: "" }, overlays: { type: "boolean", default: false } } as const;
  const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
  const [folder, out] = positionals;
  if (!folder || !out) throw new Error(USAGE);
  if (resolve(folder) === resolve(out)) throw new Error("The results would overwrite the true tables");
  await mkdir(out, { recursive: true });
  const files = (await readdir(folder)).filter(
    (file) => /\.(png|jpe?g|pdf)$/i.test(file) && new RegExp(values.only).test(file),
  );
  const runs: Run[] = [];
  for (const file of files.sort()) runs.push(await measureFile(join(folder, file), out, values.overlays));
  console.log(`${runs.length} charts; median ${median(runs.map(({ seconds }) => seconds)).toFixed(2)} CPU seconds`);
  const shares = Object.entries(trustOver(runs.flatMap(({ trust }) => trust ?? [])));
  console.log(shares.map(([name, percent]) => `${name} ${percent?.toFixed(2) ?? "-"}%`).join("; "));
}
