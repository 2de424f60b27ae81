import { type Form, grammarOf } from "@unchart/guidance";

export interface Question {
  model: string;
  prompt: string;
  images: { bytes: Uint8Array; mediaType: string }[];
  /** What the reply is held to while it is written: by a grammar on a server, token by token in a local model. */
  form?: Form | undefined;
  temperature: number;
  maxTokens: number;
}

/** The optional parameters that one model accepts, learnt from its refusals. */
export interface Dialect {
  temperature: boolean;
  streamOptions: boolean;
  outputCap: "max_tokens" | "max_completion_tokens" | undefined;
}

// Ollama knows only max_tokens, and ignores the other silently; those that want the other say so.
export const FULL_DIALECT: Dialect = { temperature: true, streamOptions: true, outputCap: "max_tokens" };

/** The dialect without what the server complained of, or `undefined` if the complaint is about something else. */
export function narrowDialect(dialect: Dialect, complaint: string): Dialect | undefined {
  if (dialect.temperature && /temperature/i.test(complaint)) return { ...dialect, temperature: false };
  if (dialect.streamOptions && /stream_options|include_usage/.test(complaint))
    return { ...dialect, streamOptions: false };
  if (dialect.outputCap && /max_(?:completion_|output_)?tokens|maximum context length/i.test(complaint)) {
    const wantsOther = dialect.outputCap === "max_tokens" && complaint.includes("max_completion_tokens");
    return { ...dialect, outputCap: wantsOther ? "max_completion_tokens" : undefined };
  }
  return undefined;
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
export function requestBody(
  { model, prompt, images, form, temperature, maxTokens }: Question,
  dialect: Dialect,
): Buffer {
  const pictures = images.map(({ mediaType }) => ({
    type: "image_url",
    image_url: { url: `data:${mediaType};base64,` },
  }));
  const grammar = form && grammarOf(form);
  const json = JSON.stringify({
    model,
    stream: true,
    ...(dialect.streamOptions && { stream_options: { include_usage: true } }),
    ...(dialect.temperature && { temperature }),
    ...(dialect.outputCap && { [dialect.outputCap]: maxTokens }),
    // llama.cpp reads the first and vLLM the second, and each passes over the other's.
    ...(grammar && { grammar, structured_outputs: { grammar } }),
    messages: [{ role: "user", content: [...pictures, { type: "text", text: prompt }] }],
  });
  return withImages(json, images);
}
