export type DocumentErrorCode = "locked" | "corrupt" | "too-large" | "unsupported" | "timed-out";

/** Why a file, or one page of it, cannot be read. */
export class DocumentError extends Error {
  override readonly name = "DocumentError";
  readonly code: DocumentErrorCode;

  constructor(code: DocumentErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Blames a decoder's failure on `subject`, such as "The PNG". Typed errors and the system's own pass through. */
export function asCorrupt(subject: string, cause: unknown): Error {
  if (cause instanceof DocumentError || (cause instanceof Error && "syscall" in cause)) return cause;
  const detail = (cause instanceof Error ? cause.message : String(cause)).trim().split("\n")[0];
  return new DocumentError("corrupt", `${subject} is corrupt: ${detail}`, { cause });
}
