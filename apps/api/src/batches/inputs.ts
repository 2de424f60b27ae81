// Turns a submission's files, manifest and prefix into the batch's inputs.
import { type Failure, type Fetcher, failureOf, formatOfFile, idOf, isUrl, sourceAt } from "@unchart/pipeline";
import type { Input } from "@unchart/queue";
import { Problem } from "../problem.ts";
import type { Received } from "../upload.ts";
import { badManifest, manifestRows, type Row } from "./manifest.ts";

export interface Parts {
  files: Received[];
  manifest: Received | undefined;
  prefix: string | undefined;
  base: string | undefined;
}

export function refusal({ code, message }: Failure, at?: string): Problem {
  return new Problem(code === "not-allowed" ? 403 : 400, code, at ? `${at}: ${message}` : message);
}

/** In a form the manifest is the field of that name. A bare body is one unless it is a document. */
export async function sortReceived(received: Received[]): Promise<Pick<Parts, "files" | "manifest">> {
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
function withoutSecrets(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** The addresses at which the manifest has several URLs, which differ only in what is not shown. */
async function sharedAddresses({ path, size }: Received): Promise<Set<string>> {
  const [first, shared] = [new Map<string, string>(), new Set<string>()];
  for await (const { source } of manifestRows(path, size)) {
    if (!isUrl(source) || !URL.canParse(source)) continue;
    const address = withoutSecrets(source);
    if (!first.has(address)) first.set(address, source);
    else if (first.get(address) !== source) shared.add(address);
  }
  return shared;
}

function checkedSource({ at, source }: Row, base: string | undefined, fetcher: Fetcher): string {
  try {
    const whole = sourceAt(source, base);
    if (!isUrl(whole)) fetcher.allowed.check(whole, source);
    else if (!URL.canParse(whole)) throw new Error("this is not a valid URL");
    return whole;
  } catch (error) {
    const { code, message } = failureOf(error);
    throw code === "not-allowed" ? refusal({ code, message }, at) : badManifest(`${at}: ${message}`);
  }
}

async function* listedInputs(
  manifest: Received,
  { files, base }: Parts,
  fetcher: Fetcher,
): AsyncGenerator<[at: string, Input]> {
  const byName = new Map(files.map((file) => [file.name, file]));
  let shared: Set<string> | undefined;
  async function nameOf(source: string): Promise<string> {
    if (!isUrl(source)) return source;
    const address = withoutSecrets(source);
    if (source === address) return address;
    shared ??= await sharedAddresses(manifest);
    return shared.has(address) ? `${address}#${idOf(source).slice(0, 16)}` : address;
  }
  for await (const row of manifestRows(manifest.path, manifest.size)) {
    const upload = byName.get(row.source);
    const from = upload ? { hash: upload.hash } : { source: checkedSource(row, base, fetcher) };
    const file = upload?.name ?? (await nameOf(row.source));
    yield [row.at, { id: row.id ?? file, file, metadata: row.metadata, from, named: true }];
  }
}

function uploadedInput({ name, hash }: Received): Input {
  const file = name.slice(0, 1024) || "upload";
  return { id: file, file, metadata: {}, from: { hash }, named: false };
}

async function* inputsBelow(prefix: string, fetcher: Fetcher): AsyncGenerator<Input> {
  try {
    for await (const source of fetcher.list(prefix))
      yield { id: source, file: source, metadata: {}, from: { source }, named: false };
  } catch (error) {
    throw refusal(failureOf(error), "prefix");
  }
}

/** Each input comes once, since a second of the same id, name and source would repeat the ids of its cells. */
export async function* inputsOf(parts: Parts, fetcher: Fetcher): AsyncGenerator<Input> {
  const identityOf = ({ id, file, from }: Input): string => idOf(id, file, from);
  /** A hash of the metadata, by identity. */
  const seen = new Map<string, string>();
  const listedUploads = new Set<string>();
  for await (const [at, input] of parts.manifest ? listedInputs(parts.manifest, parts, fetcher) : []) {
    const [identity, metadata] = [identityOf(input), idOf(Object.entries(input.metadata).sort())];
    if (seen.get(identity) === metadata) continue;
    if (seen.has(identity))
      throw badManifest(`${at} repeats the source and id of an earlier row with other metadata; give each its own id`);
    seen.set(identity, metadata);
    if (parts.files.length > 0) listedUploads.add(JSON.stringify([input.file, input.from]));
    yield input;
  }
  const unlisted = parts.files.filter(({ name, hash }) => !listedUploads.has(JSON.stringify([name, { hash }])));
  for (const input of new Map(unlisted.map(uploadedInput).map((each) => [identityOf(each), each])).values())
    yield input;
  if (parts.prefix === undefined) return;
  for await (const input of inputsBelow(parts.prefix, fetcher)) if (!seen.has(identityOf(input))) yield input;
}
