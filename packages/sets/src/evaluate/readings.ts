import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type Configuration,
  failureOf,
  filesAtOnce,
  localCaller,
  Reader,
  type ReaderOptions,
  type Settings,
  stopsEverything,
  UnchartError,
} from "@unchart/pipeline";
import { type Result, resultSchema } from "@unchart/table";
import pMap from "p-map";
import { EMPTY_SHEET, readSheet, type Sheet, sheetOfResult } from "../score/sheet.ts";
import { filesIn, type KnownChart } from "./set.ts";

/** What one way of reading made of one chart. */
export interface Reading {
  sheet: Sheet;
  /** Absent for another tool's table. */
  result?: Pick<Result, "stop" | "reason" | "samples" | "usage" | "uncertainty">;
  /** Why the work failed, which is not the same as a chart that went unread. */
  failure?: string;
}

const MODEL_ALONE = { measure: false, ask: "always", escalate: undefined } as const;

/** How each way departs from the user's settings. The cheapest comes first, so that a budget reaches most. */
const WAYS = {
  measuring: { models: [], escalate: undefined },
  "one-call": { ...MODEL_ALONE, maxSamples: 1 },
  fusion: {},
  ensemble: MODEL_ALONE,
} satisfies Record<string, Partial<Settings>>;

export type Way = keyof typeof WAYS;

/** The chosen ways, or all that the settings allow, in the order in which they are run. */
export function waysUnder({ measure, models }: Settings, chosen?: readonly string[]): Way[] {
  const isPossible = (way: Way): boolean =>
    (way === "measuring" || models.length > 0) && (measure || way === "one-call" || way === "ensemble");
  const possible = (Object.keys(WAYS) as Way[]).filter(isPossible);
  const stray = chosen?.find((way) => !possible.includes(way as Way));
  if (stray === undefined) return possible.filter((way) => !chosen?.length || chosen.includes(way));
  const why = Object.hasOwn(WAYS, stray)
    ? `needs ${measure ? "--model" : "measuring, which --no-measure turns off"}`
    : `is none of ${Object.keys(WAYS).join(", ")}`;
  throw new UnchartError("bad-usage", `--ways: ${stray} ${why}`);
}

function readingOf(result: Result): Reading {
  const { stop, reason, samples, usage, uncertainty } = result;
  return { sheet: sheetOfResult(result), result: { stop, reason, samples, usage, uncertainty } };
}

/**
 * Reads the charts in one way after another. The ways share the folder `data` and one budget, so a reply that
 * one has paid for is free to the next.
 */
export async function* readInWays(
  charts: readonly KnownChart[],
  ways: readonly Way[],
  { settings, resources }: Configuration,
  { onChart, ...options }: ReaderOptions & { data: string; onChart?: (way: Way, done: number) => void },
): AsyncGenerator<[Way, Reading[]]> {
  const caller = localCaller(resources);
  for (const way of ways) {
    // A sample drawn ahead and cut short would be paid for and not kept.
    const own = { settings: { ...settings, ...WAYS[way], lookahead: 0 }, resources };
    const reader = new Reader(own, { ...options, caller });
    let done = 0;
    const read = async ({ picture }: KnownChart): Promise<Reading> => {
      try {
        return readingOf(await reader.readOne(picture, "a set has one chart in each picture"));
      } catch (error) {
        const failure = failureOf(error);
        if (stopsEverything(failure) || options.signal?.aborted) throw error;
        return { sheet: EMPTY_SHEET, failure: failure.message };
      } finally {
        onChart?.(way, ++done);
      }
    };
    yield [way, await pMap(charts, read, { concurrency: filesAtOnce(own) }).finally(() => reader.close())];
  }
}

async function resultAt(path: string): Promise<Result | undefined> {
  try {
    return resultSchema.parse(JSON.parse(await readFile(path, "utf8")));
  } catch {
    // Another tool's NAME.json is no result, and its NAME.csv is scored instead.
    return undefined;
  }
}

async function writtenReading(stem: string): Promise<Reading> {
  const result = await resultAt(`${stem}.json`);
  if (result) return readingOf(result);
  if (!existsSync(`${stem}.csv`)) return { sheet: EMPTY_SHEET, failure: `there is no ${stem}.csv` };
  return readSheet(`${stem}.csv`).then(
    (sheet) => ({ sheet }),
    ({ message }: Error) => ({ sheet: EMPTY_SHEET, failure: message }),
  );
}

/** The tables that `extract`, or any other tool, wrote to a folder as NAME.csv. */
export async function writtenReadings(charts: readonly KnownChart[], folder: string): Promise<Reading[]> {
  await filesIn(folder);
  return pMap(charts, ({ name }) => writtenReading(join(folder, name)), { concurrency: 8 });
}
