import type { Batch, Changes, InputEnding, Page } from "@unchart/client";
import type { Failure, Forecast } from "@unchart/pipeline";
import type { Redis } from "ioredis";
import { LRUCache } from "lru-cache";
import { PREFIX } from "../redis.ts";
import { type Argument, runScript } from "../scripts.ts";
import type { BatchRecord } from "./records.ts";

export const BATCHES = `${PREFIX}:batches`;

const LANES = ["input", "chart"] as const;
const OUTAGE_NOTED_MS = 60_000;
const SCAN_STEP = 1000;

export type Lane = (typeof LANES)[number];
export type BatchState = "running" | "paused" | "done" | "cancelled" | "deleted";

/** An input or a chart, by its batch's id and its key in the batch. */
export interface Item {
  id: string;
  key: string;
}

export interface Snapshot {
  fields: Record<string, string>;
  sizes: Record<string, number>;
  errors: Record<string, string>;
  forecast: Record<string, string>;
  outage?: string;
}

/** Fields that no caller sets by name. As for a cap, null unsets one. */
interface OwnChanges {
  estimating?: null;
  /** The caps that the last submission under the batch's key named, as JSON. */
  submittedBudget?: string;
  /** Set while retention passes over the batch. */
  spared?: 1;
}

export interface InputNote {
  figures: number;
  entries: number;
  pages: number;
  code: string | undefined;
}

export function laneOf({ key }: Item): Lane {
  return key.includes("-") ? "chart" : "input";
}

export function memberOf({ id, key }: Item): string {
  return `${id}/${key}`;
}

function itemOf(member: string): Item {
  const [id = "", key = ""] = member.split("/");
  return { id, key };
}

export function keyOf(id: string, ...parts: string[]): string {
  return [BATCHES, id, ...parts].join(":");
}

/** The index of every batch, as Redis holds it. `lua/modules/batch.lua` has its layout. */
export class BatchStore {
  readonly #redis: Redis;
  readonly #ready: () => Promise<void>;
  readonly #records = new LRUCache<string, BatchRecord>({ max: 1000 });

  /** No script runs until `ready` says that the index is not behind storage. */
  constructor(redis: Redis, ready: () => Promise<void>) {
    this.#redis = redis;
    this.#ready = ready;
  }

  /** Runs a script of `lua/batch/`. */
  async run<T = void>(name: string, ...values: Argument[]): Promise<T> {
    await this.#ready();
    return runScript(this.#redis, `batch/${name}`, [BATCHES], ...values);
  }

  #fill<T>(script: string, record: BatchRecord, fields: Record<string, string>): Promise<T> {
    const all = { ...fields, record: JSON.stringify(record), ...(record.webhook && { notify: "1" }) };
    return this.run(script, record.id, JSON.stringify(all), Date.parse(record.created));
  }

  /** Gives the batch's id, or that of an earlier batch with the same idempotency key. */
  create(record: BatchRecord, fields: Record<string, string>): Promise<string> {
    return this.#fill("create", record, { ...fields, unstored: "1" });
  }

  /** Gives 1 if it has replaced an earlier revision. */
  restore(record: BatchRecord, fields: Record<string, string>): Promise<1 | null> {
    return this.#fill("restore", record, fields);
  }

  async markStored(id: string): Promise<void> {
    await this.#redis.hdel(keyOf(id), "unstored");
  }

