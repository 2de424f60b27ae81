import { chartIdOf, formatOfFile, isId, type KeptReply, keys, recipeOf } from "@unchart/pipeline";
import { type ChartReport, endChart, reportChart, type Services, type Subscription, startChart } from "@unchart/queue";
import { getJson } from "@unchart/storage";
import { type Result, tableOf, toCsv } from "@unchart/table";
import { Router } from "express";
import { streamChart } from "./chart-events.ts";
import { Problem } from "./problem.ts";
import { type Received, withUploads } from "./upload.ts";

const CHART_UPLOAD = { bytes: 128 * 2 ** 20, files: 1 };

async function checkChart(file: Received | undefined): Promise<Received> {
  if (!file?.size) throw new Problem(400, "no-file", "send the image as the request's body, or as a multipart file");
  const format = await formatOfFile(file.path);
  if (!format)
    throw new Problem(415, "unsupported", "the upload is not an image or a PDF; with curl, use --data-binary @FILE");
  if (format === "ZIP") throw new Problem(415, "several-charts", "the upload is a zip; submit it as a batch");
  return file;
}

export function chartRoutes(services: Services, changes: Subscription): Router {
  const { configuration, storage, charts } = services;
  const plan = { settings: configuration.settings, recipe: recipeOf(configuration) };

  async function find(id: string): Promise<ChartReport> {
    const report = isId(id) ? await reportChart(services, id) : undefined;
    if (!report) throw new Problem(404, "not-found", "there is no chart with this id");
    return report;
  }

  async function finished(id: string): Promise<Result> {
    const { status, result, error } = await find(id);
    if (status === "done" && result) return result;
    throw new Problem(409, status, `the chart is ${status}${error ? `: ${error.message}` : ""}`);
  }

  return Router()
    .post("/", async (request, response) => {
      const accepted = await withUploads(request, CHART_UPLOAD, async ([file]) => {
        const { path, name, hash } = await checkChart(file);
        if (!(await storage.has(keys.file(hash)))) await storage.putFile(keys.file(hash), path);
        const id = chartIdOf(hash, plan);
        return { id, status: await startChart(services, id, { upload: { hash, name: name.slice(0, 1024), plan } }) };
      });
      response.status(202).location(`/v1/charts/${accepted.id}`).json(accepted);
    })
    .get("/:id", async ({ params }, response) => {
      response.json(await find(params.id));
    })
    .get("/:id/events", async ({ params }, response) => {
      await streamChart(services, changes, (await find(params.id)).id, response);
    })
    .get("/:id/table.csv", async ({ params }, response) => {
      const result = await finished(params.id);
      if (result.stop === "unread") throw new Problem(422, "unread", `the chart could not be read: ${result.reason}`);
      response.type("text/csv").send(toCsv(tableOf(result)));
    })
    .get("/:id/replies", async ({ params }, response) => {
      const { replies } = await finished(params.id);
      response.json(await Promise.all(replies.map(({ key }) => getJson<KeptReply>(storage, key))));
    })
    .delete("/:id", async ({ params }, response) => {
      const state = isId(params.id) ? await charts.state(params.id) : undefined;
      if (state) await endChart(services, state, "cancelled");
      const { id, status } = await find(params.id);
      response.json({ id, status });
    });
}
