import { automatonOf, type Decoded, type Decoding, decode, Guide, type Steering, Vocabulary } from "@unchart/guidance";
import { endsInLoop } from "@unchart/table";
import { ModelError } from "../model-error.ts";
import type { Reply } from "../reply.ts";
import type { Question } from "../request.ts";
import { generate } from "./logits-processor.ts";
import { Passes, type Prefill, takesDrafts } from "./passes.ts";
import { tokenBytes } from "./token-bytes.ts";
import { type Inputs, loadTransformers, type Model, type Processor, type Transformers } from "./transformers.ts";

const LOOP_CHECK_EVERY = 64;
/** The model types whose processor takes its arguments the other way round. */
const IMAGES_FIRST = /^(?:llava|paligemma|lfm2_vl|pixtral|mistral3)/;

/** A transformers.js model in this process. It answers one question at a time. */
export class LocalModel {
  readonly #library: Transformers;
  readonly #processor: Processor;
  readonly #model: Model;
  readonly #vocabulary: Vocabulary;
  /** An ensemble asks the same again and again, and reading the prompt is most of the work. */
  #last: { images: Buffer; prompt: string; prefill: Prefill } | undefined;

  private constructor(library: Transformers, processor: Processor, model: Model) {
    this.#library = library;
    this.#processor = processor;
    this.#model = model;
    this.#vocabulary = new Vocabulary(
      tokenBytes(processor.tokenizer),
      [model.generation_config?.eos_token_id ?? []].flat(),
    );
  }

  /** `name` is a model on the Hugging Face hub or a folder, with `@q8` or the like for a quantised export. */
  static async load(name: string): Promise<LocalModel> {
    const library = loadTransformers();
    const [, path = name, dtype = "fp32"] = /^(.+)@(\w+)$/.exec(name) ?? [];
    const session_options = { intraOpNumThreads: Number(process.env.OMP_NUM_THREADS) || 0 };
    try {
      const processor = await library.AutoProcessor.from_pretrained(path);
      const model = await library.AutoModelForImageTextToText.from_pretrained(path, { dtype, session_options });
      return new LocalModel(library, processor, model);
    } catch (error) {
      throw new ModelError("unknown-model", `cannot load the local model "${name}": ${(error as Error).message}`);
    }
  }

  async answer(question: Question, signal: AbortSignal, drafts = takesDrafts(this.#model)): Promise<Reply> {
    const { form, temperature, maxTokens } = question;
    const guide = form ? new Guide(automatonOf(form), this.#vocabulary) : this.#unguided();
    let isLooping = false;
    const mustStop = (tokens: number): boolean => {
      isLooping = tokens % LOOP_CHECK_EVERY === 0 && endsInLoop(guide.text);
      return isLooping || signal.aborted || tokens >= maxTokens;
    };
    const decoding = { temperature, drafts, mustStop, random: Math.random };
    const { tokens, passes, inputTokens } = await this.#write(question, guide, decoding);
    return {
      text: guide.text,
      ending: guide.done ? "whole" : isLooping ? "looping" : "cut-off",
      usage: { inputTokens, outputTokens: tokens },
      ...(form && { held: true }),
      passes,
    };
  }

  async #write(question: Question, guide: Steering, decoding: Decoding): Promise<Decoded & { inputTokens: number }> {
    if (!decoding.drafts) {
      const inputs = await this.#inputsOf(question);
      return { ...(await generate(this.#model, inputs, guide, decoding)), inputTokens: inputs.input_ids.data.length };
    }
    const passes = new Passes(this.#library, this.#model);
    const images = Buffer.concat(question.images.map(({ bytes }) => bytes));
    const earlier = this.#last?.images.equals(images) ? this.#last : undefined;
    const prefill =
      earlier?.prompt === question.prompt
        ? earlier.prefill
        : await passes.prefill(await this.#inputsOf(question), earlier?.prefill);
    this.#last = { images, prompt: question.prompt, prefill };
    return { ...(await decode(passes.decoderAfter(prefill), guide, decoding)), inputTokens: prefill.tokens.length };
  }

  async #inputsOf({ images, prompt }: Question): Promise<Inputs> {
    const content = [...images.map(() => ({ type: "image" })), { type: "text", text: prompt }];
    const text = this.#processor.apply_chat_template([{ role: "user", content }], { add_generation_prompt: true });
    const pictures = await Promise.all(
      images.map(({ bytes }) => this.#library.RawImage.fromBlob(new Blob([Buffer.from(bytes)]))),
    );
    return IMAGES_FIRST.test(this.#model.config.model_type)
      ? this.#processor(pictures, text)
      : this.#processor(text, pictures);
  }

  #unguided(): Steering {
    const tokens: number[] = [];
    const [{ tokenizer }, { endTokens }] = [this.#processor, this.#vocabulary];
    return {
      mask: () => {},
      push: (token) => void tokens.push(token),
      draft: () => [],
      get done() {
        return endTokens.includes(tokens.at(-1)!);
      },
      get text() {
        return tokenizer.decode(tokens, { skip_special_tokens: true });
      },
    };
  }
}