  /** Whether the batch's record has ever reached storage. */
  async wasStored(id: string): Promise<boolean> {
    return !(await this.#redis.hexists(keyOf(id), "unstored"));
  }

  /** The batches to write to storage, each with a count of its changes. */
  async unsaved(): Promise<[id: string, changes: string][]> {
    const flat = await this.#redis.zrange(`${BATCHES}:unsaved`, 0, "-1", "WITHSCORES");
    return Array.from({ length: flat.length / 2 }, (_, index) => [flat[2 * index]!, flat[2 * index + 1]!]);
  }

  async isLive(id: string): Promise<boolean> {
    return ![null, "deleted"].includes(await this.#redis.hget(keyOf(id), "state"));
  }

  async hasCap(id: string): Promise<boolean> {
    return (await this.#redis.hmget(keyOf(id), "maxCalls", "maxDollars")).some((cap) => cap !== null);
  }

  madeBefore(time: number): Promise<string[]> {
    return this.#redis.zrangebyscore(`${BATCHES}:all`, "-inf", Number.isFinite(time) ? time : "+inf");
  }

  async idForKey(key: string): Promise<string | undefined> {
    return (await this.#redis.hget(`${BATCHES}:keys`, key)) ?? undefined;
  }

  async record(id: string): Promise<BatchRecord | undefined> {
    if (!this.#records.has(id)) {
      const json = await this.#redis.hget(keyOf(id), "record");
      if (json) this.#records.set(id, JSON.parse(json));
    }
    return this.#records.get(id);
  }

  async snapshot(id: string): Promise<Snapshot> {
    return JSON.parse(await this.run("snapshot", id));
  }

  async backlog(): Promise<Record<"running" | "paused" | Lane, number>> {
    return JSON.parse(await this.run("backlog"));
  }

  /** The batch's state, while the item runs. */
  async stateFor(item: Item): Promise<BatchState | "restoring" | undefined> {
    const [runs, [state, restoring]] = await Promise.all([
      this.#redis.sismember(keyOf(item.id, laneOf(item), "running"), item.key),
      this.#redis.hmget(keyOf(item.id), "state", "restoring"),
    ]);
    if (!runs) return undefined;
    return restoring ? "restoring" : (state as BatchState);
  }

  /** Applies the changes, and enters the state if it can follow from the present one. */
  control(
    id: string,
    state: Exclude<BatchState, "done"> | undefined,
    changes: Changes & OwnChanges = {},
    reason?: Failure,
  ): Promise<void> {
    const fields = JSON.stringify(changes, (name, value) =>
      name === "" || value === undefined ? value : String(value ?? ""),
    );
    return this.run("control", id, state ?? "", reason ? JSON.stringify(reason) : "", fields);
  }

  async admit(lane: Lane, count: number): Promise<Item[]> {
    return count > 0 ? (await this.run<string[]>("admit", lane, count)).map(itemOf) : [];
  }

  async hasWaiting(): Promise<boolean> {
    return (await this.#redis.exists(LANES.map((lane) => `${BATCHES}:turns:${lane}`))) > 0;
  }

  /** Running items that have news, or that nobody has looked at for `ageMs`. */
  async takeDue(ageMs: number, count: number): Promise<Item[]> {
    return (await runScript<string[]>(this.#redis, "take-due", [`${BATCHES}:due`], ageMs, count)).map(itemOf);
  }

  /** Webhooks to send, each as "ID/STATE/CURSOR". One that is taken is not due again for `leaseMs`. */
  takeNotices(leaseMs: number, count: number): Promise<string[]> {
    return runScript(this.#redis, "take-due", [`${BATCHES}:notices`], leaseMs, count);
  }

  withdraw({ id, key }: Item): Promise<void> {
    return this.run("withdraw", id, key);
  }

  settleInput(
    { id, key }: Item,
    ending: InputEnding,
    note: InputNote,
    forecasts: [chart: string, Forecast][],
  ): Promise<1 | null> {
    return this.run("settle-input", id, key, ending, JSON.stringify(note), JSON.stringify(forecasts));
  }

  finishChart(
    { id, key }: Item,
    { cells, trusted, doubt, isBoxed }: { cells: number; trusted: number; doubt: number; isBoxed: boolean },
  ): Promise<void> {
    return this.run("finish-chart", id, key, JSON.stringify({ cells, trusted }), doubt, Number(isBoxed));
  }

  failChart({ id, key }: Item, { code }: Failure): Promise<void> {
    return this.run("fail-chart", id, key, code);
  }

  reopenInput({ id, key }: Item, added: Pick<InputNote, "figures" | "pages">, release: string): Promise<void> {
    return this.run("reopen-input", id, key, JSON.stringify(added), release);
  }

  dropChart({ id, key }: Item): Promise<void> {
    return this.run("drop-chart", id, key);
  }

  /** The cursor if this index gave it out, and else 0. One of another batch would skip charts that were never seen. */
  async ownCursor(id: string, cursor: number): Promise<number> {
    const [current, past] = await Promise.all([
      this.#redis.zcount(keyOf(id, "chart", "done"), cursor, cursor),
      this.#redis.sismember(keyOf(id, "past-cursors"), cursor),
    ]);
    return current + past > 0 ? cursor : 0;
  }

  async hasFailed(item: Item): Promise<boolean> {
    return (await this.#redis.zscore(keyOf(item.id, laneOf(item), "failed"), item.key)) !== null;
  }

  async retry(id: string, codes: readonly string[] | undefined): Promise<void> {
    const wanted = codes ? JSON.stringify(Object.fromEntries(codes.map((code) => [code, true]))) : "";
    const failed = (await Promise.all(LANES.map((lane) => this.changed(id, lane, "failed", 0)))).flatMap(
      ({ keys }) => keys,
    );
    for (let start = 0; start < failed.length; start += SCAN_STEP) {
      await this.run("retry", id, wanted, ...failed.slice(start, start + SCAN_STEP));
    }
  }

  /** All that has ended so since a cursor. An item that changes meanwhile moves to the end, so none is missed. */
  async changed(id: string, lane: Lane, ending: string, after: number): Promise<{ keys: string[]; cursor: number }> {
    const keys = new Set<string>();
    for (let cursor = after; ; ) {
      const flat = await this.#redis.zrangebyscore(
        keyOf(id, lane, ending),
        `(${cursor}`,
        "+inf",
        "WITHSCORES",
        "LIMIT",
        0,
        SCAN_STEP,
      );
      for (let index = 0; index < flat.length; index += 2) keys.add(flat[index]!);
      cursor = Number(flat.at(-1) ?? cursor);
      if (flat.length < 2 * SCAN_STEP) return { keys: [...keys], cursor };
    }
  }

  /** A page of what has ended so since a cursor, in the order of the changes. */
  async ended(
    id: string,
    lane: Lane,
    ending: string,
    after: number,
    offset: number,
    limit: number,
  ): Promise<Page<string>> {
    const set = keyOf(id, lane, ending);
    const [size, before] = await Promise.all([this.#redis.zcard(set), this.#redis.zcount(set, "-inf", after)]);
    const first = before + offset;
    return { total: size - before, items: await this.#redis.zrange(set, first, String(first + limit - 1)) };
  }

  byDoubt(id: string, offset: number, limit: number): Promise<Page<string>> {
    return this.#highest(keyOf(id, "doubt"), offset, limit);
  }

  newest(offset: number, limit: number): Promise<Page<string>> {
    return this.#highest(`${BATCHES}:all`, offset, limit);
  }

  async #highest(set: string, offset: number, limit: number): Promise<Page<string>> {
    const [total, items] = await Promise.all([
      this.#redis.zcard(set),
      this.#redis.zrevrange(set, offset, offset + limit - 1),
    ]);
    return { total, items };
  }

  /** Says why the batch's calls are waiting, or that they no longer are. It lapses unless it is said again. */
  async noteOutage(id: string, failure: Failure | undefined): Promise<void> {
    const key = keyOf(id, "outage");
    await (failure ? this.#redis.set(key, JSON.stringify(failure), "PX", OUTAGE_NOTED_MS) : this.#redis.del(key));
  }

  noteDelivery(id: string, delivery: Batch["webhook"]): Promise<void> {
    return this.run("control", id, "", "", JSON.stringify({ webhook: JSON.stringify(delivery) }));
  }

  /** Has the files of a batch that was never made removed. */
  async discard(id: string): Promise<void> {
    await this.#redis.sadd(`${BATCHES}:deleted`, id);
  }

  deleted(): Promise<string[]> {
    return this.#redis.smembers(`${BATCHES}:deleted`);
  }
}
