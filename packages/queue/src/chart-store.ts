import { randomBytes } from "node:crypto";
import type { Failure, Plan, Task } from "@unchart/pipeline";
import type { Result, Sample } from "@unchart/table";
import type { Redis } from "ioredis";
import { BATCHES, type Item, memberOf } from "./batches/store.ts";
import * as lua from "./chart-scripts.ts";
import { CHANNELS } from "./events.ts";
import { PREFIX, script } from "./redis.ts";

const OPEN_CHARTS = `${PREFIX}:open`;
// A result lives in storage, so Redis need only outlast the jobs that were racing its end.
const SECONDS_REMEMBERED = { done: 600, failed: 30 * 86_400, cancelled: 30 * 86_400 };

export type Ending = keyof typeof SECONDS_REMEMBERED;
export type Status = "queued" | "running" | Ending;

/** One go at one chart. */
export interface Attempt {
  id: string;
  attempt: string;
}

/** A stored file that is meant to be one chart. */
export interface Upload {
  hash: string;
  name: string;
  plan: Plan;
}

export interface ChartState extends Attempt {
  status: Status;
  /** Until intake has made a task of it. */
  upload?: Upload;
  task?: Task;
  /** The batch that pays for it. */
  batch?: string;
  samples: Sample[];
  /** By sample number. */
  failures: Map<number, Failure>;
}

export interface ChartView {
  status: Status;
  interim: Result | undefined;
  failure: Failure | undefined;
}

function parsed<T>(json: string | null | undefined): T | undefined {
  return json ? (JSON.parse(json) as T) : undefined;
}

/** The charts in flight, as Redis holds them. */
export class ChartStore {
  readonly #redis: Redis;
  readonly #scripts;

  constructor(redis: Redis) {
    this.#redis = redis;
    this.#scripts = {
      open: script<Status | null>(redis, "openChart", lua.OPEN),
      begin: script<1 | null>(redis, "beginChart", lua.BEGIN),
      record: script<1 | null>(redis, "recordSample", lua.RECORD),
      update: script<1 | null>(redis, "updateChart", lua.UPDATE),
      end: script<[string, string] | null>(redis, "endChart", lua.END),
      takeFailure: script<string | null>(redis, "takeChartFailure", lua.TAKE_FAILURE),
      takeDue: script<string[]>(redis, "takeDueCharts", lua.TAKE_DUE),
    };
  }

  #keys(id: string): [chart: string, open: string, dueItems: string] {
    return [`${PREFIX}:chart:${id}`, OPEN_CHARTS, `${BATCHES}:due`];
  }

  /** Starts an attempt, unless the chart is open or done already. */
  async open(
    id: string,
    input: { upload: Upload } | { task: Task },
    follower?: Item,
  ): Promise<{ status: Status; started?: Attempt }> {
    const attempt = randomBytes(6).toString("hex");
    const [status, field, value] =
      "task" in input ? (["running", "task", input.task] as const) : (["queued", "upload", input.upload] as const);
    const standing = await this.#scripts.open(
      this.#keys(id),
      attempt,
      id,
      Date.now(),
      status,
      field,
      JSON.stringify(value),
      follower?.id ?? "",
      follower ? memberOf(follower) : "",
    );
    return standing ? { status: standing } : { status, started: { id, attempt } };
  }

  async begin({ id, attempt }: Attempt, task: Task): Promise<boolean> {
    return (await this.#scripts.begin(this.#keys(id), attempt, JSON.stringify(task))) === 1;
  }

  async record(
    { id, attempt }: Attempt,
    number: number,
    outcome: { sample: Sample } | { failure: Failure },
  ): Promise<boolean> {
    return (await this.#scripts.record(this.#keys(id), attempt, `sample:${number}`, JSON.stringify(outcome))) === 1;
  }

  async update(
    { id, attempt, samples, failures }: ChartState,
    interim: Result,
    drawn: readonly number[],
  ): Promise<boolean> {
    const values = [samples.length + failures.size, JSON.stringify(interim), JSON.stringify(drawn), CHANNELS.updated];
    return (await this.#scripts.update(this.#keys(id), attempt, id, ...values)) === 1;
  }

  /** Ends the attempt. Of racing callers, one alone gets an answer. */
  async end(
    { id, attempt }: Attempt,
    status: Ending,
    failure?: Failure,
  ): Promise<{ drawn: number[]; opened: number } | undefined> {
    const values = [status, failure ? JSON.stringify(failure) : "", SECONDS_REMEMBERED[status], CHANNELS.ended];
    const ended = await this.#scripts.end(this.#keys(id), attempt, id, ...values, SECONDS_REMEMBERED.done);
    return ended ? { drawn: JSON.parse(ended[0]) as number[], opened: Number(ended[1]) } : undefined;
  }

  /** The chart with all its samples, while it is open. */
  async state(id: string): Promise<ChartState | undefined> {
    const { status, attempt, upload, task, batch, ...fields } = await this.#redis.hgetall(this.#keys(id)[0]);
    if (!attempt) return undefined;
    const state: ChartState = {
      id,
      attempt,
      status: status as Status,
      upload: parsed(upload),
      task: parsed(task),
      batch: batch || undefined,
      samples: [],
      failures: new Map(),
    };
    for (const [field, json] of Object.entries(fields)) {
      if (!field.startsWith("sample:")) continue;
      const outcome = JSON.parse(json) as { sample: Sample } | { failure: Failure };
      if ("sample" in outcome) state.samples.push(outcome.sample);
      else state.failures.set(Number(field.slice("sample:".length)), outcome.failure);
    }
    return state;
  }

  /** The attempt's task and the batch that pays for it, while it is open. */
  async task({ id, attempt }: Attempt): Promise<{ task: Task; batch: string | undefined } | undefined> {
    const [current, task, batch] = await this.#redis.hmget(this.#keys(id)[0], "attempt", "task", "batch");
    return current === attempt && task ? { task: JSON.parse(task), batch: batch || undefined } : undefined;
  }

  /** The open attempt, if that batch pays for it. */
  async ownedBy(id: string, batch: string): Promise<Attempt | undefined> {
    const [attempt, owner] = await this.#redis.hmget(this.#keys(id)[0], "attempt", "batch");
    return attempt && owner === batch ? { id, attempt } : undefined;
  }

  async takeFailure(id: string, follower: Item): Promise<Failure | undefined> {
    return parsed(await this.#scripts.takeFailure(this.#keys(id), memberOf(follower)));
  }

  /** Forgets how a chart ended, where storage now says otherwise. */
  async forget(id: string, endings: readonly Ending[] = ["done"]): Promise<void> {
    const [key] = this.#keys(id);
    if (endings.includes((await this.#redis.hget(key, "status")) as Ending)) await this.#redis.del(key);
  }

  async view(id: string): Promise<ChartView | undefined> {
    const [status, interim, failure] = await this.#redis.hmget(this.#keys(id)[0], "status", "interim", "failure");
    return status ? { status: status as Status, interim: parsed(interim), failure: parsed(failure) } : undefined;
  }

  /** Open charts that nobody has taken for `ageMs`. */
  takeDue(ageMs: number, count: number): Promise<string[]> {
    return this.#scripts.takeDue([OPEN_CHARTS], Date.now(), Date.now() - ageMs, count);
  }

  countOpen(): Promise<number> {
    return this.#redis.zcard(OPEN_CHARTS);
  }
}
