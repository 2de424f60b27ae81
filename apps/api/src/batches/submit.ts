import { randomBytes } from "node:crypto";
import type { submitOptionsSchema } from "@unchart/client";
import { Fetcher, idOf, planOf, settingsUnder, VERSION } from "@unchart/pipeline";
import { batchHolder, type Input, keepFile, type Services, saveBatch, startHolding, writeInputs } from "@unchart/queue";
import pMap from "p-map";
import type { z } from "zod";
import { Problem } from "../problem.ts";
import type { Received } from "../upload.ts";
import { inputsOf, type Parts, sortReceived } from "./inputs.ts";
import { badManifest } from "./manifest.ts";
import { capsIn, resubmit } from "./resubmit.ts";

const MOST_METADATA_FIELDS = 200;
const UPLOADS_AT_ONCE = 16;
const ESTIMATED = { code: "estimated", message: "the estimate is ready; resume the batch to read its charts" };

type Options = z.output<typeof submitOptionsSchema>;

export interface Submission {
  options: Options;
  received: Received[];
  idempotencyKey: string | undefined;
}

async function* noting(inputs: AsyncIterable<Input>, fields: Set<string>): AsyncGenerator<Input> {
  for await (const input of inputs) {
    for (const field of Object.keys(input.metadata)) fields.add(field);
    if (fields.size > MOST_METADATA_FIELDS) throw badManifest(`there are over ${MOST_METADATA_FIELDS} metadata fields`);
    yield input;
  }
}

function firstFields(options: Options): Record<string, string> {
  const fields = {
    state: "running",
    priority: options.priority,
    ...capsIn(options),
    submittedBudget: JSON.stringify(capsIn(options)),
    estimating: options.estimate ? JSON.stringify(ESTIMATED) : undefined,
  };
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  );
}

async function storeInputs(
  services: Services,
  id: string,
  parts: Parts,
): Promise<{ submitted: number; metadataFields: string[] }> {
  const storage = await startHolding(services, batchHolder(id));
  const fields = new Set<string>();
  const inputs = inputsOf(parts, new Fetcher(services.configuration.resources));
  const submitted = await writeInputs(storage, id, "", noting(inputs, fields));
  await pMap(parts.files, (file) => keepFile(storage, file), { concurrency: UPLOADS_AT_ONCE });
  return { submitted, metadataFields: [...fields] };
}

/** Stores the inputs, and only then makes the batch, in one step. Gives the id of the batch that has its key. */
async function create(
  services: Services,
  id: string,
  parts: Parts,
  options: Options,
  key: string | undefined,
): Promise<string> {
  const { batches, configuration } = services;
  const { name, estimate, webhook } = options;
  if (parts.files.length === 0 && !parts.manifest && parts.prefix === undefined)
    throw new Problem(400, "no-file", "send files, a manifest or a prefix");
  if (webhook && !configuration.resources.webhookSecret)
    throw new Problem(400, "bad-usage", "webhooks are signed, so the server needs --webhook-secret");
  const plan = { ...planOf(configuration), settings: settingsUnder(options, configuration.settings) };
  const stored = await storeInputs(services, id, parts).catch(async (error: unknown) => {
    // If this fails too, the collector finds the submission later by its anchor.
    await batches.discard(id).catch(() => {});
    throw error;
  });
  const created = new Date().toISOString();
  return batches.create(
    { id, name, created, release: VERSION, key, ...stored, plan, estimate, webhook },
    firstFields(options),
  );
}

/** Gives the id of a new batch, or of the one that the same inputs made before under the idempotency key. */
export async function submit(services: Services, { options, received, idempotencyKey }: Submission): Promise<string> {
  const parts = { ...(await sortReceived(received)), prefix: options.prefix, base: options.base };
  const key = idempotencyKey ? idOf("batch", idempotencyKey) : undefined;
  const newId = randomBytes(16).toString("hex");
  // An upload may have outlasted a restart of Redis, which would have forgotten the key.
  await services.index.check();
  const id = (key && (await services.batches.idForKey(key))) || (await create(services, newId, parts, options, key));
  if (id !== newId)
    await resubmit(services, id, inputsOf(parts, new Fetcher(services.configuration.resources)), options);
  await saveBatch(services, id);
  return id;
}
