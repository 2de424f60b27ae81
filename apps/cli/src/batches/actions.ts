// Each action gives the command's exit status.
import { pipeline } from "node:stream/promises";
import {
  type Batch,
  type Changes,
  Client,
  type DeleteQuery,
  type ExportFormat,
  type SubmitOptions,
} from "@unchart/client";
import { formatOfName, writeStreamed } from "../export-file.ts";
import { badUsage, complain } from "../terminal.ts";
import { readCursor, writeCursor } from "./cursor-file.ts";
import { describeBatch, describeBriefly } from "./describe.ts";
import { partsFor } from "./uploads.ts";

const PAUSED = 3;

interface Flags {
  server: string;
  apiKey?: string;
  wait?: boolean;
  json?: boolean;
  estimate?: boolean;
}

function clientFor({ server, apiKey }: Flags): Client {
  return new Client({ url: server, apiKey });
}

function exitStatusOf({ status, reason, inputs, charts }: Batch, { estimate }: Flags): number {
  if (status === "paused") return estimate && reason?.code === "estimated" ? 0 : PAUSED;
  return status === "done" && inputs.failed + charts.failed + charts.unread === 0 ? 0 : 1;
}

async function show(
  asked: Promise<Batch>,
  flags: Flags,
  words: NodeJS.WritableStream = process.stdout,
): Promise<number> {
  const first = await asked;
  const batch = flags.wait ? await clientFor(flags).wait(first.id) : first;
  if (flags.json) process.stdout.write(`${JSON.stringify(batch)}\n`);
  else words.write(describeBatch(batch));
  return flags.wait ? exitStatusOf(batch, flags) : 0;
}

export async function submit(
  inputs: string[],
  flags: Flags & SubmitOptions & { manifest?: string; key?: string },
): Promise<number> {
  const { server, apiKey, wait, json, manifest, key, ...options } = flags;
  if (inputs.length === 0 && !manifest && !options.prefix) throw badUsage("give files, --manifest or --prefix");
  const submitted = clientFor(flags).submit({ ...(await partsFor(inputs, manifest)), ...options, idempotencyKey: key });
  if (!json) process.stdout.write(`${(await submitted).id}\n`);
  return show(submitted, { ...flags, wait: wait || options.estimate }, process.stderr);
}

export async function status(id: string | undefined, flags: Flags): Promise<number> {
  if (id !== undefined) return show(clientFor(flags).status(id), flags);
  const { items } = await clientFor(flags).batches();
  for (const batch of items) process.stdout.write(`${flags.json ? JSON.stringify(batch) : describeBriefly(batch)}\n`);
  return 0;
}

export async function exportBatch(
  id: string,
  flags: Flags & { out?: string; format?: ExportFormat; cursor?: string },
): Promise<number> {
  const { out, cursor: cursorFile } = flags;
  const format = flags.format ?? (out === undefined ? "csv" : formatOfName(out));
  const after = cursorFile ? await readCursor(cursorFile, id) : 0;
  const client = clientFor(flags);
  const { status } = await client.status(id);
  const { body, cursor } = await client.export(id, { format, after });
  await (out === undefined ? pipeline(body, process.stdout, { end: false }) : writeStreamed(out, body));
  if (cursorFile) await writeCursor(cursorFile, id, cursor);
  if (status !== "done") complain(`the batch is ${status}, so this is only what has been read so far`);
  return 0;
}

export function pause(id: string, flags: Flags): Promise<number> {
  return show(clientFor(flags).pause(id), flags);
}

export function resume(id: string, flags: Flags & Changes): Promise<number> {
  const { priority, maxCalls, maxDollars } = flags;
  return show(clientFor(flags).resume(id, { priority, maxCalls, maxDollars }), flags);
}

export function retry(id: string, flags: Flags & { code?: string[] }): Promise<number> {
  return show(clientFor(flags).retry(id, flags.code), flags);
}

export function cancel(id: string, flags: Flags): Promise<number> {
  return show(clientFor(flags).cancel(id), flags);
}

export async function remove(id: string, flags: Flags & DeleteQuery): Promise<number> {
  await clientFor(flags).delete(id, { corrections: flags.corrections });
  return 0;
}
