import { setMaxListeners } from "node:events";
import { rmSync } from "node:fs";
import { folderStorage, makeScratch, type Storage } from "@unchart/storage";
import type { Origin, Result } from "@unchart/table";
import pLimit from "p-limit";
import pMap, { pMapIterable } from "p-map";
import { type Failure, failureOf, raise, stopsEverything, UnchartError } from "../failure.ts";
import { intakeFields } from "../fields/intake.ts";
import { type FieldsRequest, planFields } from "../fields/request.ts";
import { hashFile } from "../identity.ts";
import type { Pool } from "../intake/pool.ts";
import { localCaller } from "../money/caller.ts";
import { countChosen, type PageFilter } from "../pages.ts";
import { type Configuration, requireKey } from "../settings.ts";
import { type Source, type SourceName, sourcesIn, type Walk } from "../sources.ts";
import { noChartResult } from "../steps/aggregate.ts";
import { type Contents, type FoundFigure, type Intake, intakeDocument, loneFigure } from "../steps/intake.ts";
import { type Caller, createSampler, type Drawn } from "../steps/sample.ts";
import { unusableReplies } from "../steps/unusable.ts";
import { chartIdOf, type Plan, planOf, taskOf } from "../task.ts";
import { outlastingOutages } from "./outages.ts";
import { type Driver, readTask } from "./tasks.ts";

/** What became of one input file. */
export interface Report extends SourceName {
  /** `failed` if any of it did; its other charts are still listed. */
  status: "charts" | "no-charts" | "failed" | "passed-over";
  /** Of the file, once it has been opened. */
  hash?: string;
  results: Result[];
  failures: Failure[];
}

export interface ReaderOptions {
  pool: Pool;
  /** Where work is kept for the next run. Without it, nothing outlasts the reader. */
  data?: string | undefined;
  signal?: AbortSignal | undefined;
  /** The pages on which charts are sought. Without it, all. */
  pages?: PageFilter | undefined;
  /** Readers that are given one caller share its budget and pace. */
  caller?: Caller;
  onPage?: () => void;
  /** Told when calls start to wait for a model's server that is down. */
  onPause?: (message: string) => void;
  onSample?: (drawn: Drawn) => void;
  onInterim?: ((result: Result) => void) | undefined;
}

type DocumentSource = Extract<Source, { kind: "document" }>;
/** Notes a failure that leaves the rest of a file readable. */
type Fail = (error: unknown, place?: Pick<Failure, "page" | "figure">) => [];
type Findings = Pick<Report, "hash" | "results"> & { isPassedOver?: boolean };
type Read = (source: DocumentSource, fail: Fail) => Promise<Findings>;

// How many finished files may wait behind a slow one, since reports keep the inputs' order.
const REPORTS_AHEAD = 256;

/** A figure that is the whole file has no number worth naming. */
function placeOf({ page, figure, whole }: Omit<Origin, "file">): Pick<Failure, "page" | "figure"> {
  return whole ? { page } : { page, figure };
}

function noPageChosen({ pages }: Contents): never {
  throw new UnchartError("bad-usage", `none of the chosen pages is in this file, whose last page is ${pages}`);
}

/** Enough to keep the intake processes and the model's calls busy. */
export function filesAtOnce({ settings, resources }: Configuration): number {
  return resources.processes * 2 + (settings.models.length > 0 ? resources.concurrency : 0);
}

/** The driver that needs no Redis. */
export class Reader {
  readonly scratch: string;
  readonly storage: Storage;
  readonly #configuration: Configuration;
  readonly #options: ReaderOptions;
  readonly #plan: Plan;
  readonly #driver: Driver;
  readonly #closing = new AbortController();
  readonly #underWay = new Map<string, Promise<unknown>>();

