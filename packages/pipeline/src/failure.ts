import { DocumentError, type DocumentErrorCode } from "@unchart/documents/light";
import { ModelError, type ModelErrorCode } from "@unchart/vlm";

export type FailureCode =
  | DocumentErrorCode
  | ModelErrorCode
  | "model-unusable"
  | "bad-usage"
  | "unreadable-file"
  | "several-charts"
  | "redis-unreachable"
  | "not-allowed"
  | "over-budget"
  | "paused"
  | "crashed"
  | "cannot-store"
  | "internal";

/** Why work failed, as plain data. A chart that merely cannot be read is a result, not a failure. */
export interface Failure {
  code: FailureCode;
  message: string;
  page?: number;
  /** Its number on the page, when one figure failed and not the page. */
  figure?: number;
}

export class UnchartError extends Error {
  override name = "UnchartError";
  readonly code: FailureCode;

  constructor(code: FailureCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function failureOf(error: unknown): Failure {
  const isTyped = error instanceof UnchartError || error instanceof DocumentError || error instanceof ModelError;
  return { code: isTyped ? error.code : "internal", message: error instanceof Error ? error.message : String(error) };
}

export function raise({ code, message, page }: Failure): never {
  throw new UnchartError(code, page === undefined ? message : `page ${page}: ${message}`);
}

/** For something that another process has stored. */
export function notInStorage(what: string): Error {
  return new Error(`${what} is not in storage; every process must use the same data folder or bucket`);
}

/** Whether every other chart would fail the same way. */
export function stopsEverything({ code }: Failure): boolean {
  return [
    "bad-key",
    "no-credit",
    "unknown-model",
    "model-unreachable",
    "rate-limited",
    "cannot-store",
    "over-budget",
    "paused",
  ].includes(code);
}
