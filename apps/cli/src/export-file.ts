import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { EXPORT_FORMATS, type ExportFormat } from "@unchart/client";
import { badUsage } from "./terminal.ts";

export function formatOfName(file: string): ExportFormat {
  const format = EXPORT_FORMATS.find((name) => `.${name}` === extname(file).toLowerCase());
  if (!format) throw badUsage(`${file}: the name must end in .${EXPORT_FORMATS.join(", .")}`);
  return format;
}

/** The file appears whole or not at all. */
export async function writeStreamed(path: string, content: AsyncIterable<Uint8Array | string>): Promise<void> {
  const partial = join(dirname(path), `.${process.pid}.${basename(path)}`);
  await mkdir(dirname(path), { recursive: true });
  try {
    await pipeline(content, createWriteStream(partial));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
