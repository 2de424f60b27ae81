import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import pLimit from "p-limit";
import { ModelError } from "../model-error.ts";
import type { Reply } from "../reply.ts";
import type { Question } from "../request.ts";
import type { Request, Response } from "./protocol.ts";

const PREFIX = "local:";
const ENTRY = fileURLToPath(new URL("./local-model.js", import.meta.url));

// A model takes all the cores and much memory, so a program has one process for its models, and calls take turns.
const inTurn = pLimit(1);
let child: ChildProcess | undefined;

export function isLocal(model: string): boolean {
  return model.startsWith(PREFIX);
}

function modelProcess(): ChildProcess {
  if (child?.connected && child.exitCode === null && child.signalCode === null) return child;
  child = fork(ENTRY, { serialization: "advanced", execArgv: [], stdio: ["ignore", "ignore", "inherit", "ipc"] });
  // A call's own timer keeps the program alive, so an idle model need not.
  child.unref();
  child.channel?.unref();
  return child;
}

async function responseTo(question: Question, model: ChildProcess): Promise<Response> {
  const listening = new AbortController();
  const died: Response = { code: "model-broke", message: "the local model's process died; it may lack memory" };
  model.send({ ...question, model: question.model.slice(PREFIX.length) } satisfies Request);
  return Promise.race([
    once(model, "message", listening).then(([response]) => response as Response),
    once(model, "exit", listening).then(() => died),
  ])
    .catch(() => died)
    .finally(() => listening.abort());
}

async function call(question: Question, signal: AbortSignal, timeoutMs: number): Promise<Reply> {
  signal.throwIfAborted();
  const model = modelProcess();
  const hangUp = (): void => void model.send("hang up" satisfies Request, () => {});
  const deadline = setTimeout(() => model.kill("SIGKILL"), timeoutMs);
  signal.addEventListener("abort", hangUp);
  const response = await responseTo(question, model);
  clearTimeout(deadline);
  signal.removeEventListener("abort", hangUp);
  signal.throwIfAborted();
  if (model.killed) throw new ModelError("model-timeout", `model "${question.model}" took over ${timeoutMs / 1000} s`);
  if ("reply" in response) return response.reply;
  throw new ModelError(response.code, response.message);
}

/** Asks a `local:` model, as an `Ask` does a server. Waiting for a turn does not count towards the timeout. */
export function askLocally(question: Question, signal: AbortSignal, timeoutMs: number): Promise<Reply> {
  return inTurn(call, question, signal, timeoutMs);
}
