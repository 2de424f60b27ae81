import { obeys } from "@unchart/guidance";
import OpenAI from "openai";
import { toModelError } from "./classify.ts";
import { ModelError } from "./model-error.ts";
import { type Reply, readReply } from "./reply.ts";
import { type Dialect, FULL_DIALECT, narrowDialect, type Question, requestBody } from "./request.ts";
import { send } from "./transport.ts";

export interface Endpoint {
  baseUrl: string;
  /** Local servers need none. */
  apiKey?: string | undefined;
  /** For a whole call, to its last byte. */
  timeoutMs: number;
}

/** One call. It throws `ModelError`, or the signal's reason once that is aborted. */
export type Ask = (question: Question, signal: AbortSignal) => Promise<Reply>;

export function connect({ baseUrl, apiKey, timeoutMs }: Endpoint): Ask {
  // The SDK's retries ignore aborts and repeat hopeless calls, and its timeout ends at the headers.
  const client = new OpenAI({
    baseURL: baseUrl,
    apiKey: apiKey || "none",
    maxRetries: 0,
    timeout: timeoutMs * 2,
    fetch: send,
    logLevel: "off",
  });
  const dialects = new Map<string, Dialect>();

  async function call(question: Question, dialect: Dialect, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    const where = `model "${question.model}" at ${new URL(baseUrl).origin}`;
    const controller = new AbortController();
    const hangUp = (): void => controller.abort();
    const deadline = setTimeout(hangUp, timeoutMs);
    signal.addEventListener("abort", hangUp);
    let response: Response | undefined;
    let isOver = false;
    try {
      const options = { body: requestBody(question, dialect), headers: { "content-type": "application/json" } };
      response = await client.post("/chat/completions", { ...options, signal: controller.signal }).asResponse();
      const reply = await readReply(response, where);
      isOver = reply.ending !== "looping";
      return reply;
    } catch (cause) {
      signal.throwIfAborted();
      if (controller.signal.aborted) throw new ModelError("model-timeout", `${where} took over ${timeoutMs / 1000} s`);
      const { code, message, retryAfterMs } = toModelError(cause, where, response !== undefined);
      // Some servers quote the key in their complaint.
      throw new ModelError(code, apiKey ? message.replaceAll(apiKey, "[key]") : message, retryAfterMs);
    } finally {
      clearTimeout(deadline);
      signal.removeEventListener("abort", hangUp);
      if (!isOver) hangUp();
    }
  }

  return async (question, signal) => {
    let dialect = dialects.get(question.model) ?? FULL_DIALECT;
    for (;;) {
      try {
        const reply = await call(question, dialect, signal);
        dialects.set(question.model, dialect);
        return question.form ? { ...reply, held: obeys(question.form, reply.text) } : reply;
      } catch (error) {
        const isRejection = error instanceof ModelError && error.code === "request-rejected";
        const narrower = isRejection ? narrowDialect(dialect, error.message) : undefined;
        if (!narrower) throw error;
        dialect = narrower;
      }
    }
  };
}
