import { expect, test, vi } from "vitest";
import { Pool } from "../src/intake/pool.ts";

// In place of the intake process, one that answers every request with its own id.
vi.mock("node:child_process", async (original) => {
  const real: typeof import("node:child_process") = await original();
  const execArgv = ["--eval", 'process.on("message", () => process.send({ value: process.pid }))'];
  return { ...real, fork: (entry, options) => real.fork(entry, { ...options, execArgv }) };
});

test.each([true, false])("a process that dies between two requests is replaced (seen in time: %s)", async (isSeen) => {
  const pool = new Pool(1, { pageTimeout: 100, pageMemory: 3072 });
  const pids = [];
  const last = await pool
    .lend(async (child) => {
      if (pids.push(await child.call("open", undefined)) === 1) {
        process.kill(pids[0], "SIGKILL");
        if (isSeen) await expect.poll(() => child.alive, { timeout: 60_000 }).toBe(false);
      }
      return child.call("open", undefined);
    })
    .finally(() => pool.close());
  expect(pids).toEqual([expect.any(Number), last]);
  expect(last).not.toBe(pids[0]);
});
