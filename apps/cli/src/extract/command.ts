import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { failureOf, type Options, Pool, Reader, UnchartError } from "@unchart/pipeline";
import { type Result, tableOf, toCsv } from "@unchart/table";
import { configurationOf } from "../configuration.ts";
import { complain } from "../terminal.ts";
import { DATA_FOLDER } from "./output-folder.ts";
import { Progress } from "./progress.ts";
import { extractToFolder } from "./to-folder.ts";

interface Flags extends Options {
  out?: string;
  json?: boolean;
  data?: string;
}

const ADVICE = "give --out DIR";
const INTERRUPTED = 130;

async function readLone(reader: Reader, input: string): Promise<Result> {
  try {
    return await reader.readOne(input, ADVICE);
  } catch (error) {
    const { code, message } = failureOf(error);
    throw new UnchartError(code === "several-charts" ? "bad-usage" : code, `${input}: ${message}`);
  }
}

/** A CSV cannot show doubt, so it is said beside it. */
function print(result: Result, input: string, json: boolean): number {
  if (json) process.stdout.write(`${JSON.stringify(result)}\n`);
  if (result.stop === "unread") {
    complain(`${input}: unread: ${result.reason}`);
    return 1;
  }
  if (json) return 0;
  process.stdout.write(toCsv(tableOf(result)));
  const doubted = result.cells.filter(({ trusted }) => !trusted).length;
  if (doubted > 0) complain(`${doubted} of ${result.cells.length} cells are not trusted; --json says which and why`);
  return 0;
}

/** Gives the exit status. */
export async function extract(
  inputs: readonly string[],
  { out, json = false, data, ...options }: Flags,
): Promise<number> {
  const configuration = configurationOf(options);
  if (out === undefined && inputs.length > 1) throw new UnchartError("bad-usage", `for several inputs, ${ADVICE}`);
  if (out !== undefined) await mkdir(out, { recursive: true });
  const pool = new Pool(configuration.resources.processes, configuration.resources);
  const interrupt = new AbortController();
  const reader = new Reader(configuration, {
    pool,
    data: data ?? (out === undefined ? undefined : join(out, DATA_FOLDER)),
    signal: interrupt.signal,
    onPage: () => progress.counts.pages++,
    onSample: ({ paid }) => {
      if (paid) progress.counts.calls++;
    },
  });
  const progress: Progress = new Progress();
  const stop = (): void => {
    interrupt.abort();
    pool.close();
  };
  process.once("SIGINT", stop).once("SIGTERM", stop);
  try {
    if (out === undefined)
      return print(await readLone(reader, inputs[0]!).finally(() => progress.stop()), inputs[0]!, json);
    await extractToFolder(reader, inputs, out, progress).finally(() => progress.stop());
    process.stderr.write(`${progress.summary()}\n`);
    return progress.counts.failed + progress.counts.unread > 0 ? 1 : 0;
  } catch (error) {
    if (!interrupt.signal.aborted) throw error;
    complain(out === undefined ? "interrupted" : "interrupted; the same command goes on from here");
    return INTERRUPTED;
  } finally {
    stop();
    await reader.close();
  }
}
