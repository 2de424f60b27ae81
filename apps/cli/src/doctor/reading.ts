import { fileURLToPath } from "node:url";
import {
  type Configuration,
  createSampler,
  type FailureCode,
  failureOf,
  hashFile,
  intakeDocument,
  loneFigure,
  measurementFor,
  namedModels,
  Pool,
  planOf,
  requireKey,
  type Task,
  taskOf,
} from "@unchart/pipeline";
import { folderStorage, type Storage, withScratch } from "@unchart/storage";
import type { Finding } from "./finding.ts";

const EXAMPLE = fileURLToPath(new URL("../examples/rainfall.png", import.meta.url));

const REMEDIES: Partial<Record<FailureCode, string>> = {
  "bad-key": "put a valid key for this server in OPENAI_API_KEY",
  "no-credit": "add credit to the provider's account",
  "unknown-model": "check the spelling of --model, and that --base-url ends in the API's root, such as /v1",
  "model-unreachable": "start the model's server, or correct --base-url",
  "model-timeout": "raise --timeout, or use a faster server",
  "rate-limited": "try again later, and set --requests-per-minute below the provider's limit",
  "request-rejected": "name a model that accepts images, on an OpenAI-compatible server",
};

async function measureExample(configuration: Configuration, storage: Storage): Promise<Task> {
  const pool = new Pool(1, configuration.resources);
  const file = { path: EXAMPLE, hash: await hashFile(EXAMPLE), password: undefined };
  const contents = await intakeDocument(file, { pool, storage, measure: true }).finally(() => pool.close());
  const settings = { ...configuration.settings, measure: true };
  const task = taskOf(loneFigure(contents, "")!.figure, { ...planOf(configuration), settings });
  const unread = (await measurementFor(task, storage))?.unread;
  if (unread) throw new Error(unread);
  return task;
}

async function checkModel(configuration: Configuration, storage: Storage, task: Task, model: string): Promise<Finding> {
  const subject = "Model";
  const started = performance.now();
  try {
    requireKey(configuration);
    const sampleOnce = createSampler(storage, configuration.resources, (call) => call());
    const { sample } = await sampleOnce(task, { number: 0, turn: 0, model }, new AbortController().signal);
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    if (sample.table) return { subject, text: `${model} gave a table for the example chart in ${seconds} s` };
    const remedy = sample.outcome === "cut-off" ? "raise --max-tokens" : "name a model that can read charts";
    return { subject, text: `${model} answered, but gave no table (${sample.outcome})`, remedy };
  } catch (error) {
    const { code, message } = failureOf(error);
    return { subject, text: message, remedy: REMEDIES[code] ?? "check --model, --base-url and OPENAI_API_KEY" };
  }
}

/** Measures the example chart, and shows it to each model once. */
export function checkReading(configuration: Configuration): Promise<Finding[]> {
  const subject = "Measuring";
  return withScratch(async (folder) => {
    const storage = folderStorage(folder);
    const task = await measureExample(configuration, storage).catch((error: Error) => error);
    if (task instanceof Error)
      return [{ subject, text: task.message, remedy: "install unchart again on this machine, with optional packages" }];
    const named = namedModels(configuration.settings);
    return [
      { subject, text: "the example chart was read" },
      ...(await Promise.all(named.map((model) => checkModel(configuration, storage, task, model)))),
      ...(named.length > 0 ? [] : [{ subject: "Model", text: "none is named, so charts are only measured" }]),
    ];
  });
}
