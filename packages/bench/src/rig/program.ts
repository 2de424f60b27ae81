import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Launch {
  command: string;
  args: string[];
  /** Matches the line that it prints once it can work. */
  ready: RegExp;
  /** For each start, counted from 1. Nothing else but PATH is passed on. */
  env?: (start: number) => Record<string, string>;
  onLine?: (line: string) => void;
}

/** A real process that can be ended and started again. */
export class Program {
  starts = 0;
  readonly #launch: Launch;
  #child: ChildProcess | undefined;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  get pid(): number {
    return this.#child!.pid!;
  }

  get isRunning(): boolean {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  start(): Promise<void> {
    const { command, args, ready, env, onLine } = this.#launch;
    this.starts++;
    const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env?.(this.starts) } });
    this.#child = child;
    return new Promise((resolve, reject) => {
      let last = "";
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on("line", (line) => {
          last = line;
          onLine?.(line);
          if (ready.test(line)) resolve();
        });
      }
      child.on("error", reject).on("close", () => reject(new Error(`${args.join(" ")} ended early: ${last}`)));
    });
  }

  /** Gives the exit status, or null if the signal ended it. */
  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    const child = this.#child;
    if (child && this.isRunning && child.kill(signal)) await once(child, "exit");
    return child?.exitCode ?? null;
  }
}
