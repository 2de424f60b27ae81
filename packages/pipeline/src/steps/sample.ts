import { type Draw, isVote } from "@unchart/consensus";
import { getJson, putJson, type Storage } from "@unchart/storage";
import type { Sample } from "@unchart/table";
import {
  type Ask,
  askLocally,
  type Endpoint,
  isLocal,
  modelAt,
  PROMPT_VERSION,
  type Question,
  type Reply,
} from "@unchart/vlm";
import { LRUCache } from "lru-cache";
import { notInStorage, raise } from "../failure.ts";
import { idUnder, keys } from "../identity.ts";
import { priced } from "../money/budget.ts";
import type { Resources } from "../settings.ts";
import type { StoredImage, Task } from "../task.ts";
import { askingFor } from "./questions.ts";

// Small images hold more memory than their size, so their number is limited too.
const IMAGE_CACHE = { maxSize: 32 * 2 ** 20, max: 512 };

/** A raw reply as it is kept, so that a rerun is free and a result can be audited. */
export interface KeptReply extends Omit<Reply, "temperature"> {
  version: 1;
  model: string;
  promptVersion: number;
  /** Null when the server takes none. */
  temperature: number | null;
  /** The hash of the image that the model saw, or of the first of them. */
  image: string;
  received: string;
}

export interface Drawn {
  sample: Sample;
  /** False when the reply had been kept from before. */
  paid: boolean;
}

/** `signal` cuts a call short. `waiting` ends only the waits before and between calls. */
export type Sampler = (task: Task, draw: Draw, signal: AbortSignal, waiting?: AbortSignal) => Promise<Drawn>;

/** Decides when, and how often, a call that has no kept reply is made. */
export type Caller = (call: () => Promise<Reply>, signal: AbortSignal, task: Task, draw: Draw) => Promise<Reply>;

export function createSampler(storage: Storage, resources: Resources, caller: Caller): Sampler {
  const timeoutMs = resources.timeout * 1000;
  const serverAt = (endpoint: Omit<Endpoint, "timeoutMs">): { baseUrl: string; ask: Ask } => ({
    baseUrl: endpoint.baseUrl,
    ask: modelAt({ ...endpoint, timeoutMs }),
  });
  const usual = serverAt({ baseUrl: resources.baseUrl, apiKey: resources.apiKey });
  const stronger = resources.escalateBaseUrl
    ? serverAt({ baseUrl: resources.escalateBaseUrl, apiKey: resources.escalateApiKey, ignoresEnvironment: true })
    : usual;
  const images = new LRUCache<string, Buffer>({
    ...IMAGE_CACHE,
    sizeCalculation: ({ length }) => length,
    ignoreFetchAbort: true,
    fetchMethod: (hash) => storage.get(keys.file(hash)),
  });

  const local = {
    baseUrl: "local",
    ask: ((question, signal) => askLocally(question, signal, timeoutMs)) satisfies Ask,
  };
  const imageOf = async ({ hash, mediaType }: StoredImage): Promise<Question["images"][number]> => {
    const bytes = await images.fetch(hash);
    if (!bytes) throw notInStorage(`image ${hash}`);
    return { bytes, mediaType };
  };

  return async (task, draw, signal, waiting = signal) => {
    const { figure, settings } = task;
    const { number, model, turn } = draw;
    const { baseUrl, ask } = isLocal(model) ? local : model === settings.escalate ? stronger : usual;
    const { temperature, maxTokens } = settings;
    const { read, formerPrompt, ...asking } = await askingFor(task, model, storage);
    const keyOf = (prompt: string): string =>
      keys.reply(
        idUnder(figure.hash, { ...asking, prompt }, baseUrl, model, PROMPT_VERSION, temperature, maxTokens, turn),
      );
    const key = keyOf(asking.prompt);
    const sampleOf = (reply: KeptReply, keptAt = key): Sample => {
      const parsed = reply.ending === "whole" ? { ...read(reply), held: reply.held } : { outcome: reply.ending };
      return { number, model, ...parsed, usage: priced(reply.usage, model, settings), reply: keptAt };
    };
    for (const keptAt of formerPrompt ? [key, keyOf(formerPrompt)] : [key]) {
      const kept = await getJson<KeptReply>(storage, keptAt);
      const known = kept && sampleOf(kept, keptAt);
      // A reply that said nothing is kept to be looked at, but the model may have recovered since.
      if (known && isVote(known.outcome)) return { sample: known, paid: false };
    }

    const pictures = await Promise.all(asking.images.map(imageOf));
    // A budget in dollars needs a price, so without one nothing rests on the cap.
    const question = { ...asking, images: pictures, model, temperature, maxTokens, needsCap: model in settings.price };
    const call = async (): Promise<Reply> => {
      const answer = await ask(question, signal);
      return { ...answer, usage: priced(answer.usage, model, settings) };
    };
    const fresh = await caller(call, waiting, task, draw);
    const reply: KeptReply = {
      version: 1,
      model,
      promptVersion: PROMPT_VERSION,
      temperature,
      image: asking.images[0]!.hash,
      received: new Date().toISOString(),
      ...fresh,
    };
    // Trying the sample again would pay again, and so would every other chart.
    await putJson(storage, key, reply).catch(({ message }: Error) =>
      raise({ code: "cannot-store", message: `a reply could not be stored: ${message}` }),
    );
    return { sample: sampleOf(reply), paid: true };
  };
}
