// The part of transformers.js that is used here. It is an optional peer, so its own types may not be installed.
import { createRequire } from "node:module";
import { ModelError } from "../model-error.ts";

export interface Tensor<Data = Float32Array> {
  data: Data;
  dims: number[];
  type: string;
  to(type: "float32"): Tensor;
}

export type Inputs = { input_ids: Tensor<BigInt64Array> } & Record<string, unknown>;

export interface Tokenizer {
  all_special_ids: number[];
  get_vocab(): Map<string, number>;
  decode(tokens: number[], options: { skip_special_tokens: boolean }): string;
}

export interface Processor {
  (...textAndImages: unknown[]): Promise<Inputs>;
  tokenizer: Tokenizer;
  apply_chat_template(messages: object[], options: { add_generation_prompt: boolean }): string;
}

export interface Model {
  config: { model_type: string; image_token_id?: number };
  generation_config: { eos_token_id: number | number[] } | null;
  sessions: Record<string, { inputNames: string[] }>;
  get_rope_index?: unknown;
  forward(inputs: object): Promise<Record<string, Tensor>>;
  generate(options: object): Promise<unknown>;
}

export interface Transformers {
  AutoProcessor: { from_pretrained(name: string): Promise<Processor> };
  AutoModelForImageTextToText: { from_pretrained(name: string, options: object): Promise<Model> };
  RawImage: { fromBlob(blob: Blob): Promise<unknown> };
  Tensor: new <Data>(type: string, data: Data, dims: number[]) => Tensor<Data>;
  DynamicCache: new (entries: Record<string, Tensor>) => object;
}

const PACKAGE = "@huggingface/transformers";

export function loadTransformers(): Transformers {
  const require = createRequire(import.meta.url);
  try {
    require.resolve(PACKAGE);
  } catch {
    throw new ModelError("unknown-model", `a local: model needs transformers.js: run npm install ${PACKAGE}`);
  }
  return require(PACKAGE);
}
