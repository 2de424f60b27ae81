import { type Caller, failureOf, outlastingOutages, raise, type Task } from "@unchart/pipeline";
import type { Services } from "@unchart/queue";

const NO_ANSWER = ["model-broke", "model-timeout", "model-unreachable"];
/** So many different pictures do not all trip a server that works. */
const CHARTS_IN_AN_OUTAGE = 8;

/**
 * Holds calls back while their model is down, and has their batches say so. An outage that lasts ends as
 * `model-unreachable`, which pauses a batch and fails none of its charts.
 */
export function throughOutages(
  services: Services,
  batchOf: (task: Task) => string | undefined,
  caller: Caller,
): Caller {
  const { batches, configuration, log } = services;
  /** By model: the charts whose calls have failed since its last answer. */
  const unanswered = new Map<string, Set<string>>();
  const heldBatches = new Set<string>();
  // The note is only for people, and a reply must not wait for it.
  const ignore = (): void => {};

  async function counted<T>(call: () => Promise<T>, { id }: Task, model: string): Promise<T> {
    try {
      const reply = await call();
      unanswered.delete(model);
      return reply;
    } catch (error) {
      if (NO_ANSWER.includes(failureOf(error).code))
        unanswered.set(model, (unanswered.get(model) ?? new Set<string>()).add(id));
      throw error;
    }
  }

  const noting: Caller = async (call, signal, task, draw) => {
    const batch = batchOf(task);
    try {
      const reply = await caller(() => counted(call, task, draw.model), signal, task, draw);
      if (batch && heldBatches.delete(batch)) batches.noteOutage(batch, undefined).catch(ignore);
      return reply;
    } catch (error) {
      const failure = failureOf(error);
      if (batch && NO_ANSWER.includes(failure.code)) {
        heldBatches.add(batch);
        batches.noteOutage(batch, failure).catch(ignore);
      }
      throw error;
    }
  };
  const patient = outlastingOutages(noting, configuration.resources.timeout * 1000, (message) => log.warn(message));

  return (call, signal, task, draw) =>
    patient(call, signal, task, draw).catch((error: unknown) => {
      const { code, message } = failureOf(error);
      const charts = unanswered.get(draw.model)?.size ?? 0;
      if (!batchOf(task) || !NO_ANSWER.includes(code) || charts < CHARTS_IN_AN_OUTAGE) throw error;
      return raise({ code: "model-unreachable", message: `no answer for ${charts} charts in a row: ${message}` });
    });
}
