import type { Decoder } from "@unchart/guidance";
import type { Inputs, Model, Tensor, Transformers } from "./transformers.ts";

const CACHE_INPUT = "past_key_values.";
const CACHE_OUTPUT = "present.";

type Cache = Record<string, Tensor>;

/** A prompt that the model has read. */
export interface Prefill {
  tokens: BigInt64Array;
  cache: Cache;
  logits: Float32Array;
}

/** A recurrent state cannot forget a wrong draft, and positions that follow an image's grid are the model's own affair. */
export function takesDrafts({ sessions, get_rope_index }: Model): boolean {
  const names = sessions.decoder_model_merged?.inputNames ?? [];
  const memory = names.filter((name) => name.startsWith("past"));
  return !get_rope_index && memory.length > 0 && memory.every((name) => name.startsWith(CACHE_INPUT));
}

/** Runs a model a pass at a time, with a cache that can be cut back. */
export class Passes {
  readonly #library: Transformers;
  readonly #model: Model;

  constructor(library: Transformers, model: Model) {
    this.#library = library;
    this.#model = model;
  }

  /** `earlier` is a prompt with the same images, whose reading is kept as far as the two are alike. */
  async prefill(inputs: Inputs, earlier: Prefill | undefined): Promise<Prefill> {
    const tokens = inputs.input_ids.data;
    const differs = tokens.findIndex((token, index) => token !== earlier?.tokens[index]);
    const shared = differs < 0 ? tokens.length - 1 : differs;
    const imagesEnd = tokens.lastIndexOf(BigInt(this.#model.config.image_token_id ?? -1));
    const isPastImages = earlier && imagesEnd >= 0 && shared > imagesEnd;
    const { cache, rows } = await this.#forward(
      isPastImages ? this.#goingOn(earlier.cache, shared, tokens.slice(shared)) : inputs,
      1,
    );
    return { tokens, cache, logits: rows[0]! };
  }

  decoderAfter(prefill: Prefill): Decoder {
    let { cache } = prefill;
    return {
      first: prefill.logits,
      pass: async (kept, tokens) => {
        const inputs = this.#goingOn(cache, prefill.tokens.length + kept, BigInt64Array.from(tokens, BigInt));
        const output = await this.#forward(inputs, tokens.length);
        cache = output.cache;
        return output.rows;
      },
    };
  }

  #goingOn(cache: Cache, kept: number, tokens: BigInt64Array): Inputs {
    const { Tensor, DynamicCache } = this.#library;
    const length = kept + tokens.length;
    return {
      input_ids: new Tensor("int64", tokens, [1, tokens.length]),
      attention_mask: new Tensor("int64", new BigInt64Array(length).fill(1n), [1, length]),
      past_key_values: new DynamicCache(
        Object.fromEntries(Object.entries(cache).map(([name, tensor]) => [name, this.#cut(tensor, kept)])),
      ),
    };
  }

  /** The library's own `slice` copies number by number, which takes longer than the pass. */
  #cut(tensor: Tensor, kept: number): Tensor {
    const [, heads, length, width] = tensor.dims as [number, number, number, number];
    if (length === kept) return tensor;
    const { type, data } = tensor;
    const part = data.slice(0, heads * kept * width);
    for (let head = 1; head < heads; head++)
      part.set(data.subarray(head * length * width, (head * length + kept) * width), head * kept * width);
    return new this.#library.Tensor(type, part, [1, heads, kept, width]);
  }

  /** Gives the logits after each of the last `count` tokens. */
  async #forward(inputs: Inputs, count: number): Promise<{ cache: Cache; rows: Float32Array[] }> {
    const wanted = new this.#library.Tensor("int64", BigInt64Array.of(BigInt(count)), []);
    const outputs = await this.#model.forward({ ...inputs, num_logits_to_keep: wanted });
    const { data, dims } = outputs.logits!.to("float32");
    const [length, width] = dims.slice(1) as [number, number];
    if (length < count) throw new Error("this export gives logits for the last token only, so it cannot check drafts");
    const present = Object.entries(outputs).filter(([name]) => name.startsWith(CACHE_OUTPUT));
    return {
      cache: Object.fromEntries(present.map(([name, tensor]) => [name.replace(CACHE_OUTPUT, CACHE_INPUT), tensor])),
      rows: Array.from({ length: count }, (_, row) =>
        data.slice((length - count + row) * width, (length - count + row + 1) * width),
      ),
    };
  }
}
