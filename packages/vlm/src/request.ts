import { type Form, grammarOf } from "@unchart/guidance";
import { capFor, type Dialect, type OutputLimit } from "./dialect.ts";

export interface Question extends OutputLimit {
  model: string;
  prompt: string;
  images: { bytes: Uint8Array; mediaType: string }[];
  /** What the reply is held to while it is written: by a grammar on a server, token by token in a local model. */
  form?: Form | undefined;
  temperature: number;
}

/** The samples of one chart send the same bytes. Each body lives as long as its first image. */
const bodies = new WeakMap<Uint8Array, { json: string; images: Question["images"]; body: Buffer }>();

function withImages(json: string, images: Question["images"]): Buffer {
  const known = bodies.get(images[0]!.bytes);
  if (known?.json === json && known.images.every(({ bytes }, index) => bytes === images[index]!.bytes))
    return known.body;
  // Inside a JSON string every quote is escaped, so no text can pass for one of these gaps.
  const [head, ...tails] = json.split(/(?<=\{"url":"data:[\w/]+;base64,)/);
  const parts = images.flatMap(({ bytes }, index) => [
    Buffer.from(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64"), "latin1"),
    Buffer.from(tails[index]!),
  ]);
  const body = Buffer.concat([Buffer.from(head!), ...parts]);
  bodies.set(images[0]!.bytes, { json, images, body });
  return body;
}

/**
 * The request as JSON. The image is spliced in as bytes, because serialising it is most of a call's CPU.
 * It streams so that an abort stops the work, and has no seed so that samples stay independent.
 */
export function requestBody(question: Question, dialect: Dialect): Buffer {
  const { model, prompt, images, form, temperature } = question;
  const pictures = images.map(({ mediaType }) => ({
    type: "image_url",
    image_url: { url: `data:${mediaType};base64,` },
  }));
  const grammar = form && grammarOf(form);
  const json = JSON.stringify({
    model,
    stream: dialect.stream,
    ...(dialect.streamOptions && { stream_options: { include_usage: true } }),
    ...(dialect.temperature && { temperature }),
    ...(dialect.outputCap && { [dialect.outputCap]: capFor(question, dialect) }),
    // llama.cpp reads the first and vLLM the second, and each passes over the other's.
    ...(grammar && { grammar, structured_outputs: { grammar } }),
    messages: [{ role: "user", content: [...pictures, { type: "text", text: prompt }] }],
  });
  return withImages(json, images);
}
