// Counts exact matches, with one greedy sample for each way of guiding.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { answerOf, textOf, valuesIn } from "@unchart/guidance";
import { type DocumentText, type KeptReply, keys, type Options, withoutExtension } from "@unchart/pipeline";
import { folderStorage, getJson } from "@unchart/storage";
import { type FieldsResult, sum } from "@unchart/table";
import { loadLibrary } from "../rig/built.ts";

type Values = Record<string, string | null | undefined>;

const { extractFields } = await loadLibrary();
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "string" },
    "base-url": { type: "string" },
    guide: { type: "string", multiple: true, default: ["off", "snap", "decode"] },
    first: { type: "string" },
  },
});
const [folder, data] = positionals as [string, string];
const storage = folderStorage(data);

function valuesOf({ fields }: FieldsResult): Values {
  return Object.fromEntries(Object.entries(fields).map(([key, { value }]) => [key, value]));
}

/** Kind to the model: of a reply that was cut off, the fields that it finished count. */
async function unsnapped({ replies }: FieldsResult, names: string[]): Promise<Values> {
  const { text } = (await getJson<KeptReply>(storage, replies[0]!.key))!;
  const finished = (name: string): string | undefined => text.match(`"${name}": *"([^"]*)"`)?.[1];
  const written = valuesIn(text, names) ?? names.map(finished);
  return Object.fromEntries(names.map((name, index) => [name, written[index]]));
}

/** What a reader would get who always chose the right span. */
async function bestSpans({ origin }: FieldsResult, truth: Record<string, string>): Promise<Values> {
  const text = textOf((await getJson<DocumentText>(storage, keys.text(origin.hash)))!.lines);
  const nearest = Object.entries(truth).map(([key, value]) => [key, answerOf(text, key, value, true)] as const);
  return Object.fromEntries(nearest.map(([key, { value, grounded }]) => [key, grounded ? value : null]));
}

async function readEveryWay(path: string, truth: Record<string, string>): Promise<Record<string, Values>> {
  const names = Object.keys(truth);
  const layout = await extractFields(path, names, { data });
  const ways: Record<string, Values> = { "best span": await bestSpans(layout, truth), layout: valuesOf(layout) };
  const oneSample = { data, measure: false, temperature: 0, maxSamples: 1, maxTokens: 200, timeout: 3600 };
  for (const guide of flags.model ? (flags.guide as NonNullable<Options["guide"]>[]) : []) {
    const result = await extractFields(path, names, {
      ...oneSample,
      model: flags.model,
      baseUrl: flags["base-url"],
      guide,
    });
    if (guide === "snap") ways["text in prompt"] = await unsnapped(result, names);
    ways[guide] = valuesOf(result);
  }
  return ways;
}

function isSame(value: string | null | undefined, truth: string, space: string): boolean {
  const fold = (text: string): string => text.trim().toUpperCase().replace(/\s+/g, space);
  return fold(value ?? "") === fold(truth);
}

const pictures = (await readdir(folder)).filter((name) => /\.(?:jpg|png)$/.test(name)).sort();
const scores: Record<string, Record<string, number>> = {};
for (const name of pictures.slice(0, Number(flags.first ?? pictures.length))) {
  const truth: Record<string, string> = JSON.parse(
    await readFile(join(folder, `${withoutExtension(name)}.json`), "utf8"),
  );
  const ways = await readEveryWay(join(folder, name), truth);
  console.error(JSON.stringify({ name, truth, ...ways }));
  for (const [way, values] of Object.entries(ways)) {
    const exact = Object.entries(truth).map(([key, value]) => [key, Number(isSame(values[key], value, " "))] as const);
    const counts = {
      ...Object.fromEntries(exact),
      exact: sum(exact.map(([, count]) => count)),
      "spaces aside": Object.entries(truth).filter(([key, value]) => isSame(values[key], value, "")).length,
      null: Object.keys(truth).filter((key) => !values[key]).length,
      of: exact.length,
    };
    scores[way] ??= {};
    for (const [column, count] of Object.entries(counts)) scores[way][column] = (scores[way][column] ?? 0) + count;
  }
}
console.table(scores);
