import { type Decoded, type Decoding, type Steering, writeToken } from "@unchart/guidance";
import type { Inputs, Model, Tensor } from "./transformers.ts";

/** Guides the library's own generation, which suits every model. The processor draws the token and leaves no other. */
export async function generate(model: Model, inputs: Inputs, guide: Steering, decoding: Decoding): Promise<Decoded> {
  let tokens = 0;
  const processor = (_tokens: unknown, logits: Tensor): Tensor => {
    const token = writeToken(guide, logits.data, decoding);
    logits.data.fill(Number.NEGATIVE_INFINITY)[token] = 0;
    return logits;
  };
  await model.generate({
    ...inputs,
    do_sample: false,
    repetition_penalty: 1,
    max_new_tokens: Number.MAX_SAFE_INTEGER,
    logits_processor: [processor],
    stopping_criteria: [() => [decoding.mustStop(++tokens) || guide.done]],
  });
  return { tokens, passes: tokens };
}
