import { obeys } from "@unchart/guidance";
import OpenAI from "openai";
import { toModelError } from "./classify.ts";
import { capFor, type Dialect, FULL_DIALECT, narrowDialect } from "./dialect.ts";
import { ModelError } from "./model-error.ts";
import { type Reply, readReply } from "./reply.ts";
import { type Question, requestBody } from "./request.ts";
import { send } from "./transport.ts";

const JSON_BODY = { "content-type": "application/json" };

export interface Endpoint {
  /** It may have a query, as Azure's has. */
  baseUrl: string;
  /** Local servers need none. */
  apiKey?: string | undefined;
  /** For a whole call, to its last byte. */
  timeoutMs: number;
  /** Keeps from this server the headers that the SDK takes from `OPENAI_*` variables, which are another's. */
  ignoresEnvironment?: boolean;
}

/** One call. It throws `ModelError`, or the signal's reason once that is aborted. */
export type Ask = (question: Question, signal: AbortSignal) => Promise<Reply>;

function clientFor({ baseUrl, apiKey, timeoutMs, ignoresEnvironment }: Endpoint): OpenAI {
  const { origin, pathname, searchParams } = new URL(baseUrl);
  const key = apiKey || "none";
  // Azure's versioned API takes the key in a header of its own.
  const headers: Record<string, string> = searchParams.has("api-version") ? { "api-key": key } : {};
  const ownHeaders = new Headers({ ...headers, ...JSON_BODY, authorization: `Bearer ${key}` });
  // The SDK's retries ignore aborts and repeat hopeless calls, and its timeout ends at the headers.
  return new OpenAI({
    baseURL: origin + pathname,
    defaultQuery: Object.fromEntries(searchParams),
    defaultHeaders: headers,
    apiKey: key,
    maxRetries: 0,
    timeout: timeoutMs * 2,
    fetch: ignoresEnvironment ? (url, init) => send(url, { ...init, headers: ownHeaders }) : send,
    logLevel: "off",
  });
}

/** What was sent, where that is not what the question asked for. */
function departuresFrom(question: Question, dialect: Dialect): Pick<Reply, "temperature" | "maxTokens"> {
  const maxTokens = dialect.outputCap ? capFor(question, dialect) : null;
  return { ...(!dialect.temperature && { temperature: null }), ...(maxTokens !== question.maxTokens && { maxTokens }) };
}

export function connect(endpoint: Endpoint): Ask {
  const { baseUrl, apiKey, timeoutMs } = endpoint;
  const client = clientFor(endpoint);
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
      const options = { body: requestBody(question, dialect), headers: JSON_BODY, signal: controller.signal };
      response = await client.post("/chat/completions", options).asResponse();
      const reply = await readReply(response, where);
      isOver = reply.ending !== "looping";
      return { ...reply, ...departuresFrom(question, dialect) };
    } catch (cause) {
      signal.throwIfAborted();
      if (controller.signal.aborted) throw new ModelError("model-timeout", `${where} took over ${timeoutMs / 1000} s`);
      const circumstances = { where, answered: response !== undefined, streamed: dialect.stream };
      const { code, message, retryAfterMs, status } = toModelError(cause, circumstances);
      // Some servers quote the key in their complaint.
      throw new ModelError(code, apiKey ? message.replaceAll(apiKey, "[key]") : message, retryAfterMs, status);
    } finally {
      clearTimeout(deadline);
      signal.removeEventListener("abort", hangUp);
      if (!isOver) hangUp();
    }
  }

  return async (question, signal) => {
    // A dialect that has no cap must never be reused for a question that needs one.
    const key = `${question.model} ${question.needsCap}`;
    let dialect = dialects.get(key) ?? FULL_DIALECT;
    for (;;) {
      try {
        const reply = await call(question, dialect, signal);
        // The cap may have been lowered for a longer prompt than this one, so the next call seeks the room again.
        dialects.set(key, reply.ending === "cut-off" ? { ...dialect, mostTokens: Infinity } : dialect);
        return question.form ? { ...reply, held: obeys(question.form, reply.text) } : reply;
      } catch (error) {
        const isRejection = error instanceof ModelError && error.code === "request-rejected";
        const narrower = isRejection ? narrowDialect(dialect, question, error.message) : undefined;
        if (!narrower) throw error;
        dialect = narrower;
      }
    }
  };
}
