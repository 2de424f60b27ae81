import { randomBytes } from "node:crypto";
import type { submitOptionsSchema } from "@unchart/client";
import {
  type Failure,
  Fetcher,
  failureOf,
  formatOfFile,
  idOf,
  isUrl,
  planOf,
  settingsUnder,
  sourceAt,
} from "@unchart/pipeline";
import {
  type BatchRecord,
  batchKeys,
  hold,
  type Input,
  keepFile,
  type Services,
  saveBatch,
  writeInputs,
} from "@unchart/queue";
import pMap from "p-map";
import type { z } from "zod";
import { Problem } from "../problem.ts";
import type { Received } from "../upload.ts";
import { badManifest, manifestRows, type Row } from "./manifest.ts";

const MOST_METADATA_FIELDS = 200;
const UPLOADS_AT_ONCE = 16;
const ESTIMATED = { code: "estimated", message: "the estimate is ready; resume the batch to read its charts" };

export interface Submission {
  options: z.output<typeof submitOptionsSchema>;
  received: Received[];
  idempotencyKey: string | undefined;
}

interface Parts {
  files: Received[];
  manifest: Received | undefined;
}

export function refusal({ code, message }: Failure, at?: string): Problem {
  return new Problem(code === "not-allowed" ? 403 : 400, code, at ? `${at}: ${message}` : message);
}

/** In a form the manifest is the field of that name. A bare body is one unless it is a document. */
async function partsOf(received: Received[]): Promise<Parts> {
  const [body] = received;
  if (body && body.field === undefined) {
    if (body.size === 0) return { files: [], manifest: undefined };
    return (await formatOfFile(body.path)) ? { files: [body], manifest: undefined } : { files: [], manifest: body };
  }
  const [manifest, second] = received.filter(({ field }) => field === "manifest");
  if (second) throw badManifest("send one manifest at most");
  return { files: received.filter((file) => file !== manifest), manifest };
}

/** A URL's query and user may hold a token, which results must not. */
function shownAs(source: string): string {
  if (!isUrl(source)) return source;
  const { origin, pathname } = new URL(source);
  return origin + pathname;
}

function listedInput({ at, source, id, metadata }: Row, base: string | undefined, fetcher: Fetcher): Input {
  try {
    const whole = sourceAt(source, base);
    if (!isUrl(whole)) fetcher.allowed.check(whole, source);
    const file = shownAs(source);
    if (isUrl(whole) && !URL.canParse(whole)) throw new Error("this is not a valid URL");
    return { id: id ?? file, file, metadata, from: { source: whole }, named: true };
  } catch (error) {
    const { code, message } = failureOf(error);
    throw code === "not-allowed" ? refusal({ code, message }, at) : badManifest(`${at}: ${message}`);
  }
}

async function* inputsOf(
  services: Services,
  { files, manifest }: Parts,
  { prefix, base }: Submission["options"],
): AsyncGenerator<Input> {
  const fetcher = new Fetcher(services.configuration.resources);
  const byName = new Map(files.map((file) => [file.name, file]));
  const unlisted = new Set(files);
  for await (const row of manifest ? manifestRows(manifest.path, manifest.size) : []) {
    const upload = byName.get(row.source);
    if (upload) unlisted.delete(upload);
    yield upload
      ? {
          id: row.id ?? upload.name,
          file: upload.name,
          metadata: row.metadata,
          from: { hash: upload.hash },
          named: true,
        }
      : listedInput(row, base, fetcher);
  }
  for (const { name, hash } of unlisted) {
    const file = name.slice(0, 1024) || "upload";
    yield { id: file, file, metadata: {}, from: { hash }, named: false };
  }
  if (prefix === undefined) return;
  try {
    for await (const source of fetcher.list(prefix))
      yield { id: source, file: source, metadata: {}, from: { source }, named: false };
  } catch (error) {
    throw refusal(failureOf(error), "prefix");
  }
}

async function* noting(inputs: AsyncIterable<Input>, fields: Set<string>): AsyncGenerator<Input> {
  for await (const input of inputs) {
    for (const field of Object.keys(input.metadata)) fields.add(field);
    if (fields.size > MOST_METADATA_FIELDS) throw badManifest(`there are over ${MOST_METADATA_FIELDS} metadata fields`);
    yield input;
  }
}

function firstFields({ priority, maxCalls, maxDollars, estimate }: Submission["options"]): Record<string, string> {
  const fields = {
    state: "running",
    priority,
    maxCalls,
    maxDollars,
    estimating: estimate ? JSON.stringify(ESTIMATED) : undefined,
  };
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  );
}

/** Stores the inputs, and only then makes the batch, in one step. Gives the id of the batch that has its key. */
async function create(
  services: Services,
  { options, received }: Submission,
  identity: Pick<BatchRecord, "key" | "fingerprint">,
): Promise<string> {
  const { storage, batches, configuration } = services;
  const { name, estimate, webhook } = options;
  if (webhook && !configuration.resources.webhookSecret) {
    throw new Problem(400, "bad-usage", "webhooks are signed, so the server needs --webhook-secret");
  }
  const plan = { ...planOf(configuration), settings: settingsUnder(options, configuration.settings) };
  const id = randomBytes(16).toString("hex");
  // By this mark, a submission that a crash cuts short is found and removed.
  await hold(services, id, id);
  const parts = await partsOf(received);
  const fields = new Set<string>();
  const submitted = await writeInputs(storage, id, "", noting(inputsOf(services, parts, options), fields)).catch(
    async (error: unknown) => {
      await storage.removeFolder(batchKeys.folder(id));
      throw error;
    },
  );
  if (submitted === 0 && !parts.manifest && options.prefix === undefined) {
    throw new Problem(400, "no-file", "send files, a manifest or a prefix");
  }
  await pMap(parts.files, (file) => keepFile(services, id, file), { concurrency: UPLOADS_AT_ONCE });
  const record = {
    id,
    name,
    created: new Date().toISOString(),
    ...identity,
    submitted,
    metadataFields: [...fields],
    plan,
    estimate,
    webhook,
  };
  return batches.create(record, firstFields(options));
}

/** Gives the id of a new batch, or of the one that the same request made before under its idempotency key. */
export async function submit(services: Services, submission: Submission): Promise<string> {
  const { batches } = services;
  const { options, received, idempotencyKey } = submission;
  const key = idempotencyKey ? idOf("batch", idempotencyKey) : undefined;
  const fingerprint = idOf(
    options.prefix,
    received.map(({ name, hash }) => [name, hash]),
  );
  const id = (key && (await batches.idForKey(key))) || (await create(services, submission, { key, fingerprint }));
  if ((await batches.record(id))?.fingerprint !== fingerprint) {
    throw new Problem(422, "key-reused", `the Idempotency-Key was used for batch ${id}, whose inputs are different`);
  }
  await saveBatch(services, id);
  return id;
}
