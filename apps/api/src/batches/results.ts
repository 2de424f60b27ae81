import { pipeline } from "node:stream/promises";
import {
  type Batch,
  type BatchInput,
  batchChartSchema,
  batchInputSchema,
  type ChartSummary,
  chartSummarySchema,
  chartsQuerySchema,
  exportQuerySchema,
  inputsQuerySchema,
  pageSchema,
} from "@unchart/client";
import { type Exported, exportCharts, MEDIA_TYPES } from "@unchart/pipeline";
import { chartsOf, chartsSince, type Item, loadChart, readFigure, readOutcome, type Services } from "@unchart/queue";
import pMap from "p-map";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";
import { sendFigure, sendTable } from "../send.ts";
import { findBatch, findChart } from "./find.ts";

const READS = { concurrency: 32 };

async function describeInput(services: Services, item: Item): Promise<BatchInput> {
  const outcome = (await readOutcome(services.storage, item))!;
  const { input, hash, status, pages, failures } = outcome;
  const charts = (await chartsOf(services, item.key, outcome)).map(({ key }) => key);
  return {
    key: item.key,
    inputId: input.id,
    metadata: input.metadata,
    file: input.file,
    hash,
    status,
    pages,
    charts,
    errors: failures,
  };
}

async function summarise(services: Services, item: Item): Promise<ChartSummary> {
  const { result: _, ...summary } = (await loadChart(services, item))!;
  return summary;
}

export async function exportOf(
  services: Services,
  { id, restoring }: Batch,
  after: number,
): Promise<{ charts: AsyncIterable<Exported>; cursor: number; metadataFields: string[] }> {
  if (restoring) throw new Problem(503, "restoring", "the batch's index is being rebuilt; try again shortly");
  const { metadataFields } = (await services.batches.record(id))!;
  return { ...(await chartsSince(services, id, after)), metadataFields };
}

/** The routes that give what a batch has found. */
export function batchResultRoutes(services: Services): Route[] {
  const { batches, storage, log } = services;
  return [
    route({
      method: "get",
      path: "/v1/batches/:id/inputs",
      operation: "listInputs",
      summary: "The inputs that ended in one way, with their charts and errors",
      query: inputsQuerySchema,
      answer: pageSchema(batchInputSchema),
      async handle({ params, query: { status, offset, limit } }) {
        const { id } = await findBatch(services, params.id);
        const { total, items } = await batches.ended(id, "input", status, 0, offset, limit);
        return { total, items: await pMap(items, (key) => describeInput(services, { id, key }), READS) };
      },
    }),
    route({
      method: "get",
      path: "/v1/batches/:id/charts",
      operation: "listCharts",
      summary: "Charts that are done, the most doubtful first, or those that failed",
      query: chartsQuerySchema,
      answer: pageSchema(chartSummarySchema),
      async handle({ params, query: { status, after, offset, limit } }) {
        const { id } = await findBatch(services, params.id);
        const isByDoubt = status === "done" && after === undefined;
        const { total, items } = await (isByDoubt
          ? batches.byDoubt(id, offset, limit)
          : batches.ended(id, "chart", status, await batches.ownCursor(id, after ?? 0), offset, limit));
        return { total, items: await pMap(items, (key) => summarise(services, { id, key }), READS) };
      },
    }),
    route({
      method: "get",
      path: "/v1/batches/:id/charts/:key",
      operation: "getBatchChart",
      summary: "A chart with its origin and result",
      answer: batchChartSchema,
      handle: ({ params }) => findChart(services, params),
    }),
    route({
      method: "get",
      path: "/v1/batches/:id/charts/:key/table.csv",
      operation: "getBatchChartTable",
      summary: "A chart's table",
      answer: ["text/csv"],
      handle: async ({ params, response }) => sendTable(await findChart(services, params), response),
    }),
    route({
      method: "get",
      path: "/v1/batches/:id/charts/:key/figure",
      operation: "getBatchChartFigure",
      summary: "The crop that the chart was read from",
      answer: ["image/*"],
      async handle({ params, response }) {
        const { key, result } = await findChart(services, params);
        const figure = result?.figure ?? (await readFigure(storage, { id: params.id!, key }))?.figure;
        await sendFigure(storage, figure, response);
      },
    }),
    route({
      method: "get",
      path: "/v1/batches/:id/export",
      operation: "exportBatch",
      summary: "A row for each cell, or a zip of tables. The header Unchart-Cursor is the next export's `after`",
      query: exportQuerySchema,
      answer: Object.values(MEDIA_TYPES),
      async handle({ params, query: { format, after }, response }) {
        const batch = await findBatch(services, params.id);
        const { id } = batch;
        const { charts, cursor, metadataFields } = await exportOf(services, batch, after);
        response.attachment(`${id}.${format}`).type(MEDIA_TYPES[format]).set("unchart-cursor", String(cursor));
        // A failure cuts the connection, so that no part of an export passes for the whole.
        await pipeline(exportCharts(format, charts, metadataFields), response).catch(({ message }: Error) =>
          log.warn({ batch: id, reason: message }, "export broke off"),
        );
      },
    }),
  ];
}
