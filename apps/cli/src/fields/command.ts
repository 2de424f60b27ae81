import { existsSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import {
  checkKeys,
  type FieldsRequest,
  type Options,
  Reader,
  readLines,
  type SourceName,
  UnchartError,
  withoutExtension,
} from "@unchart/pipeline";
import { fieldsResultOf } from "@unchart/table";
import { configurationOf } from "../configuration.ts";
import { interruptible } from "../interruptible.ts";
import { DATA_FOLDER, FolderReview, REVIEW_FOLDER } from "../review/folder-review.ts";
import { complain, counted } from "../terminal.ts";
import { FieldsFolder } from "./folder.ts";

interface Flags extends Options {
  field: string[];
  lines?: string;
  out?: string;
  data?: string;
}

type LinesOf = (source: SourceName) => Promise<FieldsRequest["lines"]>;

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** `--lines` is one document's file, or a folder that mirrors the inputs. */
async function linesAt(path: string | undefined, inputs: readonly string[]): Promise<LinesOf> {
  if (path === undefined) return async () => undefined;
  if (isFolder(path)) {
    return async ({ relative }) => {
      const stem = join(path, withoutExtension(relative));
      const file = [`${stem}.json`, `${stem}.txt`].find((name) => existsSync(name));
      if (!file) throw new UnchartError("unreadable-file", `there is no ${stem}.json or .txt with its OCR lines`);
      return readLines(file);
    };
  }
  const lines = await readLines(path);
  return async ({ file }) => {
    if (inputs.length === 1 && file === inputs[0]) return lines;
    throw new UnchartError("bad-usage", "for several documents, --lines names a folder of NAME.json or NAME.txt");
  };
}

async function readAll(
  reader: Reader,
  inputs: readonly string[],
  keys: string[],
  { lines, out, data }: Flags,
): Promise<number> {
  const linesOf = await linesAt(lines, inputs);
  const folder = out === undefined ? undefined : new FieldsFolder(out);
  const review = out === undefined ? undefined : new FolderReview(out);
  await review?.noteRun(data ?? join(out!, DATA_FOLDER));
  const counts = { read: 0, failed: 0, passedOver: 0 };
  const requestFor = async (source: SourceName): Promise<FieldsRequest> => ({ keys, lines: await linesOf(source) });
  const isOwn = (path: string): boolean => path.endsWith(DATA_FOLDER) || path.endsWith(REVIEW_FOLDER);
  for await (const { file, relative, status, results, failures } of reader.readAllFields(inputs, requestFor, isOwn)) {
    const faults = failures.map(({ code, message }) => `${message} (${code})`);
    for (const reading of results) {
      const result = fieldsResultOf((await review?.apply(reading)) ?? reading);
      if (result.stop === "unread") faults.push(`unread: ${result.reason}`);
      if (folder) await folder.write(relative, result).catch(({ message }: Error) => faults.push(message));
      else process.stdout.write(`${JSON.stringify(result)}\n`);
    }
    for (const fault of faults) complain(`${file}: ${fault}`);
    counts[status === "passed-over" ? "passedOver" : faults.length > 0 ? "failed" : "read"]++;
  }
  const { read, failed, passedOver } = counts;
  const summary = [
    `${counted(read, "document")} read`,
    failed && `${failed} failed`,
    passedOver && `${counted(passedOver, "other file")} passed over`,
  ];
  if (folder || read + failed === 0) process.stderr.write(`${summary.filter(Boolean).join(", ")}\n`);
  return failed > 0 ? 1 : 0;
}

/** Gives the exit status. */
export async function fields(inputs: readonly string[], flags: Flags): Promise<number> {
  const { field, lines: _lines, out, data = out && join(out, DATA_FOLDER), ...options } = flags;
  const [configuration, keys] = [configurationOf(options), checkKeys(field)];
  if (out !== undefined) await mkdir(out, { recursive: true });
  return interruptible(configuration.resources, (pool, signal) => {
    const reader = new Reader(configuration, { pool, data, signal, onPause: complain });
    return readAll(reader, inputs, keys, flags).finally(() => reader.close());
  });
}
