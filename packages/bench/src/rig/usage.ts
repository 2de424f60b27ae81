import { execFile } from "node:child_process";
import { promisify } from "node:util";
import pidusage from "pidusage";

export async function childrenOf(pid: number): Promise<number[]> {
  // pgrep fails when there is none.
  const { stdout } = await promisify(execFile)("pgrep", ["-P", String(pid)]).catch(() => ({ stdout: "" }));
  return stdout.split("\n").filter(Boolean).map(Number);
}

export async function usageOf(pid: number): Promise<{ cpuMs: number; megabytes: number }> {
  const { ctime, memory } = await pidusage(pid);
  // Its history would keep the program alive.
  pidusage.clear();
  return { cpuMs: ctime, megabytes: memory / 2 ** 20 };
}

/** The CPU time that another process spends while the work is done. */
export async function cpuMsOf(pid: number, work: () => Promise<unknown>): Promise<number> {
  const before = await usageOf(pid);
  await work();
  return (await usageOf(pid)).cpuMs - before.cpuMs;
}
