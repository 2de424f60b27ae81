import { automatonOf, decode, Guide, Vocabulary } from "../src/index.ts";

const END = 0;

export function linesOf(...texts) {
  return texts.map((text) => ({ text, page: 1 }));
}

/** Lines of 20-pixel type at these places, with 10 pixels to a character. */
export function placed(...lines) {
  return lines.map(([text, left, top]) => ({
    text,
    page: 1,
    box: { left, top, right: left + 10 * text.length, bottom: top + 20 },
  }));
}

/** An end token, every byte, and these pieces. */
export function vocabularyWith(pieces = []) {
  const bytes = Array.from({ length: 256 }, (_, byte) => Uint8Array.of(byte));
  return new Vocabulary([undefined, ...bytes, ...pieces.map((piece) => Buffer.from(piece))], [END]);
}

/** Runs a model that is a function from the reply's tokens so far to logits. */
export async function write(
  form,
  vocabulary,
  logitsAfter,
  { drafts = true, temperature = 0, random = () => 0.5 } = {},
) {
  const guide = new Guide(automatonOf(form), vocabulary);
  const read = [];
  const pass = async (kept, tokens) => {
    read.length = kept;
    return tokens.map((token) => read.push(token) && logitsAfter(read));
  };
  const mustStop = (tokens) => tokens > 5000;
  const counts = await decode({ first: logitsAfter([]), pass }, guide, { drafts, temperature, random, mustStop });
  return { text: guide.text, done: guide.done, ...counts };
}

/** A model that wants to write the first of these replies that it still can, each with its own logit. */
export function wanting(vocabulary, ...wishes) {
  return (tokens) => {
    const written = Buffer.concat(tokens.map((token) => vocabulary.bytesOf(token)));
    const logits = new Float32Array(vocabulary.size).fill(-100);
    for (const [reply, logit] of wishes.toReversed()) {
      const bytes = Buffer.from(reply);
      if (!bytes.subarray(0, written.length).equals(written)) continue;
      logits[vocabulary.longestAt([...bytes.subarray(written.length)]) ?? END] = logit;
    }
    return logits;
  };
}
