import { endsInLoop, type Usage } from "@unchart/table";
import { createParser } from "eventsource-parser";
import { APIError } from "openai";
import { ModelError } from "./model-error.ts";
import { type StatedUsage, usageOf } from "./usage.ts";

const LOOP_CHECK_EVERY = 512;
const LONGEST_REPLY = 2_000_000;
/** What OpenAI, Together and Hugging Face's server say of a model that stopped by itself. */
const NATURAL_ENDS = ["stop", "eos", "eos_token"];

export interface Reply {
  text: string;
  /** Only a `whole` reply may be parsed. */
  ending: "whole" | "cut-off" | "looping" | "refused";
  usage: Usage;
  /** Whether the reply kept to the question's form. Absent when there was none. */
  held?: boolean;
  /** The forward passes of a local model. */
  passes?: number;
  /** Null when the server takes none. Absent when the question's was sent. */
  temperature?: null;
  /** The lower cap that the server had room for, or null when it takes none. Absent when the question's was sent. */
  maxTokens?: number | null;
}

interface Part {
  content?: string | null;
  refusal?: string | null;
}

/** A streamed chunk or a whole completion, as loosely as servers send them. */
interface Chunk {
  error?: { message?: string };
  choices?: { delta?: Part; message?: Part; finish_reason?: string | null }[];
  usage?: StatedUsage | null;
  x_groq?: { error?: string; usage?: Chunk["usage"] };
}

/** The SDK's own reader of streams takes more CPU than all the rest of a call. */
async function* streamed(body: AsyncIterable<Uint8Array>): AsyncGenerator<Chunk[]> {
  const chunks: Chunk[] = [];
  const parser = createParser({ onEvent: ({ data }) => data.startsWith("[DONE]") || chunks.push(JSON.parse(data)) });
  const decoder = new TextDecoder();
  for await (const bytes of body) {
    parser.feed(decoder.decode(bytes, { stream: true }));
    yield chunks.splice(0);
  }
  // Some servers leave out the blank line after the last event.
  parser.feed("\n\n");
  yield chunks;
}

/** As they arrive, several at a time. */
async function chunksOf(response: Response, where: string): Promise<AsyncIterable<Chunk[]> | Chunk[][]> {
  const type = response.headers.get("content-type") ?? "";
  if (type.includes("event-stream")) return streamed(response.body!);
  if (type.includes("json")) return [[(await response.json()) as Chunk]];
  throw new ModelError(
    "request-rejected",
    `${where} sent ${type || "something"} instead of a completion; check the base URL`,
  );
}

/** Adds the chunk to the reply, and gives its reason for finishing, if it has one. */
function absorb(reply: Reply, chunk: Chunk, isFirst: boolean): string | undefined {
  // An error that comes first is a refusal. A later one breaks off work that may be billed.
  if (chunk.error && isFirst) throw new APIError(undefined, chunk.error, undefined, undefined);
  if (chunk.error) throw new Error(chunk.error.message ?? JSON.stringify(chunk.error));
  if (chunk.x_groq?.error) throw new Error(chunk.x_groq.error);
  const choice = chunk.choices?.[0];
  const part = choice?.delta ?? choice?.message;
  reply.text += part?.content ?? part?.refusal ?? "";
  if (part?.refusal) reply.ending = "refused";
  const usage = chunk.usage ?? chunk.x_groq?.usage;
  if (usage) reply.usage = usageOf(usage);
  // Until the end, some servers send an empty reason in place of null.
  return choice?.finish_reason || undefined;
}

export async function readReply(response: Response, where: string): Promise<Reply> {
  const reply: Reply = { text: "", ending: "whole", usage: { inputTokens: 0, outputTokens: 0 } };
  let finish: string | undefined;
  let [absorbed, checked] = [0, 0];
  for await (const chunks of await chunksOf(response, where)) {
    for (const chunk of chunks) finish = absorb(reply, chunk, absorbed++ === 0) ?? finish;
    if (reply.text.length < checked + LOOP_CHECK_EVERY || finish) continue;
    checked = reply.text.length;
    if (checked > LONGEST_REPLY || endsInLoop(reply.text)) {
      // Hanging up saves the rest of the loop, but the usage never comes, so it is estimated.
      return { text: reply.text, ending: "looping", usage: { ...reply.usage, outputTokens: Math.ceil(checked / 2) } };
    }
  }
  if (finish === undefined || finish === "error") throw new Error("it ended before the model had finished");
  if (finish === "content_filter") return { ...reply, ending: "refused" };
  return NATURAL_ENDS.includes(finish) ? reply : { ...reply, ending: "cut-off" };
}
