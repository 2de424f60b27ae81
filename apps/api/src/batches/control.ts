import { setTimeout as sleep } from "node:timers/promises";
import {
  type Batch,
  batchSchema,
  type Changes,
  changesSchema,
  deleteQuerySchema,
  pageQuerySchema,
  pageSchema,
  retrySchema,
  statusQuerySchema,
  submitOptionsSchema,
} from "@unchart/client";
import { failureOf, type Settings, settingsUnder } from "@unchart/pipeline";
import { correctedStems, countHeld, deleteBatch, PAUSED, type Services, saveBatch } from "@unchart/queue";
import { z } from "zod";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";
import { correctionsAtStake } from "../singles.ts";
import { BATCH_UPLOAD, withUploads } from "../upload.ts";
import { findBatch, listBatches } from "./find.ts";
import { refusal } from "./inputs.ts";
import { submit } from "./submit.ts";

const LOOK_EVERY_MS = 200;

function checkBudget({ maxDollars }: Changes, settings: Settings): void {
  try {
    settingsUnder({ maxDollars: maxDollars ?? undefined }, settings);
  } catch (error) {
    throw refusal(failureOf(error));
  }
}

function unlessCancelled({ id, status }: Batch): string {
  if (status === "cancelled")
    throw new Problem(409, status, "the batch is cancelled; submit it again, which pays for nothing twice");
  return id;
}

/** The routes that start, watch and steer batches. */
export function batchRoutes(services: Services): Route[] {
  const { batches, storage, configuration } = services;

  async function steer(
    id: string,
    state: "running" | "paused" | "cancelled" | undefined,
    changes: Changes = {},
  ): Promise<Batch> {
    checkBudget(changes, (await batches.record(id))!.plan.settings);
    await batches.control(id, state, changes, state === "paused" ? PAUSED : undefined);
    await saveBatch(services, id);
    return findBatch(services, id);
  }

  return [
    route({
      method: "post",
      path: "/v1/batches",
      operation: "submitBatch",
      summary: "Submit files, a manifest (the body, or the form's field `manifest`) or a prefix",
      query: submitOptionsSchema,
      headers: { "Idempotency-Key": "Submitting the same inputs again with this key gives the same batch" },
      accepts: ["multipart/form-data", "text/csv", "application/jsonl", "application/octet-stream"],
      status: 202,
      answer: batchSchema,
      async handle({ query: options, request, response }) {
        checkBudget(options, configuration.settings);
        const idempotencyKey = request.get("idempotency-key");
        const id = await withUploads(request, BATCH_UPLOAD, (received) =>
          submit(services, { options, received, idempotencyKey }),
        );
        response.location(`/v1/batches/${id}`);
        return findBatch(services, id);
      },
    }),
    route({
      method: "get",
      path: "/v1/batches",
      operation: "listBatches",
      summary: "Batches, the newest first",
      query: pageQuerySchema,
      answer: pageSchema(batchSchema),
      handle: ({ query: { offset, limit } }) => listBatches(services, offset, limit),
    }),
    route({
      method: "get",
      path: "/v1/batches/:id",
      operation: "getBatch",
      summary: "A batch's status, counts and spend",
      query: statusQuerySchema,
      answer: batchSchema,
      async handle({ params, query, response }) {
        for (const deadline = Date.now() + query.wait * 1000; ; await sleep(LOOK_EVERY_MS)) {
          const batch = await findBatch(services, params.id);
          const isBusy = batch.status === "running" || batch.restoring;
          if (!isBusy || Date.now() >= deadline || response.closed) return batch;
        }
      },
    }),
    route({
      method: "patch",
      path: "/v1/batches/:id",
      operation: "changeBatch",
      summary: "Change the priority or the budget; null lifts a cap",
      body: changesSchema,
      answer: batchSchema,
      handle: async ({ params, body }) => steer((await findBatch(services, params.id)).id, undefined, body),
    }),
    route({
      method: "post",
      path: "/v1/batches/:id/pause",
      operation: "pauseBatch",
      summary: "Start nothing more; calls under way finish",
      answer: batchSchema,
      handle: async ({ params }) => steer(unlessCancelled(await findBatch(services, params.id)), "paused"),
    }),
    route({
      method: "post",
      path: "/v1/batches/:id/resume",
      operation: "resumeBatch",
      summary: "Go on, with a new budget if one is given",
      body: changesSchema,
      answer: batchSchema,
      handle: async ({ params, body }) => steer(unlessCancelled(await findBatch(services, params.id)), "running", body),
    }),
    route({
      method: "post",
      path: "/v1/batches/:id/cancel",
      operation: "cancelBatch",
      summary: "Stop for good; what is done can still be exported",
      answer: batchSchema,
      handle: async ({ params }) => steer((await findBatch(services, params.id)).id, "cancelled"),
    }),
    route({
      method: "post",
      path: "/v1/batches/:id/retry",
      operation: "retryBatch",
      summary: "Try failed inputs and charts again",
      body: retrySchema,
      answer: batchSchema,
      async handle({ params, body }) {
        const id = unlessCancelled(await findBatch(services, params.id));
        await batches.retry(id, body.codes);
        return steer(id, undefined);
      },
    }),
    route({
      method: "delete",
      path: "/v1/batches/:id",
      operation: "deleteBatch",
      summary: "Delete a batch, and every stored file that nothing else needs",
      query: deleteQuerySchema,
      status: 202,
      answer: z.object({ id: z.string(), status: z.literal("deleted") }),
      async handle({ params, query: { corrections } }) {
        const { id } = await findBatch(services, params.id);
        const atStake = corrections ? 0 : await countHeld(storage, id, await correctedStems(storage));
        if (atStake > 0) throw correctionsAtStake(`${atStake} of this batch's documents`);
        await deleteBatch(services, id, corrections ?? "keep");
        return { id, status: "deleted" as const };
      },
    }),
  ];
}
