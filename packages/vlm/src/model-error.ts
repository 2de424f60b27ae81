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
  /** The HTTP status with which the server turned the call down, if it did so before any reply. */
  readonly status: number | undefined;

  constructor(code: ModelErrorCode, message: string, retryAfterMs?: number, status?: number) {
    super(message);
    this.code = code;
    this.retryAfterMs = retryAfterMs;
    this.status = status;
  }

  /** Whether the model may have done work that the provider will charge for. */
  get mayBeBilled(): boolean {
    // A gateway that stopped waiting (504, or Cloudflare's 524) does not say what became of the call behind it.
    const wasRefused = this.status !== undefined && this.status !== 504 && this.status !== 524;
    return !wasRefused && (this.code === "model-broke" || this.code === "model-timeout");
  }
}
