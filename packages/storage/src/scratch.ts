import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, readlinkSync, rmSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";

const PID_NAMESPACE = "/proc/self/ns/pid";

let prefix: string | undefined;

/** Containers may share a temporary folder, and a process id means something only within one of them. */
function prefixOfThisMachine(): string {
  const namespace = existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : "";
  return `unchart-${createHash("sha256").update(hostname()).update(namespace).digest("hex").slice(0, 8)}-`;
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

function removeAbandoned(prefix: string): void {
  for (const name of readdirSync(tmpdir())) {
    if (!name.startsWith(prefix) || !hasEnded(Number.parseInt(name.slice(prefix.length), 10))) continue;
    try {
      rmSync(join(tmpdir(), name), { recursive: true, force: true });
    } catch {
      // It is another user's, whose next run will remove it.
    }
  }
}

/** Makes an empty folder for the caller to remove. A process's first call removes those that killed ones left. */
export function makeScratch(): string {
  if (prefix === undefined) {
    prefix = prefixOfThisMachine();
    removeAbandoned(prefix);
  }
  return mkdtempSync(join(tmpdir(), `${prefix}${process.pid}-`));
}
