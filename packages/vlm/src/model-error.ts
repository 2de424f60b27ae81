export type ModelErrorCode =
  | "model-unreachable"
  | "model-timeout"
  | "model-broke"
  | "rate-limited"
  | "bad-key"
  | "no-credit"
  | "unknown-model"
  | "request-rejected";

/** A call that gave no reply at all. A bad reply is a failed sample instead. */
export class ModelError extends Error {
  override name = "ModelError";
  readonly code: ModelErrorCode;
  readonly retryAfterMs: number | undefined;

  constructor(code: ModelErrorCode, message: string, retryAfterMs?: number) {
    super(message);
    this.code = code;
    this.retryAfterMs = retryAfterMs;
  }
}
