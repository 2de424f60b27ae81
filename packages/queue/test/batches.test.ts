import { configure, createCaller, keys, taskOf, VERSION } from "@unchart/pipeline";
import { folderStorage, putJson } from "@unchart/storage";
import { ModelError } from "@unchart/vlm";
import { expect, onTestFinished, test, vi } from "vitest";
import { sound } from "../../../test/support/batches.ts";
import { folderWith, startRedis } from "../../../test/support/processes.ts";
import {
  advanceItem,
  batchKeys,
  chartsSince,
  emptyOutcome,
  markChanged,
  openServices,
  reportBatch,
  settleInput,
  sharedPacer,
} from "../src/index.ts";

const configuration = configure({});
const plan = { settings: configuration.settings, recipe: "test" };

async function start() {
  const services = await openServices(configuration, folderStorage(folderWith()), (await startRedis()).url, "silent");
  onTestFinished(services.close);
  const create = (id, submitted, priority = 10) =>
    services.batches.create(
      { id, submitted, plan, release: VERSION, created: new Date().toISOString() },
      { state: "running", priority: String(priority) },
    );
  return { services, create };
}

test("batches take turns by priority, however large the first one is", async () => {
  const { services, create } = await start();
  await create("huge", 1_000_000);
  await services.batches.admit("input", 500);
  await create("small", 3);
  await create("urgent", 1000, 30);
  const turns = (await services.batches.admit("input", 83)).map(({ id }) => id);
  const count = (id, among = turns) => among.filter((each) => each === id).length;
  expect(count("small", turns.slice(0, 16))).toBe(3);
  expect(Math.abs(count("urgent") - 60)).toBeLessThanOrEqual(1);
});

test("every step may run twice, and a changed chart comes after the cursor with new counts", async () => {
  const { services, create } = await start();
  const { storage, batches } = services;
  await create("b", 1);
  const [input] = await batches.admit("input", 9);
  const figures = ["one", "two"].map((hash, index) => ({
    release: VERSION,
    figure: { hash },
    place: { hash: "ab", page: 1, figure: index + 1 },
  }));
  const outcome = { ...emptyOutcome({ id: "mine", file: "a.pdf", metadata: {} }, "charts"), pages: 1, figures };
  const store = (index, uncertainty, cells) =>
    putJson(storage, keys.result(taskOf(figures[index].figure, plan).id), {
      uncertainty,
      series: [],
      cells,
      stop: cells[0] ? "measured" : "unread",
    });
  await Promise.all([
    putJson(storage, batchKeys.outcome(input), outcome),
    store(0, 1, []),
    store(1, 0.1, [{ trusted: false }]),
  ]);
  await Promise.all([input, input].map((item) => settleInput(services, item, outcome)));
  const charts = await batches.admit("chart", 9);
  await Promise.all([...charts, ...charts, input].map((item) => advanceItem(services, item)));
  expect(sound(await reportBatch(services, "b"))).toMatchObject({
    status: "done",
    pages: 1,
    charts: { done: 1, unread: 1 },
    cells: { total: 1 },
  });
  expect((await batches.byDoubt("b", 0, 9)).items).toEqual(["0-0", "0-1"]);

  const { cursor } = await chartsSince(services, "b", 0);
  await store(0, 0, [{ trusted: true }, { trusted: true }]);
  await markChanged(services, charts[0]);
  expect((await batches.changed("b", "chart", "done", cursor)).keys).toEqual(["0-0"]);
  expect((await batches.byDoubt("b", 0, 9)).items).toEqual(["0-1", "0-0"]);
  expect(sound(await reportBatch(services, "b"))).toMatchObject({
    charts: { done: 2, unread: 0 },
    cells: { total: 3, trusted: 2 },
  });
});

test("a rate limit and a 429 hold back every worker's calls to that model", async () => {
  const { services } = await start();
  const stop = new AbortController();
  const worker = (requestsPerMinute) =>
    createCaller({ requestsPerMinute }, sharedPacer(services.redis), () => undefined);
  const ask = (caller, model, call) => caller(call, stop.signal, {}, { model }).catch(() => "stopped");
  const [paced, held] = [vi.fn(async () => "reply"), vi.fn(async () => "reply")];

  const waiting = [1, 1, 1].map((limit) => ask(worker(limit), "slow", paced));
  waiting.push(ask(worker(), "busy", () => Promise.reject(new ModelError("rate-limited", "later", 600_000))));
  await expect.poll(() => sharedPacer(services.redis).hold("busy", 0)).toBeGreaterThan(0);
  waiting.push(ask(worker(), "busy", held));
  expect(await ask(worker(), "other", async () => "reply")).toBe("reply");
  await expect.poll(() => paced.mock.calls.length).toBe(1);
  stop.abort();
  await Promise.all(waiting);
  expect([paced.mock.calls.length, held.mock.calls.length]).toEqual([1, 0]);
});
