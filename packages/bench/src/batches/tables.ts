import { text } from "node:stream/consumers";
import { type Answer, sendReply } from "../rig/stand-in.ts";

const [ROWS, SERIES] = [100, 5];

export const CELLS_PER_CHART = ROWS * SERIES;

/** A stand-in that gives another large table at each call. */
export class LargeTables {
  /** Of every value given so far. */
  sum = 0;
  #calls = 0;

  /** Quarters, so that sums are exact. */
  #next(): string {
    const call = this.#calls++;
    const lines = [["Year", ...Array.from({ length: SERIES }, (_, series) => `Region ${"ABCDE"[series]}`)].join("\t")];
    for (let row = 0; row < ROWS; row++) {
      const values = Array.from(
        { length: SERIES },
        (_, series) => (((call * 7919 + row * 104_729 + series * 1299) % 8000) - 2000) / 4,
      );
      for (const value of values) this.sum += value;
      lines.push([1900 + row, ...values].join("\t"));
    }
    return lines.join("\n");
  }

  readonly answer: Answer = async (request, response) => {
    await text(request);
    sendReply(response, this.#next());
  };
}
