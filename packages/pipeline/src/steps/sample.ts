import type { Draw } from "@unchart/consensus";
import { getJson, putJson, type Storage } from "@unchart/storage";
import { parseReply, type Sample, type Usage } from "@unchart/table";
import { type Ask, CHART_PROMPT, modelAt, PROMPT_VERSION, type Reply } from "@unchart/vlm";
import { LRUCache } from "lru-cache";
import { idOf, keys } from "../identity.ts";
import type { Resources, Settings } from "../settings.ts";
import type { Task } from "../task.ts";
import { withRetries } from "./retry.ts";

const IMAGE_CACHE_BYTES = 32 * 2 ** 20;

/** A raw reply as it is kept, so that a rerun is free and a result can be audited. */
export interface KeptReply extends Reply {
  version: 1;
  model: string;
  promptVersion: number;
  temperature: number;
  /** The hash of the image that the model saw. */
  image: string;
  received: string;
}

export interface Drawn {
  sample: Sample;
  /** False when the reply had been kept from before. */
  paid: boolean;
}

export type Sampler = (task: Task, draw: Draw, signal: AbortSignal) => Promise<Drawn>;

function priced(usage: Usage, price: Settings["price"][string] | undefined): Usage {
  if (usage.dollars !== undefined || !price) return usage;
  return { ...usage, dollars: (usage.inputTokens * price.input + usage.outputTokens * price.output) / 1e6 };
}

/** Decides when, and how often, a call that has no kept reply is made. */
export type Caller = (call: () => Promise<Reply>, signal: AbortSignal, task: Task, draw: Draw) => Promise<Reply>;

export function createSampler(storage: Storage, resources: Resources, caller: Caller = withRetries): Sampler {
  const serverAt = (baseUrl: string, apiKey: string | undefined): { baseUrl: string; ask: Ask } => ({
    baseUrl,
    ask: modelAt({ baseUrl, apiKey, timeoutMs: resources.timeout * 1000 }),
  });
  const usual = serverAt(resources.baseUrl, resources.apiKey);
  const stronger = resources.escalateBaseUrl ? serverAt(resources.escalateBaseUrl, resources.escalateApiKey) : usual;
  const images = new LRUCache<string, Buffer>({
    maxSize: IMAGE_CACHE_BYTES,
    sizeCalculation: ({ length }) => length,
    ignoreFetchAbort: true,
    fetchMethod: (hash) => storage.get(keys.file(hash)),
  });

  return async (task, draw, signal) => {
    const { figure, settings } = task;
    const { number, model, turn } = draw;
    const { baseUrl, ask } = model === settings.escalate ? stronger : usual;
    const { temperature, maxTokens } = settings;
    const { hash, mediaType } = figure.forModel ?? figure;
    const key = keys.reply(idOf(hash, baseUrl, model, PROMPT_VERSION, temperature, maxTokens, turn));
    let reply = await getJson<KeptReply>(storage, key);
    const paid = reply === undefined;
    if (!reply) {
      const bytes = await images.fetch(hash);
      if (!bytes) throw new Error(`image ${hash} is not in storage; every process must use the same data folder`);
      const question = { model, prompt: CHART_PROMPT, image: { bytes, mediaType }, temperature, maxTokens };
      const call = async (): Promise<Reply> => {
        const answer = await ask(question, signal);
        return { ...answer, usage: priced(answer.usage, settings.price[model]) };
      };
      const fresh = await caller(call, signal, task, draw);
      const circumstances = {
        model,
        promptVersion: PROMPT_VERSION,
        temperature,
        image: hash,
        received: new Date().toISOString(),
      };
      reply = { version: 1, ...circumstances, ...fresh };
      await putJson(storage, key, reply);
    }
    const parsed = reply.ending === "whole" ? parseReply(reply.text) : { outcome: reply.ending };
    return {
      sample: { number, model, ...parsed, usage: priced(reply.usage, settings.price[model]), reply: key },
      paid,
    };
  };
}
