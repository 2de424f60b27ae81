import pLimit, { type LimitFunction } from "p-limit";
import { failureOf } from "../failure.ts";
import { type Caps, Child } from "./child.ts";

/** Lends out intake processes, starting them as they are needed. */
export class Pool {
  readonly size: number;
  readonly #caps: Caps;
  readonly #limit: LimitFunction;
  readonly #idle: Child[] = [];
  readonly #busy = new Set<Child>();

  constructor(size: number, caps: Caps) {
    this.size = size;
    this.#caps = caps;
    this.#limit = pLimit(size);
  }

  /** A process may die of its past or of the machine's state, so a file is blamed only if a new one dies too. */
  lend<T>(use: (child: Child) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#limit(async () => {
      signal?.throwIfAborted();
      const child = this.#take();
      try {
        return await this.#using(child, use);
      } catch (error) {
        if (child.alive || !["crashed", "too-large"].includes(failureOf(error).code)) throw error;
        return this.#using(new Child(this.#caps), use);
      }
    });
  }

  #take(): Child {
    let child = this.#idle.pop();
    while (child && !child.alive) child = this.#idle.pop();
    return child ?? new Child(this.#caps);
  }

  async #using<T>(child: Child, use: (child: Child) => Promise<T>): Promise<T> {
    this.#busy.add(child);
    try {
      return await use(child);
    } finally {
      this.#busy.delete(child);
      this.#idle.push(child);
    }
  }

  close(): void {
    for (const child of [...this.#idle.splice(0), ...this.#busy]) child.kill();
  }
}
