import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Drawn, Options } from "@unchart/pipeline";
import {
  type ChartSet,
  type Evaluation,
  evaluate,
  loadSet,
  type PointKind,
  type Reading,
  type Report,
  readInWays,
  reportHtml,
  reportJson,
  reportLines,
  waysUnder,
  writtenReadings,
} from "@unchart/sets/evaluate";
import { writeWhole } from "@unchart/storage";
import { configurationOf } from "../configuration.ts";
import { DATA_FOLDER } from "../folder/layout.ts";
import { interruptible } from "../interruptible.ts";
import { complain, counted, printable, showStatus } from "../terminal.ts";

interface Flags extends Options {
  out: string;
  data?: string;
  ways?: string[];
  results?: string;
  points?: PointKind;
  json?: boolean;
}

function countPayment({ paid }: Report, drawn: Drawn): void {
  if (!drawn.paid) return;
  const { dollars } = drawn.sample.usage;
  paid.calls++;
  if (dollars !== undefined) paid.dollars = (paid.dollars ?? 0) + dollars;
}

function warnAbout({ charts, passedOver }: ChartSet): void {
  if (passedOver.length > 0)
    complain(`passed over ${counted(passedOver.length, "picture")} with no true numbers, such as ${passedOver[0]}`);
  const strays = charts.flatMap(({ name, truth }) => (truth.strays ?? []).map((text) => `"${text}" in ${name}`));
  if (strays.length > 0)
    complain(`took ${counted(strays.length, "true cell")} with no number as empty, such as ${strays[0]}`);
}

/** Names every failure, and one of the charts that went unread. */
function warnOfBlanks({ way, each }: Evaluation): void {
  for (const { chart, failed, reason } of each) if (failed) complain(`${chart.name}, ${way}: ${reason}`);
  const unread = each.filter(({ stop }) => stop === "unread");
  if (unread[0]) complain(`${way}: ${unread.length} unread, such as ${unread[0].chart.name}: ${unread[0].reason}`);
}

async function publish(report: Report, out: string, json: boolean): Promise<void> {
  const [page, data] = [join(out, "report.html"), reportJson(report)];
  await writeWhole(join(out, "report.json"), data);
  await writeWhole(page, await reportHtml(report));
  const { calls, dollars } = report.paid;
  const cost = dollars === undefined ? "" : ` for $${dollars.toFixed(4)}`;
  const spent = report.models.length === 0 ? "" : `, ${counted(calls, "new model call")}${cost}`;
  const lines = [...reportLines(report), `${counted(report.ways[0]!.charts, "chart")}${spent}; see ${page}`];
  process.stdout.write(json ? data : `${lines.map(printable).join("\n")}\n`);
}

/** Gives the exit status. A chart that goes unread is a finding, not a failure. */
export async function evaluateSet(
  folder: string,
  { out, data = join(out, DATA_FOLDER), ways: chosen, results, points, json = false, ...options }: Flags,
): Promise<number> {
  const configuration = configurationOf(options);
  const ways = waysUnder(configuration.settings, chosen);
  const set = await loadSet(folder);
  const { charts } = set;
  warnAbout(set);
  await mkdir(out, { recursive: true });
  const models = results === undefined ? configuration.settings.models : [];
  const report: Report = { set: folder, models, paid: { calls: 0, dollars: undefined }, ways: [] };
  const add = (way: string, readings: readonly Reading[]): void => {
    const evaluation = evaluate(way, charts, readings, points);
    report.ways.push(evaluation);
    showStatus("");
    warnOfBlanks(evaluation);
  };
  return interruptible(configuration.resources, async (pool, signal) => {
    try {
      if (results !== undefined) add("results", await writtenReadings(charts, results));
      else {
        const onChart = (way: string, done: number): void => showStatus(`${way}: ${done} of ${charts.length}`);
        const means = { pool, signal, data, onChart, onSample: (drawn: Drawn) => countPayment(report, drawn) };
        for await (const [way, readings] of readInWays(charts, ways, configuration, means)) add(way, readings);
      }
    } finally {
      showStatus("");
      // The ways that a budget or an interruption left whole are still worth seeing.
      if (report.ways.length > 0) await publish(report, out, json);
    }
    return Number(report.ways.some(({ each }) => each.some(({ failed }) => failed)));
  });
}
