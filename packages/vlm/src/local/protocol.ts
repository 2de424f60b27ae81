import type { ModelErrorCode } from "../model-error.ts";
import type { Reply } from "../reply.ts";
import type { Question } from "../request.ts";

/** A question is sent only once the last has its response. */
export type Request = Question | "hang up";

export type Response = { reply: Reply } | { code: ModelErrorCode; message: string };
