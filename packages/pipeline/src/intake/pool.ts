import pLimit, { type LimitFunction } from "p-limit";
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

  lend<T>(use: (child: Child) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#limit(async () => {
      signal?.throwIfAborted();
      let child = this.#idle.pop();
      while (child && !child.alive) child = this.#idle.pop();
      child ??= new Child(this.#caps);
      this.#busy.add(child);
      try {
        return await use(child);
      } finally {
        this.#busy.delete(child);
        this.#idle.push(child);
      }
    });
  }

  close(): void {
    for (const child of [...this.#idle.splice(0), ...this.#busy]) child.kill();
  }
}
