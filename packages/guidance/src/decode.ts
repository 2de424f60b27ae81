import type { Guide } from "./guide.ts";

export type Steering = Pick<Guide, "mask" | "push" | "draft" | "done" | "text">;

/** A model that has read its prompt. */
export interface Decoder {
  /** Its logits for the reply's first token. */
  first: Float32Array;
  /** One forward pass. Forgets all but the first `kept` tokens of the reply, reads `tokens`, and gives the logits after each. */
  pass(kept: number, tokens: readonly number[]): Promise<Float32Array[]>;
}

export interface Decoding {
  temperature: number;
  /** Asked after each token, with their count. */
  mustStop(tokens: number): boolean;
  drafts: boolean;
  random(): number;
}

export interface Decoded {
  tokens: number;
  /** Forward passes, with the one over the prompt. */
  passes: number;
}

/** Draws from the softmax with a `chance` between 0 and 1. At temperature 0 it gives the likeliest. */
function pickToken(logits: Float32Array, temperature: number, chance: number): number {
  let best = 0;
  for (let token = 0, top = Number.NEGATIVE_INFINITY; token < logits.length; token++) {
    if (logits[token]! > top) [best, top] = [token, logits[token]!];
  }
  if (temperature === 0) return best;
  const weights = logits.map((logit) => Math.exp((logit - logits[best]!) / temperature) || 0);
  let left = chance * weights.reduce((total, weight) => total + weight);
  for (let token = 0; token < weights.length; token++) {
    left -= weights[token]!;
    if (left < 0) return token;
  }
  return best;
}

/** Draws the next token from those that the guide allows. */
export function writeToken(guide: Steering, logits: Float32Array, { temperature, random }: Decoding): number {
  guide.mask(logits);
  const token = pickToken(logits, temperature, random());
  guide.push(token);
  return token;
}

/**
 * Writes a reply into the guide. Each token is drawn from the model's own logits, and a drafted one stays only if it
 * is the one drawn, so drafts save passes and change nothing.
 */
export async function decode(decoder: Decoder, guide: Steering, options: Decoding): Promise<Decoded> {
  let [rows, draft]: [Float32Array[], number[]] = [[decoder.first.slice()], []];
  for (let [tokens, passes] = [0, 1]; ; passes++) {
    let token = 0;
    for (const [index, logits] of rows.entries()) {
      token = writeToken(guide, logits, options);
      if (options.mustStop(++tokens) || guide.done) return { tokens, passes };
      if (token !== draft[index]) break;
    }
    draft = options.drafts ? guide.draft() : [];
    rows = await decoder.pass(tokens - 1, [token, ...draft]);
  }
}
