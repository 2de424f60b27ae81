import type { ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Random } from "@unchart/sets/random";
import { type Answer, sendReply, startStream } from "../rig/stand-in.ts";
import { tokenIn, tokenReply } from "../rig/tokens.ts";

const NONSENSE = ["I cannot see any picture.", "\u0000\ufffd<<<>>>{[", "| a | b |\n|---|---|", ""];

export const MISCHIEF = ["hangs", "returns 429", "returns 500", "cuts streams", "talks nonsense"] as const;

/** A call that was answered in full, and so was paid for. */
export interface PaidCall {
  /** Given as the reply's input tokens, by which its stored copy is known. */
  serial: number;
  token: number;
  key: string;
  /** The latest fault. */
  after: string;
}

function refuse(response: ServerResponse, status: number, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end('{"error":{"message":"later"}}');
}

/** A stand-in that reads tokens rightly, unless it is set to some mischief. */
export class FaultyModel {
  mischief: (typeof MISCHIEF)[number] | undefined;
  latestFault = "no fault";
  readonly paid: PaidCall[] = [];
  /** The tokens that it has been asked about. */
  readonly asked = new Set<number>();
  readonly #random: Random;

  constructor(random: Random) {
    this.#random = random;
  }

  readonly answer: Answer = async (request, response) => {
    const token = tokenIn(await text(request));
    this.asked.add(token);
    const [mischief, takesMs] = [this.mischief, this.#random.between(150, 450)];
    if (mischief === "returns 429") return refuse(response, 429, { "retry-after": "1" });
    if (mischief === "returns 500") return refuse(response, 500);
    if (mischief === "hangs" || mischief === "cuts streams") startStream(response, tokenReply(token).slice(0, -1));
    if (mischief === "hangs") return;
    await sleep(takesMs);
    if (mischief === "cuts streams" || response.destroyed) return void response.destroy();
    const serial = this.paid.length + 1;
    this.paid.push({
      serial,
      token,
      key: request.headers.authorization!.replace("Bearer ", ""),
      after: this.latestFault,
    });
    const nonsense = mischief === "talks nonsense" ? NONSENSE[serial % (NONSENSE.length * 2)] : undefined;
    sendReply(response, nonsense ?? tokenReply(token), { inputTokens: serial });
  };
}
