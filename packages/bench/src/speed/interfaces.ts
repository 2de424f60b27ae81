import { randomInt } from "node:crypto";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@unchart/client";
import { COMMAND, loadLibrary, runNode } from "../rig/built.ts";
import { type Draw, drawCharts, drawInvoices, drawReport, drawTokens, filesIn, fileUpload } from "../rig/inputs.ts";
import type { Answer } from "../rig/stand-in.ts";
import { type System, withSystem } from "../rig/system.ts";
import { timed } from "../rig/timing.ts";
import { answerTokens } from "../rig/tokens.ts";

const FIELDS = ["Invoice number", "Date", "Total"];

interface Feature {
  unit: string;
  small: number;
  draw: Draw;
  isFields?: boolean;
  /** Asks a model that answers at once, in place of measuring. */
  answer?: Answer;
}

const FEATURES: Feature[] = [
  { unit: "charts", small: 4, draw: drawCharts },
  { unit: "PDF pages", small: 8, draw: drawReport },
  { unit: "invoices", small: 4, draw: drawInvoices, isFields: true },
  { unit: "ensembles", small: 40, draw: drawTokens, answer: answerTokens },
];

interface Run {
  feature: Feature;
  input: string;
  system: System;
  client: Client;
}

async function throughLibrary({ feature, input, system }: Run): Promise<void> {
  const library = await loadLibrary();
  if (feature.isFields) {
    await Promise.all((await filesIn(input)).map((file) => library.extractFields(file, FIELDS)));
    return;
  }
  const options = feature.answer ? { measure: false, model: "stand-in", baseUrl: system.modelUrl } : {};
  for await (const { failures } of library.extractAll(input, options))
    if (failures.length > 0) throw new Error(JSON.stringify(failures));
}

async function throughCommand({ feature, input, system }: Run): Promise<void> {
  const words = feature.isFields ? ["fields", input, "--field", ...FIELDS] : ["extract", input];
  const model = feature.answer ? ["--no-measure", "--model", "stand-in", "--base-url", system.modelUrl] : [];
  // Status 1 may only mean that one of the fresh charts went unread.
  await runNode(COMMAND, ...words, ...model, "--out", `${input}-out`).catch((error: Error & { stderr: string }) => {
    if (!error.stderr.includes("unread")) throw error;
  });
}

async function fieldsOverHttp(client: Client, { name, content }: { name: string; content: Blob }): Promise<void> {
  const { id } = await client.submitFields(new File([content], name), FIELDS);
  while (["queued", "running"].includes((await client.fields(id)).status)) await sleep(100);
}

async function throughHttp({ feature, input, client }: Run): Promise<void> {
  const files = await Promise.all((await filesIn(input)).map(fileUpload));
  if (feature.isFields) return void (await Promise.all(files.map((file) => fieldsOverHttp(client, file))));
  const { id } = await client.wait((await client.submit({ files })).id);
  await text((await client.export(id)).body);
}

const INTERFACES = { library: throughLibrary, command: throughCommand, HTTP: throughHttp };

function benchFeature(feature: Feature, seed: number): Promise<void> {
  const { unit, small, draw, answer } = feature;
  return withSystem({ flags: answer ? ["--no-measure"] : [], answer }, async (system) => {
    const client = await system.start();
    // The first input only warms the library and the server. The command always starts cold.
    for (const [round, count] of [small, small, small * 10].entries()) {
      const input = await draw(join(system.folder, `input-${round}`), count, seed + round);
      const seconds: [name: string, seconds: number][] = [];
      for (const [name, through] of Object.entries(INTERFACES))
        seconds.push([name, (await timed(() => through({ feature, input, system, client })))[1] / 1000]);
      const best = Math.min(...seconds.map(([, each]) => each));
      const cells = seconds.map(([name, each]) => `${name} ${each.toFixed(2)} s (${(each / best).toFixed(1)}×)`);
      if (round > 0) console.log(`${count} ${unit}: ${cells.join(", ")}`);
    }
  });
}

/** Times each feature through each interface, on inputs that are drawn afresh at every run. */
export async function benchInterfaces(): Promise<void> {
  const seed = randomInt(1e6);
  console.log(`inputs of seed ${seed}; in brackets, against the fastest interface`);
  for (const feature of FEATURES) await benchFeature(feature, seed);
}
