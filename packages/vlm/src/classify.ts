import { APIError } from "openai";
import { ModelError, type ModelErrorCode } from "./model-error.ts";

const NO_CREDIT = /insufficient_quota|credit_balance|credit balance|spend_limit_exceeded|usage_limit_exceeded/;
const UNKNOWN_MODEL = /model_not_found|model_decommissioned|not a valid model|invalid model/i;

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const header = headers?.get("retry-after") ?? "";
  const wait = /^\d+(?:\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

function codeOf(error: APIError): ModelErrorCode {
  // An error inside a 200 has no status, but OpenRouter puts one in its code.
  const status = error.status ?? Number(error.code);
  const details = `${error.type} ${error.code} ${error.message}`;
  if (status === 402 || NO_CREDIT.test(details)) return "no-credit";
  if (status === 401 || status === 403 || /API key not valid|valid API key/.test(details)) return "bad-key";
  if (status === 404 || UNKNOWN_MODEL.test(details)) return "unknown-model";
  if (status === 429) return "rate-limited";
  return status >= 300 && status < 500 && status !== 408 && status !== 409 ? "request-rejected" : "model-broke";
}

function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner === undefined ? error.message : rootCause(inner);
}

/** `answered` tells a connection that broke from one that was never made. */
export function toModelError(error: unknown, where: string, answered: boolean): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof APIError && (error.status !== undefined || error.error !== undefined)) {
    return new ModelError(
      codeOf(error),
      `${where} answered: ${error.message.slice(0, 500)}`,
      retryAfterMs(error.headers),
    );
  }
  return answered
    ? new ModelError("model-broke", `the reply from ${where} broke off: ${rootCause(error)}`)
    : new ModelError("model-unreachable", `cannot reach ${where}: ${rootCause(error)}`);
}
