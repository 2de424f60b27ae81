export interface Question {
  model: string;
  prompt: string;
  image: { bytes: Uint8Array; mediaType: string };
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

const encodedImages = new WeakMap<Uint8Array, Buffer>();

function base64Of(bytes: Uint8Array): Buffer {
  const encoded =
    encodedImages.get(bytes) ??
    Buffer.from(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64"), "latin1");
  encodedImages.set(bytes, encoded);
  return encoded;
}

/**
 * The request as JSON. The image is spliced in as bytes, because serialising it is most of a call's CPU.
 * It streams so that an abort stops the work, and has no seed so that samples stay independent.
 */
export function requestBody({ model, prompt, image, temperature, maxTokens }: Question, dialect: Dialect): Buffer {
  const picture = { type: "image_url", image_url: { url: `data:${image.mediaType};base64,` } };
  const json = JSON.stringify({
    model,
    stream: true,
    ...(dialect.streamOptions && { stream_options: { include_usage: true } }),
    ...(dialect.temperature && { temperature }),
    ...(dialect.outputCap && { [dialect.outputCap]: maxTokens }),
    messages: [{ role: "user", content: [picture, { type: "text", text: prompt }] }],
  });
  const gap = json.indexOf(';base64,"}') + ";base64,".length;
  return Buffer.concat([Buffer.from(json.slice(0, gap)), base64Of(image.bytes), Buffer.from(json.slice(gap))]);
}
