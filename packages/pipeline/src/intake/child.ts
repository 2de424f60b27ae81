import type { ChildProcess } from "node:child_process";
import pidusage from "pidusage";
import { type Failure, raise } from "../failure.ts";
import type { Resources } from "../settings.ts";
import { forkIntake } from "./fork.ts";
import type { Operations, Response } from "./protocol.ts";

// On Windows each check starts PowerShell.
const MEMORY_CHECK_MS = process.platform === "win32" ? 5000 : 250;

export type Caps = Pick<Resources, "pageTimeout" | "pageMemory">;

/** One intake process, which is killed when a request outruns the caps. */
export class Child {
  readonly #process: ChildProcess;
  readonly #caps: Caps;
  #settle: ((response: Response) => void) | undefined;
  /** Why it was ended, once it has been. */
  #ending: Failure | undefined;

  constructor(caps: Caps) {
    this.#caps = caps;
    this.#process = forkIntake();
    this.#process.on("message", (response: Response) => this.#settle?.(response));
    this.#process.on("error", ({ message }) => this.kill({ code: "internal", message }));
    this.#process.on("exit", (status, signal) =>
      this.kill({ code: "crashed", message: `the decoding process died (${signal ?? `status ${status}`})` }),
    );
  }

  get alive(): boolean {
    return this.#ending === undefined;
  }

  kill(failure: Failure = { code: "internal", message: "reading was stopped" }): void {
    this.#ending ??= failure;
    this.#process.kill("SIGKILL");
    this.#settle?.({ failure: this.#ending });
  }

  async call<Name extends keyof Operations>(
    operation: Name,
    argument: Parameters<Operations[Name]>[0],
  ): Promise<Awaited<ReturnType<Operations[Name]>>> {
    if (this.#ending) raise(this.#ending);
    const { pageTimeout } = this.#caps;
    const tooSlow: Failure = { code: "timed-out", message: `reading took over ${pageTimeout} s` };
    const deadline = setTimeout(() => this.kill(tooSlow), pageTimeout * 1000);
    const watch = setInterval(() => this.#checkMemory(), MEMORY_CHECK_MS);
    const response = await new Promise<Response>((resolve) => {
      this.#settle = resolve;
      // A request cannot be sent to a process that has just died, whose exit then gives the cause.
      this.#process.send({ operation, argument }, () => {});
    });
    this.#settle = undefined;
    clearTimeout(deadline);
    clearInterval(watch);
    return "failure" in response ? raise(response.failure) : (response.value as Awaited<ReturnType<Operations[Name]>>);
  }

  #checkMemory(): void {
    const { pageMemory } = this.#caps;
    pidusage(this.#process.pid!, (error, usage) => {
      if (error || usage.memory <= pageMemory * 2 ** 20) return;
      this.kill({ code: "too-large", message: `reading needed over ${pageMemory} MB of memory` });
    });
  }
}
