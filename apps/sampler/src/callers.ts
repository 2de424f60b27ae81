import { type Caller, failureOf } from "@unchart/pipeline";
import type { Services } from "@unchart/queue";
import pLimit from "p-limit";

/** Times each call, apart from the waits around it. */
export function timing({ metrics }: Services, caller: Caller): Caller {
  return (call, signal, task, draw) => {
    const timed: typeof call = async () => {
      const stop = metrics.callSeconds.startTimer({ model: draw.model });
      let outcome = "answered";
      try {
        return await call();
      } catch (error) {
        const { code } = failureOf(error);
        outcome = code === "internal" && signal.aborted ? "cancelled" : code;
        throw error;
      } finally {
        stop({ outcome });
      }
    };
    return caller(timed, signal, task, draw);
  };
}

export function limiting(callsAtOnce: number, caller: Caller): Caller {
  const limit = pLimit(callsAtOnce);
  return (call, signal, task, draw) =>
    limit(() => {
      signal.throwIfAborted();
      return caller(call, signal, task, draw);
    });
}
