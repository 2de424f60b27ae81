// Runs only on request. See "Trying a real model" in docs/models.md.
import { join } from "node:path";
import { expect, test } from "vitest";
import { extract, extractFields } from "../dist/index.js";
import { ROOT } from "./support/processes.ts";

const { REAL_MODEL: model, REAL_BASE_URL: baseUrl } = process.env;
const isLocal = model?.startsWith("local:");
const OPTIONS = { model, baseUrl, concurrency: 1, lookahead: 0, maxTokens: 200, timeout: 3000 };
const SLOW = { timeout: 3_600_000 };
const CHART = join(ROOT, "examples", "rainfall.png");

test.runIf(model)("a real model's replies to a chart are counted and kept", SLOW, async () => {
  const { samples, usage, replies, cells } = await extract(CHART, { ...OPTIONS, measure: false, maxSamples: 3 });
  console.log(
    replies.map(({ outcome }) => outcome),
    cells.map(({ row, column, value }) => `${row} ${column} ${value}`),
  );
  expect(samples).toBeGreaterThanOrEqual(2);
  expect(Math.min(usage.inputTokens, usage.outputTokens)).toBeGreaterThan(0);
});

test.runIf(model)("held while decoding, it gives valid fields", SLOW, async () => {
  const lines = ["Rainfall by season", "Coast", "Highlands"];
  const options = { ...OPTIONS, lines, guide: "decode", measure: false, temperature: 0, maxSamples: 1 };
  const { replies, notes, fields } = await extractFields(CHART, ["title"], options);
  expect([replies[0].outcome, notes]).toEqual(["fields", []]);
  expect(fields.title.value).toMatch(/^Rainfall by season/);
});

test.runIf(model && !isLocal)("hanging up frees llama-server's slot", SLOW, async ({ skip }) => {
  const slots = new URL("/slots", baseUrl);
  skip(!(await fetch(slots)).ok, "only llama-server shows its slots");
  const busySlot = async () => (await (await fetch(slots)).json()).find(({ is_processing }) => is_processing);
  const written = async () => [(await busySlot())?.next_token].flat()[0]?.n_decoded ?? 0;
  const patiently = { timeout: SLOW.timeout, interval: 20 };
  const call = new AbortController();
  const reading = extract(CHART, { ...OPTIONS, measure: false, maxSamples: 1, signal: call.signal });
  await expect.poll(async () => [1, 2, 3, 4, 5].includes(await written()), patiently).toBe(true);
  call.abort();
  await expect(reading).rejects.toThrow();
  let most = 0;
  for (let now = await written(); now > 0; now = await written()) most = now;
  console.log(`the server stopped by token ${most}`);
  expect(most).toBeLessThan(20);
});
