import type { Ask, Endpoint } from "./client.ts";

export type { Ask, Endpoint } from "./client.ts";
export { askLocally, isLocal } from "./local/ask.ts";
export { ModelError, type ModelErrorCode } from "./model-error.ts";
export * from "./prompt.ts";
export type { Reply } from "./reply.ts";
export type { Question } from "./request.ts";

/** Loads the SDK at the first call, so that a run with no model never pays for it. */
export function modelAt(endpoint: Endpoint): Ask {
  let connected: Promise<Ask> | undefined;
  return async (question, signal) => {
    connected ??= import("./client.ts").then(({ connect }) => connect(endpoint));
    return (await connected)(question, signal);
  };
}
