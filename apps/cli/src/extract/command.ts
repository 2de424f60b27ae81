import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import {
  type Configuration,
  failureOf,
  type Options,
  type Placed,
  pageFilterOf,
  Reader,
  type ReaderOptions,
  UnchartError,
  unusableReplies,
  type Walk,
} from "@unchart/pipeline";
import type { Result } from "@unchart/table";
import { configurationOf } from "../configuration.ts";
import { formatOfName } from "../export-file.ts";
import { DATA_FOLDER, ownFilesOf } from "../folder/layout.ts";
import { withOutputFolder } from "../folder/run.ts";
import { INTERRUPTED, interruptible } from "../interruptible.ts";
import { complain } from "../terminal.ts";
import { printEstimate } from "./estimate.ts";
import { exportFolder, tableText } from "./exports.ts";
import { describeFailure, describeUnread } from "./messages.ts";
import { Progress } from "./progress.ts";
import { extractToFolder } from "./to-folder.ts";

interface Flags extends Options {
  out?: string;
  json?: boolean;
  data?: string;
  estimate?: boolean;
  export?: string[];
  overlay?: boolean;
  long?: boolean;
  pages?: string;
}

const ADVICE = "give --out DIR";

async function readLone(reader: Reader, input: string): Promise<Result> {
  try {
    return await reader.readOne(input, ADVICE);
  } catch (error) {
    const { code, message } = failureOf(error);
    throw new UnchartError(code === "several-charts" ? "bad-usage" : code, `${input}: ${message}`);
  }
}

/** A wide CSV cannot show doubt, so it is said beside it. */
function print(result: Result, input: string, json: boolean, long: boolean): number {
  if (json) process.stdout.write(`${JSON.stringify(result)}\n`);
  const unusable = unusableReplies(result);
  if (unusable) complain(describeFailure(input, unusable));
  if (result.stop === "unread") {
    complain(describeUnread(input, result));
    return 1;
  }
  const status = unusable ? 1 : 0;
  if (json) return status;
  process.stdout.write(tableText(result as Placed, long));
  const doubted = result.cells.filter(({ trusted }) => !trusted).length;
  if (doubted > 0 && !long)
    complain(`${doubted} of ${result.cells.length} cells are not trusted; --json says which and why`);
  return status;
}

interface Output {
  out: string | undefined;
  json: boolean;
  overlay: boolean;
  long: boolean;
  exports: readonly string[];
  isOwn: Walk["isOwn"];
}

async function read(
  inputs: readonly string[],
  configuration: Configuration,
  options: ReaderOptions & { signal: AbortSignal },
  { out, json, overlay, long, exports, isOwn }: Output,
): Promise<number> {
  const reader = new Reader(configuration, {
    ...options,
    onPage: () => progress.counts.pages++,
    onPause: complain,
    onSample: ({ paid }) => {
      if (paid) progress.counts.calls++;
    },
  });
  const progress: Progress = new Progress();
  try {
    if (out === undefined)
      return print(await readLone(reader, inputs[0]!).finally(() => progress.stop()), inputs[0]!, json, long);
    const { pool, signal, data, pages } = options;
    await withOutputFolder({ out, data: data!, reader, pool, signal, pages, overlay, long }, async (folder) => {
      await extractToFolder(reader.readAll(inputs, isOwn), folder, progress);
      await exportFolder(out, exports);
    });
    progress.stop();
    process.stderr.write(`${progress.summary()}\n`);
    return progress.counts.failed + progress.counts.unread > 0 ? 1 : 0;
  } finally {
    progress.stop();
    // Closing first stops the work, so that the death of the pool's processes is not kept as a page's fault.
    const closed = reader.close();
    options.pool.close();
    await closed;
  }
}

/** Gives the exit status. */
export async function extract(
  inputs: readonly string[],
  {
    out,
    json = false,
    overlay = false,
    long = false,
    data: chosenData,
    estimate,
    pages: chosenPages,
    export: exports = [],
    ...options
  }: Flags,
): Promise<number> {
  const configuration = configurationOf(options);
  const needsFolder = exports.length > 0 ? "--export" : overlay ? "--overlay" : inputs.length > 1 && "several inputs";
  if (out === undefined && !estimate && needsFolder)
    throw new UnchartError("bad-usage", `for ${needsFolder}, ${ADVICE}`);
  const pages = chosenPages === undefined ? undefined : pageFilterOf(chosenPages);
  exports.forEach(formatOfName);
  if (out !== undefined) await mkdir(out, { recursive: true });
  const data = chosenData ?? (out === undefined ? undefined : join(out, DATA_FOLDER));
  const isOwn = out === undefined ? undefined : ownFilesOf(out, exports);
  const status = await interruptible(configuration.resources, (pool, signal) =>
    estimate
      ? printEstimate(inputs, configuration, { pool, signal, data, pages, isOwn, json })
      : read(inputs, configuration, { pool, signal, data, pages }, { out, json, overlay, long, exports, isOwn }),
  );
  if (status === INTERRUPTED) complain(`interrupted${out === undefined ? "" : "; the same command goes on from here"}`);
  return status;
}
