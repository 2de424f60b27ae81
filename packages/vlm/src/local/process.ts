// The child process in which a local model runs, since a forward pass would hold up a worker's event loop for seconds.
import { ModelError } from "../model-error.ts";
import type { Question } from "../request.ts";
import { LocalModel } from "./local-model.ts";
import type { Request, Response } from "./protocol.ts";

const models = new Map<string, LocalModel>();
let call = new AbortController();

async function respond(question: Question): Promise<Response> {
  call = new AbortController();
  try {
    if (!models.has(question.model)) models.set(question.model, await LocalModel.load(question.model));
    return { reply: await models.get(question.model)!.answer(question, call.signal) };
  } catch (error) {
    if (error instanceof ModelError) return { code: error.code, message: error.message };
    return {
      code: "request-rejected",
      message: `the local model "${question.model}" failed: ${(error as Error).message}`,
    };
  }
}

process.on("message", async (request: Request) => {
  if (request === "hang up") call.abort();
  else process.send!(await respond(request));
});
process.on("disconnect", () => process.exit());
