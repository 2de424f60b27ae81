// A seeded set of our own drawings, with the score that each panel had when it was last recorded.
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measure } from "@unchart/measure";
import { drawPage, type PageFormat, scorePanels } from "@unchart/sets/pages";
import { listOf } from "@unchart/table";
import { figuresOnFirstPage } from "../rig/figures.ts";

/** For each page, its panels' scores in percent. */
export type Scores = Record<string, number[]>;

const RECORD = new URL("./scores.json", import.meta.url);
const PAGES: Record<PageFormat, number> = { pdf: 30, png: 30, scan: 10 };
/** The test command installs these. */
const FONTS = ["DejaVu Sans", "Liberation Sans", "Liberation Serif"];

export async function scoreCorpus(seed = "corpus"): Promise<Scores> {
  const folder = await mkdtemp(join(tmpdir(), "unchart-corpus-"));
  const scores: Scores = {};
  try {
    for (const format of Object.keys(PAGES) as PageFormat[]) {
      for (const index of listOf(PAGES[format], (each) => each)) {
        const { name, bytes, truth } = await drawPage({ seed: `${seed} ${format}`, format, fonts: FONTS }, index);
        await writeFile(join(folder, name), bytes);
        const measurements = (await figuresOnFirstPage(join(folder, name))).map((figure) => measure(figure));
        scores[`${format} ${name}`] = scorePanels(truth, measurements).map((share) => Math.round(100 * share));
      }
    }
  } finally {
    await rm(folder, { recursive: true });
  }
  return scores;
}

export async function recordedScores(): Promise<Scores> {
  return JSON.parse(await readFile(RECORD, "utf8"));
}

export function record(scores: Scores): Promise<void> {
  const lines = Object.entries(scores).map(([page, panels]) => `  "${page}": [${panels.join(", ")}]`);
  return writeFile(RECORD, `{\n${lines.join(",\n")}\n}\n`);
}

/** The panels whose score has moved by more than `points`. */
export function changesOf(before: Scores, now: Scores, points: number): { panel: string; change: number }[] {
  return Object.entries(now)
    .flatMap(([page, panels]) =>
      panels.map((score, index) => ({
        panel: `${page}, panel ${index + 1}`,
        change: score - (before[page]?.[index] ?? 0),
      })),
    )
    .filter(({ change }) => Math.abs(change) > points);
}
