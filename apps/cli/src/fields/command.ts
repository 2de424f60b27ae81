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
import { DATA_FOLDER, REVIEW_FOLDER } from "../folder/layout.ts";
import type { OutputFolder } from "../folder/output-folder.ts";
import { withOutputFolder } from "../folder/run.ts";
import { interruptible } from "../interruptible.ts";
import { complain, counted } from "../terminal.ts";
import { startTicker } from "../ticker.ts";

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
  requestFor: (source: SourceName) => Promise<FieldsRequest>,
  folder?: OutputFolder,
): Promise<number> {
  const counts = { read: 0, failed: 0, passedOver: 0 };
  const summary = (): string =>
    [
      `${counted(counts.read, "document")} read`,
      counts.failed && `${counts.failed} failed`,
      counts.passedOver && `${counted(counts.passedOver, "other file")} passed over`,
    ]
      .filter(Boolean)
      .join(", ");
  // Without a folder the results are printed as they come, which shows the progress.
  const stopTicker = folder && startTicker(summary);
  const isOwn = (path: string): boolean => path.endsWith(DATA_FOLDER) || path.endsWith(REVIEW_FOLDER);
  try {
    for await (const read of reader.readAllFields(inputs, requestFor, isOwn)) {
      const faults = read.failures.map(({ code, message }) => `${message} (${code})`);
      const written = await folder?.write(read).catch(({ message }: Error) => void faults.push(message));
      for (const result of (written?.report ?? read).results) {
        if (result.stop === "unread") faults.push(`unread: ${result.reason}`);
        if (!folder) process.stdout.write(`${JSON.stringify(fieldsResultOf(result))}\n`);
      }
      for (const fault of faults) complain(`${read.file}: ${fault}`);
      counts[read.status === "passed-over" ? "passedOver" : faults.length > 0 ? "failed" : "read"]++;
    }
    await folder?.removeLostEntries();
  } finally {
    stopTicker?.();
  }
  if (folder || counts.read + counts.failed === 0) process.stderr.write(`${summary()}\n`);
  return counts.failed > 0 ? 1 : 0;
}

/** Gives the exit status. */
export async function fields(inputs: readonly string[], flags: Flags): Promise<number> {
  const { field, lines, out, data = out && join(out, DATA_FOLDER), ...options } = flags;
  const [configuration, keys] = [configurationOf(options), checkKeys(field)];
  const linesOf = await linesAt(lines, inputs);
  const requestFor = async (source: SourceName): Promise<FieldsRequest> => ({ keys, lines: await linesOf(source) });
  if (out !== undefined) await mkdir(out, { recursive: true });
  return interruptible(configuration.resources, (pool, signal) => {
    const reader = new Reader(configuration, { pool, data, signal, onPause: complain });
    const read = (folder?: OutputFolder): Promise<number> => readAll(reader, inputs, requestFor, folder);
    const status =
      out === undefined ? read() : withOutputFolder({ out, data: data!, reader, pool, signal, isFields: true }, read);
    return status.finally(() => reader.close());
  });
}
