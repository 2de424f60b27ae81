import {
  chartSchema,
  chartStatusSchema,
  deleteQuerySchema,
  removalSchema,
  repliesSchema,
  uploadQuerySchema,
} from "@unchart/client";
import { formatOfFile, isId, type KeptReply, planOf } from "@unchart/pipeline";
import { type ChartReport, reportSingle, type Services, type Subscription } from "@unchart/queue";
import { getJson } from "@unchart/storage";
import { streamChart } from "./chart-events.ts";
import { Problem } from "./problem.ts";
import { type Route, route } from "./route.ts";
import { finished, sendFigure, sendTable } from "./send.ts";
import { cancel, remove, startSingle } from "./singles.ts";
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

export function chartRoutes(services: Services, changes: Subscription): Route[] {
  const { configuration, storage } = services;
  const plan = planOf(configuration);

  async function find(id = ""): Promise<ChartReport> {
    const report = isId(id) ? await reportSingle(services, id) : undefined;
    if (!report) throw new Problem(404, "not-found", "there is no chart with this id");
    return report;
  }

  return [
    route({
      method: "post",
      path: "/v1/charts",
      operation: "submitChart",
      summary: "Submit one image, or a PDF with one chart",
      query: uploadQuerySchema,
      accepts: ["application/octet-stream", "multipart/form-data"],
      status: 202,
      answer: chartStatusSchema,
      handle: ({ request, response }) =>
        withUploads(request, CHART_UPLOAD, async ([file]) => {
          const accepted = await startSingle(services, await checkChart(file), plan);
          response.location(`/v1/charts/${accepted.id}`);
          return accepted;
        }),
    }),
    route({
      method: "get",
      path: "/v1/charts/:id",
      operation: "getChart",
      summary: "A chart's status, and its result or the consensus so far",
      answer: chartSchema,
      handle: ({ params }) => find(params.id),
    }),
    route({
      method: "get",
      path: "/v1/charts/:id/events",
      operation: "watchChart",
      summary: "The same as events: `update` at each change, then `end`",
      answer: ["text/event-stream"],
      handle: async ({ params, response }) => streamChart(services, changes, (await find(params.id)).id, response),
    }),
    route({
      method: "get",
      path: "/v1/charts/:id/table.csv",
      operation: "getChartTable",
      summary: "A chart's table",
      answer: ["text/csv"],
      handle: async ({ params, response }) => sendTable(await find(params.id), response),
    }),
    route({
      method: "get",
      path: "/v1/charts/:id/figure",
      operation: "getChartFigure",
      summary: "The picture that the chart was read from",
      answer: ["image/*"],
      handle: async ({ params, response }) => sendFigure(storage, (await find(params.id)).result?.figure, response),
    }),
    route({
      method: "get",
      path: "/v1/charts/:id/replies",
      operation: "getChartReplies",
      summary: "The raw replies, with their tokens and cost",
      answer: repliesSchema,
      async handle({ params }) {
        const { replies } = finished(await find(params.id));
        const kept = await Promise.all(replies.map(({ key }) => getJson<KeptReply>(storage, key)));
        return kept.filter((reply) => reply !== undefined);
      },
    }),
    route({
      method: "post",
      path: "/v1/charts/:id/cancel",
      operation: "cancelChart",
      summary: "Cancel a chart that has not ended",
      answer: chartStatusSchema,
      handle: ({ params }) => cancel(services, () => find(params.id)),
    }),
    route({
      method: "delete",
      path: "/v1/charts/:id",
      operation: "deleteChart",
      summary: "Erase a chart that has ended, or cancel one that has not",
      query: deleteQuerySchema,
      answer: removalSchema,
      handle: ({ params, query }) => remove(services, () => find(params.id), query.corrections),
    }),
  ];
}
