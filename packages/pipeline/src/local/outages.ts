import { setTimeout as sleep } from "node:timers/promises";
import { ModelError } from "@unchart/vlm";
import { UnchartError } from "../failure.ts";
import type { Caller } from "../steps/sample.ts";

const REST_MS = 5000;
// A 500 or a 502 may be an outage, or one picture that trips the server, which must not hold a run up for long.
const UNEXPLAINED_PATIENCE_MS = 120_000;
/** The statuses for "unavailable" and "overloaded". */
const UNAVAILABLE = [503, 529];

/** A model's server since it last answered a call. */
interface Silence {
  /** When a call first ran out of attempts, if one has. */
  since?: number;
  /** False until the first answer, before which a server that cannot be reached is likelier a wrong URL. */
  wasUp: boolean;
}

/**
 * Lets calls wait while their model's server is down, which costs nothing, so that no chart fails for it. Past
 * `patienceMs` without any answer the run ends, to be taken up again later.
 */
export function outlastingOutages(caller: Caller, patienceMs: number, onPause?: (message: string) => void): Caller {
  const silences = new Map<string, Silence>();
  const silenceOf = (model: string): Silence =>
    silences.get(model) ?? silences.set(model, { wasUp: false }).get(model)!;

  /** Throws unless the call is worth making again. */
  function judge(error: unknown, silence: Silence, othersWereAnswered: boolean, round: number): void {
    if (!(error instanceof ModelError) || error.mayBeBilled) throw error;
    const isDown = UNAVAILABLE.includes(error.status ?? 0) || (error.code === "model-unreachable" && silence.wasUp);
    if (!isDown && error.code !== "model-broke") throw error;
    if (!isDown && othersWereAnswered) {
      // Those may have been the last answers before an outage. If it happens again, the fault is this call's own.
      if (round === 0) return;
      throw error;
    }
    const longest = isDown ? patienceMs : Math.min(patienceMs, UNEXPLAINED_PATIENCE_MS);
    if (silence.since === undefined) onPause?.(`paused for up to ${longest / 1000} s: ${error.message}`);
    silence.since ??= Date.now();
    if (Date.now() - silence.since < longest) return;
    throw isDown ? new UnchartError("model-unreachable", `down for over ${longest / 1000} s: ${error.message}`) : error;
  }

  return async (call, signal, task, draw) => {
    for (let round = 0; ; round++) {
      const before = silenceOf(draw.model);
      try {
        const reply = await caller(call, signal, task, draw);
        silences.set(draw.model, { wasUp: true });
        return reply;
      } catch (error) {
        const silence = silenceOf(draw.model);
        judge(error, silence, silence !== before, round);
        await sleep(Math.min(REST_MS, patienceMs), undefined, { signal });
      }
    }
  };
}
