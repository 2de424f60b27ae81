import { getJson, putJson, type Storage } from "@unchart/storage";
import type { Result, Sample } from "@unchart/table";
import { type Failure, failureOf, raise } from "../failure.ts";
import { idUnder, keys } from "../identity.ts";
import { advance, measurementFor } from "../steps/aggregate.ts";
import type { Sampler } from "../steps/sample.ts";
import type { Task } from "../task.ts";

export interface Driver {
  storage: Storage;
  sample: Sampler;
  signal: AbortSignal;
  onInterim?: ((result: Result) => void) | undefined;
}

/** What is known without the model's help. It is not kept, and has its own id, since a rerun may read otherwise. */
function provisional({ figure }: Task, result: Result, { code, message }: Failure): Result {
  const notes = [...result.notes, `The model gave no usable answer: ${message}.`];
  return { ...result, id: idUnder(figure.hash, result.id, code), notes };
}

/** Takes one task to its result in this process, and hangs up on the calls that it no longer needs. */
export async function readTask(task: Task, { storage, sample, signal, onInterim }: Driver): Promise<Result> {
  const known = await getJson<Result>(storage, keys.result(task.id));
  if (known) return known;
  const evidence = { measurement: await measurementFor(task, storage), samples: [] as Sample[] };
  const failures = new Map<number, Failure>();
  const underWay = new Map<number, Promise<unknown>>();
  const calls = new AbortController();
  const hangUp = (): void => calls.abort();
  signal.addEventListener("abort", hangUp);
  try {
    for (;;) {
      signal.throwIfAborted();
      const { result, draws, failure } = advance(task, evidence, failures);
      if (failure && result.stop) return provisional(task, result, failure);
      if (failure) raise(failure);
      if (result.stop) {
        hangUp();
        await putJson(storage, keys.result(task.id), result);
        return result;
      }
      onInterim?.(result);
      for (const draw of draws.filter(({ number }) => !underWay.has(number))) {
        const call = sample(task, draw, calls.signal).then(
          (drawn) => evidence.samples.push(drawn.sample),
          (error: unknown) => failures.set(draw.number, failureOf(error)),
        );
        underWay.set(
          draw.number,
          call.finally(() => underWay.delete(draw.number)),
        );
      }
      await Promise.race(underWay.values());
    }
  } finally {
    hangUp();
    signal.removeEventListener("abort", hangUp);
    // A reply that came in at the last moment is paid for, so it is kept before anything closes.
    await Promise.all(underWay.values());
  }
}