  constructor(configuration: Configuration, options: ReaderOptions) {
    requireKey(configuration);
    this.#configuration = configuration;
    this.#options = options;
    this.#plan = planOf(configuration);
    this.scratch = makeScratch();
    this.storage = folderStorage(options.data ?? this.scratch);
    const signal = AbortSignal.any([this.#closing.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, signal);
    const { caller = localCaller(configuration.resources) } = options;
    const patient = outlastingOutages(caller, configuration.resources.timeout * 1000, options.onPause);
    const sampler = createSampler(this.storage, configuration.resources, patient);
    const limit = pLimit(configuration.resources.concurrency);
    const sample: Driver["sample"] = async (...call) => {
      const drawn = await limit(sampler, ...call);
      options.onSample?.(drawn);
      return drawn;
    };
    this.#driver = { storage: this.storage, sample, signal, onInterim: options.onInterim };
  }

  /** Reads a file that is one chart. `advice` tells what to do if it holds several. */
  async readOne(path: string, advice: string, file = path): Promise<Result> {
    await this.#requireLone(path, advice);
    const { hash, contents } = await this.#intake(path);
    if (!this.#hasChosenPage(contents)) noPageChosen(contents);
    const found = loneFigure(contents, advice);
    return found ? this.#read(found, file) : noChartResult(chartIdOf(hash, this.#plan));
  }

  /** Reports on every file below the inputs, in order. It throws only when no further chart could succeed. */
  readAll(inputs: readonly string[], isOwn?: Walk["isOwn"]): AsyncIterable<Report> {
    const named = new Set(inputs);
    return this.#reportOnAll(inputs, isOwn, (source, fail) => this.#readCharts(source, named.has(source.file), fail));
  }

  /** Reads the named fields of one document. */
  async readFields(path: string, request: FieldsRequest, file = path): Promise<Result> {
    await this.#requireLone(path, "give one document");
    const hash = await hashFile(path);
    const plan = await planFields(this.#plan, hash, request, this.storage);
    const document = { path, hash, password: this.#configuration.resources.password };
    const result = await this.#once(chartIdOf(hash, plan), async () =>
      readTask(await intakeFields(document, file, plan, this.#means), this.#driver),
    );
    return { ...result, origin: { ...result.origin!, file } };
  }

  /** As `readAll`, with one result for each document: its fields. */
  readAllFields(
    inputs: readonly string[],
    requestFor: (source: SourceName) => Promise<FieldsRequest>,
    isOwn?: Walk["isOwn"],
  ): AsyncIterable<Report> {
    return this.#reportOnAll(inputs, isOwn, async (source) => {
      const result = await this.readFields(source.path, await requestFor(source), source.file);
      return { hash: result.origin!.hash, results: [result] };
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#underWay.values());
    rmSync(this.scratch, { recursive: true, force: true });
  }

  /** Identical work that is under way is joined, not repeated. */
  #once<T>(key: string, work: () => Promise<T>): Promise<T> {
    if (!this.#underWay.has(key))
      this.#underWay.set(
        key,
        work().finally(() => this.#underWay.delete(key)),
      );
    return this.#underWay.get(key) as Promise<T>;
  }

  async #requireLone(path: string, advice: string): Promise<void> {
    const walk = sourcesIn([path], this);
    const { value: source } = await walk.next();
    const isLone = source?.file === path;
    if (source?.kind === "failed" && isLone) raise(source.failure);
    await walk.return(undefined);
    if (!isLone) raise({ code: "several-charts", message: `this is a folder or a zip; ${advice}` });
  }

  get #means(): Intake {
    const { pool, pages, onPage } = this.#options;
    return {
      pool,
      pages,
      onPage,
      storage: this.storage,
      measure: this.#plan.settings.measure,
      signal: this.#driver.signal,
    };
  }

  async #intake(path: string): Promise<{ hash: string; contents: Contents }> {
    const hash = await hashFile(path);
    const document = { path, hash, password: this.#configuration.resources.password };
    return { hash, contents: await this.#once(hash, () => intakeDocument(document, this.#means)) };
  }

  #hasChosenPage({ pages }: Contents): boolean {
    return !this.#options.pages || countChosen(pages, this.#options.pages) > 0;
  }

  async #read({ figure, place }: FoundFigure, file: string): Promise<Result> {
    const task = taskOf(figure, this.#plan);
    return { ...(await this.#once(task.id, () => readTask(task, this.#driver))), origin: { file, ...place } };
  }

  async #readCharts({ path, file, release }: DocumentSource, wasNamed: boolean, fail: Fail): Promise<Findings> {
    const { hash, contents } = await this.#intake(path).finally(release);
    if (!this.#hasChosenPage(contents)) return wasNamed ? noPageChosen(contents) : { results: [], isPassedOver: true };
    const { figures, failures } = contents;
    for (const { code, message, page } of failures) fail(new UnchartError(code, message), { page });
    const read = (found: FoundFigure): Promise<Result | []> =>
      this.#read(found, file).catch((error: unknown) => fail(error, placeOf(found.place)));
    const results = await pMap(figures, read, { concurrency: this.#configuration.resources.concurrency });
    return { hash, results: results.flat() };
  }

  #reportOnAll(inputs: readonly string[], isOwn: Walk["isOwn"], read: Read): AsyncIterable<Report> {
    const concurrency = filesAtOnce(this.#configuration);
    const sources = sourcesIn(inputs, { scratch: this.scratch, isOwn });
    return pMapIterable(sources, (source) => this.#report(source, read), {
      concurrency,
      backpressure: concurrency + REPORTS_AHEAD,
    });
  }

  async #report(source: Source, read: Read): Promise<Report> {
    const report: Report = {
      file: source.file,
      relative: source.relative,
      location: source.location,
      status: "passed-over",
      results: [],
      failures: [],
    };
    if (source.kind === "passed-over") return report;
    if (source.kind === "failed") return { ...report, status: "failed", failures: [source.failure] };
    const fail: Fail = (error, place) => {
      const failure = failureOf(error);
      if (stopsEverything(failure) || this.#driver.signal.aborted) throw error;
      report.failures.push({ ...failure, ...place });
      return [];
    };
    const { isPassedOver, ...findings } = await read(source, fail)
      .catch((error: unknown): Findings => ({ results: fail(error) }))
      .finally(source.release);
    if (isPassedOver) return report;
    Object.assign(report, findings);
    for (const result of report.results) {
      const failure = unusableReplies(result);
      if (failure) report.failures.push({ ...failure, ...placeOf(result.origin!) });
    }
    return {
      ...report,
      status: report.failures.length > 0 ? "failed" : report.results.length > 0 ? "charts" : "no-charts",
    };
  }
}
