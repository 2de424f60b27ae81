import { createHash } from "node:crypto";

/** A stream of random numbers that depends on its seeds alone. */
export class Random {
  private state: number;

  constructor(...seeds: readonly (string | number)[]) {
    this.state = createHash("sha256").update(JSON.stringify(seeds)).digest().readUInt32LE() || 1;
  }

  /** From `low` up to `high`, by Marsaglia's xorshift. */
  between(low: number, high: number): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return low + ((this.state >>> 0) / 2 ** 32) * (high - low);
  }

  /** Both ends included. */
  integer(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  chance(share: number): boolean {
    return this.between(0, 1) < share;
  }

  /** Bell-shaped about 0, with a standard deviation of 1. */
  normal(): number {
    return this.between(-1, 1) + this.between(-1, 1) + this.between(-1, 1);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)]!;
  }

  /** Up to `count` different items, in random order. */
  some<T>(items: readonly T[], count: number): T[] {
    const left = [...items];
    return Array.from(
      { length: Math.min(count, left.length) },
      () => left.splice(this.integer(0, left.length - 1), 1)[0]!,
    );
  }
}
