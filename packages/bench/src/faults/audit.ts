import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { KeptReply } from "@unchart/pipeline";
import { folderStorage, getJson } from "@unchart/storage";
import { tokenValues } from "../rig/tokens.ts";
import type { Ending } from "../rig/traffic.ts";
import type { PaidCall } from "./model.ts";

const MODEL_KEY = /sk-stand-in/;
const SLOWEST_ERASING_MS = 60_000;

function wronglyEnded({ token, status, result, code, wasCancelled }: Ending): string | undefined {
  if (status === "cancelled") return wasCancelled ? undefined : "was cancelled unasked";
  if (status === "failed") return code?.startsWith("model-") ? undefined : `failed with ${code}`;
  const values = result?.cells.map(({ value }) => value);
  return isDeepStrictEqual(values, tokenValues(token)) ? undefined : `has the values ${values}`;
}

function byToken(endings: readonly Ending[]): Map<number, Ending[]> {
  const groups = new Map<number, Ending[]>();
  for (const ending of endings) groups.set(ending.token, [...(groups.get(ending.token) ?? []), ending]);
  return groups;
}

/** Each chart has one ending, with its own table unless it was cancelled or the model kept failing it. */
export function auditEndings(charts: number, first: readonly Ending[], last: readonly Ending[]): string[] {
  const [before, after] = [byToken(first), byToken(last)];
  return Array.from({ length: charts }, (_, token) => {
    const endings = before.get(token) ?? [];
    if (endings.length !== 1) return `chart ${token} has ${endings.length} endings`;
    if (!isDeepStrictEqual(endings, after.get(token))) return `chart ${token} changed after it had ended`;
    const wrong = wronglyEnded(endings[0]!);
    return wrong ? `chart ${token} ${wrong}` : [];
  }).flat();
}

interface LogEntry {
  msg: string;
  chart?: string;
}

function entryOf(line: string): LogEntry | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

export function auditLog(lines: readonly string[]): string[] {
  const violations: string[] = [];
  const ended = new Set<string | undefined>();
  for (const line of lines) {
    const entry = entryOf(line);
    if (!entry) violations.push(`a log line is not JSON: ${line}`);
    if (MODEL_KEY.test(line)) violations.push("the log has a model key");
    if (entry?.msg !== "chart ended") continue;
    if (ended.has(entry.chart)) violations.push(`the chart ${entry.chart} ended twice`);
    ended.add(entry.chart);
  }
  return violations;
}

/** The folder holds storage and Redis's record of every write. */
export async function auditFiles(folder: string): Promise<string[]> {
  const violations: string[] = [];
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const text = entry.isFile() ? await readFile(join(entry.parentPath, entry.name), "latin1").catch(() => "") : "";
    if (MODEL_KEY.test(text)) violations.push(`${entry.name} has a model key`);
  }
  return violations;
}

/** No stored file is named for anything that was deleted, once the collector has had its time. */
export async function auditDeleted(data: string, stems: ReadonlySet<string>): Promise<string[]> {
  for (const deadline = Date.now() + SLOWEST_ERASING_MS; ; await sleep(500)) {
    const entries = await readdir(data, { recursive: true, withFileTypes: true }).catch(() => undefined);
    const paths = entries?.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
    const left = paths?.filter((path) => [...stems].some((stem) => path.includes(stem))) ?? [data];
    if (left.length === 0 || Date.now() > deadline) return left.map((path) => `${path} is left after its deletion`);
  }
}

/** The paid calls of finished charts whose replies storage lacks, and which were therefore made again. */
export async function lostCalls(
  data: string,
  paid: readonly PaidCall[],
  endings: readonly Ending[],
): Promise<PaidCall[]> {
  const storage = folderStorage(data);
  const kept = new Set<number>();
  for await (const { key } of storage.list("replies/"))
    if (key.endsWith(".json")) kept.add((await getJson<KeptReply>(storage, key))!.usage.inputTokens);
  const done = new Set(endings.filter(({ status }) => status === "done").map(({ token }) => token));
  return paid.filter(({ serial, token }) => done.has(token) && !kept.has(serial));
}
