import { randomBytes } from "node:crypto";
import { type Failure, type Plan, type Task, VERSION } from "@unchart/pipeline";
import type { Result, Sample } from "@unchart/table";
import type { Redis } from "ioredis";
import { BATCHES, type Item, memberOf } from "./batches/store.ts";
import { CHANNELS } from "./events.ts";
import { PREFIX } from "./redis.ts";
import { type Argument, runScript } from "./scripts.ts";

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
  /** The version that opened it. 0.1.0 noted none. */
  release?: string;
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

function newAttempt(): string {
  return randomBytes(6).toString("hex");
}

function keyOfChart(id: string): string {
  return `${PREFIX}:chart:${id}`;
}

/** The charts in flight, as Redis holds them. */
export class ChartStore {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  #run<T>(name: string, id: string, ...values: Argument[]): Promise<T | null> {
    return runScript(this.#redis, `chart/${name}`, [keyOfChart(id), OPEN_CHARTS, `${BATCHES}:due`], ...values);
  }

  /** Starts an attempt, unless the chart is open or done already. */
  async open(
    id: string,
    input: { upload: Upload } | { task: Task },
    follower?: Item,
  ): Promise<{ status: Status; started?: Attempt }> {
    const attempt = newAttempt();
    const [field, value] = "task" in input ? ["task", input.task] : ["upload", input.upload];
    const caller = follower ? [follower.id, memberOf(follower)] : ["", ""];
    const standing = await this.#run<Status>(
      "open",
      id,
      attempt,
      id,
      Date.now(),
      field,
      JSON.stringify(value),
      ...caller,
      VERSION,
    );
    return standing
      ? { status: standing }
      : { status: "task" in input ? "running" : "queued", started: { id, attempt } };
  }

  /** Replaces an open attempt by one that starts from the upload. */
  async restart({ id, attempt }: Attempt, upload: Upload): Promise<Attempt | undefined> {
    const next = newAttempt();
    return (await this.#run("restart", id, attempt, next, JSON.stringify(upload), VERSION))
      ? { id, attempt: next }
      : undefined;
  }

  async begin({ id, attempt }: Attempt, task: Task): Promise<boolean> {
    return (await this.#run("begin", id, attempt, JSON.stringify(task))) === 1;
  }

  async record(
    { id, attempt }: Attempt,
    number: number,
    outcome: { sample: Sample } | { failure: Failure },
  ): Promise<boolean> {
    return (await this.#run("record", id, attempt, number, JSON.stringify(outcome))) === 1;
  }

  async update(
    { id, attempt, samples, failures }: ChartState,
    interim: Result,
    drawn: readonly number[],
  ): Promise<boolean> {
    const values = [samples.length + failures.size, JSON.stringify(interim), JSON.stringify(drawn), CHANNELS.updated];
    return (await this.#run("update", id, attempt, id, ...values)) === 1;
  }

  /** Ends the attempt. Of racing callers, one alone gets an answer. */
  async end(
    { id, attempt }: Attempt,
    status: Ending,
    failure?: Failure,
  ): Promise<{ drawn: number[]; opened: number } | undefined> {
    const values = [status, failure ? JSON.stringify(failure) : "", CHANNELS.ended, SECONDS_REMEMBERED[status]];
    const ended = await this.#run<[string, string]>("end", id, attempt, id, ...values, SECONDS_REMEMBERED.done);
    return ended ? { drawn: JSON.parse(ended[0]) as number[], opened: Number(ended[1]) } : undefined;
  }

  /** The chart with all its samples, while it is open. */
  async state(id: string): Promise<ChartState | undefined> {
    const { status, attempt, upload, task, batch, release, ...fields } = await this.#redis.hgetall(keyOfChart(id));
    if (!attempt) return undefined;
    const state: ChartState = {
      id,
      attempt,
      status: status as Status,
      upload: parsed(upload),
      task: parsed(task),
      batch: batch || undefined,
      release,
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

  /** The attempt's task and the batch that pays for it, while it is open and lacks that sample. */
  async taskFor(
    { id, attempt }: Attempt,
    number: number,
  ): Promise<{ task: Task; batch: string | undefined } | undefined> {
    const [current, task, batch, sample] = await this.#redis.hmget(
      keyOfChart(id),
      "attempt",
      "task",
      "batch",
      `sample:${number}`,
    );
    return current === attempt && task && !sample ? { task: JSON.parse(task), batch: batch || undefined } : undefined;
  }

  /** The batch that pays for the attempt, if any does, while it is open. */
  async payer({ id, attempt }: Attempt): Promise<{ batch: string | undefined } | undefined> {
    const [current, batch] = await this.#redis.hmget(keyOfChart(id), "attempt", "batch");
    return current === attempt ? { batch: batch || undefined } : undefined;
  }

  /** The open attempt, if that batch pays for it. */
  async ownedBy(id: string, batch: string): Promise<Attempt | undefined> {
    const [attempt, owner] = await this.#redis.hmget(keyOfChart(id), "attempt", "batch");
    return attempt && owner === batch ? { id, attempt } : undefined;
  }

  async takeFailure(id: string, follower: Item): Promise<Failure | undefined> {
    return parsed(await this.#run<string>("take-failure", id, memberOf(follower)));
  }

  /** Forgets how a chart ended, where storage now says otherwise. */
  async forget(id: string, endings: readonly Ending[] = ["done"]): Promise<void> {
    const key = keyOfChart(id);
    if (endings.includes((await this.#redis.hget(key, "status")) as Ending)) await this.#redis.del(key);
  }

  async view(id: string): Promise<ChartView | undefined> {
    const [status, interim, failure] = await this.#redis.hmget(keyOfChart(id), "status", "interim", "failure");
    return status ? { status: status as Status, interim: parsed(interim), failure: parsed(failure) } : undefined;
  }

  /** Open charts that nobody has taken for `ageMs`. */
  takeDue(ageMs: number, count: number): Promise<string[]> {
    return runScript(this.#redis, "take-due", [OPEN_CHARTS], ageMs, count);
  }

  openIds(): Promise<string[]> {
    return this.#redis.zrange(OPEN_CHARTS, 0, "-1");
  }

  countOpen(): Promise<number> {
    return this.#redis.zcard(OPEN_CHARTS);
  }
}
