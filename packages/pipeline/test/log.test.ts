import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { folderStorage } from "@unchart/storage";
import { expect, onTestFinished, test, vi } from "vitest";

const LOG = "corrections/abcd.1.";

function newStorage() {
  const folder = mkdtempSync(join(tmpdir(), "unchart-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "corrections"));
  writeFileSync(join(folder, "corrections", ".DS_Store"), "");
  return folderStorage(folder);
}

/** With no memory in common with any other, as in a process of its own. */
function newWriter() {
  vi.resetModules();
  return import("../src/review/log.ts");
}

test("writers that race lose nothing, and only one has each turn", async () => {
  const storage = newStorage();
  const slow = { ...storage, put: (...given) => sleep(3).then(() => storage.put(...given)) };
  const writers = [await newWriter(), await newWriter(), await newWriter()];
  const ids = Array.from({ length: 18 }, (_, id) => id);
  await Promise.all(ids.map((id) => writers[id % 3].appendToLog(slow, LOG, () => ({ version: 1, id }))));
  const log = await (await newWriter()).readLog(storage, LOG);
  expect(log.map(({ id }) => id).sort((a, b) => a - b)).toEqual(ids);

  const claim = (id) => (entries) => (entries.length > ids.length ? undefined : { version: 1, id });
  await Promise.all(writers.map(({ appendToLog }, id) => appendToLog(slow, LOG, claim(id))));
  expect((await writers[0].readLog(storage, LOG)).length).toBeLessThanOrEqual(ids.length + 1);
});

test("a writer that dies while it contends takes nobody's entry with it", async () => {
  const storage = newStorage();
  const [first, second] = [await newWriter(), await newWriter()];
  const dying = {
    ...storage,
    async put(...given) {
      await first.appendToLog(storage, LOG, () => ({ version: 1, id: "won" }));
      await storage.put(...given);
      throw new Error("killed");
    },
  };
  await expect(second.appendToLog(dying, LOG, () => ({ version: 1, id: "unanswered" }))).rejects.toThrow("killed");
  await second.appendToLog(storage, LOG, () => ({ version: 1, id: "later" }));
  const ids = (await first.readLog(storage, LOG)).map(({ id }) => id);
  expect([ids.slice(0, 2).sort(), ids[2]]).toEqual([["unanswered", "won"], "later"]);
  expect(await first.keysUnder(storage, "corrections/")).toHaveLength(3);
});

test("a damaged entry is an error that names it, never a log without it", async () => {
  const storage = newStorage();
  await storage.put(`${LOG}00000001.ab.json`, '{"version":1,"id":');
  await expect((await newWriter()).readLog(storage, LOG)).rejects.toThrow(`${LOG}00000001.ab.json cannot be read`);
});
