import { APIError } from "openai";
import { ModelError, type ModelErrorCode } from "./model-error.ts";

const NO_CREDIT =
  /insufficient_quota|credit.balance|spend_limit|usage_limit_exceeded|API usage limits|(?:budget|key) limit exceeded/i;
const UNKNOWN_MODEL = /model_not_found|model_decommissioned|not a valid model|invalid model/i;
const FLAGGED_INPUT = /flagged|moderation|content.policy/i;
// One request that is over a whole minute's allowance, which no wait will mend.
const TOO_LARGE = /request too large/i;

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const header = headers?.get("retry-after") ?? "";
  const wait = /^\d+(?:\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

function codeOf(status: number, details: string, hasRetryAfter: boolean): ModelErrorCode {
  // OpenRouter answers 402 too when the calls in flight have set aside all the credit, which passes as they end.
  if (status === 402) return hasRetryAfter || details.includes("in_flight_budget") ? "rate-limited" : "no-credit";
  if (NO_CREDIT.test(details)) return "no-credit";
  if (status === 403 && FLAGGED_INPUT.test(details)) return "request-rejected";
  if (status === 401 || status === 403 || /API key not valid|valid API key/.test(details)) return "bad-key";
  if (status === 404 || UNKNOWN_MODEL.test(details)) return "unknown-model";
  if (status === 429 && !TOO_LARGE.test(details)) return "rate-limited";
  return status >= 300 && status < 500 && status !== 408 && status !== 409 ? "request-rejected" : "model-broke";
}

function refusalOf(error: APIError, where: string): ModelError {
  // An error inside a 200 has no status, but OpenRouter puts one in its code.
  const status = error.status ?? (Number(error.code) || 500);
  const wait = retryAfterMs(error.headers);
  const code = codeOf(status, `${error.message} ${JSON.stringify(error.error)}`, wait !== undefined);
  return new ModelError(code, `${where} answered: ${error.message.slice(0, 500)}`, wait, status);
}

function rootCause(error: unknown): NodeJS.ErrnoException {
  if (!(error instanceof Error)) return new Error(String(error));
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner === undefined ? error : rootCause(inner);
}

export interface Circumstances {
  /** The model and its server, for the message. */
  where: string;
  /** Whether the response's headers had come. */
  answered: boolean;
  streamed: boolean;
}

export function toModelError(error: unknown, { where, answered, streamed }: Circumstances): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof APIError && (error.status !== undefined || error.error !== undefined))
    return refusalOf(error, where);
  const { message, code } = rootCause(error);
  // Without streaming no header comes until the model is done, so a connection that drops may have cut its work.
  const wasCut = answered || (!streamed && (code === "UND_ERR_SOCKET" || code === "ECONNRESET"));
  return wasCut
    ? new ModelError("model-broke", `the reply from ${where} broke off: ${message}`)
    : new ModelError("model-unreachable", `cannot reach ${where}: ${message}`);
}
