import { openAsBlob } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Submission } from "@unchart/client";
import { filesBelow } from "@unchart/pipeline/walk";
import { ifMissing } from "@unchart/storage";
import { badUsage, complain } from "../terminal.ts";

/** What opening a link to nothing gives. */
const BROKEN_LINK = ["ENOENT", "ELOOP", "ENOTDIR"];

interface Upload {
  name: string;
  content: Blob;
}

/** A blob of a file is read only as it is sent, so that it can be read is checked first. */
async function uploadOf(name: string, path: string | Buffer): Promise<Upload> {
  await access(path, constants.R_OK);
  return { name, content: await openAsBlob(path) };
}

async function* uploadsAt(input: string): AsyncGenerator<Upload> {
  const kind = await stat(input).catch(ifMissing);
  if (!kind) throw badUsage(`${input}: no such file or folder`);
  if (kind.isFile()) yield uploadOf(input, input);
  for await (const found of kind.isDirectory() ? filesBelow(input) : []) {
    const name = join(input, found.relative);
    if (found.kind === "file") yield uploadOf(name, found.path);
    if (found.kind !== "unreadable") continue;
    // Anything else may hold documents, which a batch must not lack unnoticed.
    if (!BROKEN_LINK.includes(found.error.code!)) throw found.error;
    complain(`${name}: passed over, since it is a link to nothing`);
  }
}

export async function partsFor(inputs: readonly string[], manifest: string | undefined): Promise<Submission> {
  const files = [];
  for (const input of new Set(inputs)) for await (const upload of uploadsAt(input)) files.push(upload);
  if (manifest === undefined) return { files };
  if (!(await stat(manifest).catch(ifMissing))?.isFile()) throw badUsage(`${manifest}: no such file`);
  return { files, manifest: await openAsBlob(manifest), base: dirname(resolve(manifest)) };
}
