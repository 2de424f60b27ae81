import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import {
  auditRequestSchema,
  auditSchema,
  boxingSchema,
  collectionSchema,
  collectionsSchema,
  correctionSchema,
  documentsQuerySchema,
  exportQuerySchema,
  pageQuerySchema,
  pageSchema,
  queueItemSchema,
  queueQuerySchema,
  reviewChartSchema,
  reviewDocumentSchema,
  reviewPageSchema,
  verdictSchema,
} from "@unchart/client";
import { exportCharts, MEDIA_TYPES, overlayOf, withoutExtension } from "@unchart/pipeline";
import { figureSuffix, type Origin } from "@unchart/table";
import type { Response } from "express";
import { z } from "zod";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";
import { sendTable } from "../send.ts";
import { judge, listAudits, startAudit } from "./audits.ts";
import type { Backend, Desk } from "./backend.ts";
import { openChart, viewChart } from "./charts.ts";
import { boxFigure, correct } from "./correct.ts";
import { explained, openSource, pictureOfChart, pictureOfPage } from "./pictures.ts";

type Params = Record<string, string>;
type DeskAt = (params: Params) => Promise<Desk>;

function stemOf(origin: Origin): string {
  return (withoutExtension(basename(origin.file)) || "chart") + figureSuffix(origin);
}

function numberIn(text = "", least: number): number {
  if (!/^\d{1,6}$/.test(text) || Number(text) < least)
    throw new Problem(404, "not-found", `there is no number ${text}`);
  return Number(text);
}

function sendPicture(response: Response, { bytes, mediaType }: { bytes: Uint8Array; mediaType: string }): void {
  response.type(mediaType).send(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
}

function chartRoutes(deskAt: DeskAt): Route[] {
  const path = "/v1/review/:id/charts";
  return [
    route({
      method: "get",
      path,
      operation: "listQueue",
      summary: "The charts at one stage, the most doubtful first",
      query: queueQuerySchema,
      answer: pageSchema(queueItemSchema),
      handle: async ({ params, query }) => (await deskAt(params)).shelf.queue(query),
    }),
    route({
      method: "get",
      path: `${path}/:key`,
      operation: "getReviewChart",
      summary: "A chart's reading, its corrections and their log",
      answer: reviewChartSchema,
      handle: async ({ params }) => viewChart(await deskAt(params), params.key!),
    }),
    route({
      method: "post",
      path: `${path}/:key/corrections`,
      operation: "correctChart",
      summary: "Edit, accept or reject a chart, set its axes, take a rerun, undo or redo",
      body: correctionSchema,
      answer: reviewChartSchema,
      async handle({ params, body }) {
        const desk = await deskAt(params);
        await correct(desk, params.key!, body);
        return viewChart(desk, params.key!);
      },
    }),
    route({
      method: "get",
      path: `${path}/:key/figure`,
      operation: "getReviewFigure",
      summary: "The picture that the chart's marks refer to",
      answer: ["image/*"],
      handle: async ({ params, response }) =>
        sendPicture(response, await pictureOfChart(await deskAt(params), params.key!)),
    }),
    route({
      method: "get",
      path: `${path}/:key/table.csv`,
      operation: "getReviewTable",
      summary: "The chart's table, as corrected",
      answer: ["text/csv"],
      async handle({ params, response }) {
        const { result } = (await openChart(await deskAt(params), params.key!)).standing;
        sendTable({ status: "done", result }, response, `${stemOf(result.origin)}.csv`);
      },
    }),
    route({
      method: "get",
      path: `${path}/:key/overlay.png`,
      operation: "getReviewOverlay",
      summary: "The figure with its axes and marks drawn over it",
      answer: ["image/png"],
      async handle({ params, response }) {
        const desk = await deskAt(params);
        const { result } = (await openChart(desk, params.key!)).standing;
        if (result.fields) throw new Problem(422, "bad-request", "fields have no marks");
        const figure = await pictureOfChart(desk, params.key!);
        const bytes = await overlayOf(desk.backend.pool, figure.bytes, result).catch(explained);
        sendPicture(response.attachment(`${stemOf(result.origin)}.overlay.png`), { bytes, mediaType: "image/png" });
      },
    }),
  ];
}

function documentRoutes(deskAt: DeskAt): Route[] {
  const path = "/v1/review/:id/documents/:key/pages/:page";
  return [
    route({
      method: "get",
      path: "/v1/review/:id/documents",
      operation: "listDocuments",
      summary: "The documents that have charts, have none, or failed",
      query: documentsQuerySchema,
      answer: pageSchema(reviewDocumentSchema),
      handle: async ({ params, query }) => (await deskAt(params)).shelf.documents(query),
    }),
    route({
      method: "get",
      path,
      operation: "getPage",
      summary: "A page's size, and the figures on it",
      answer: reviewPageSchema,
      async handle({ params }) {
        const [desk, page] = [await deskAt(params), numberIn(params.page, 1)];
        const source = await openSource(desk, params.key!);
        const { pages, box } = await pictureOfPage(desk, source, page);
        const figures = source.charts.flatMap(({ key, origin }) =>
          origin.page === page ? [{ key, figure: origin.figure, box: origin.box }] : [],
        );
        return { file: source.file, canBox: source.canBox, pages, box, figures };
      },
    }),
    route({
      method: "get",
      path: `${path}/picture`,
      operation: "getPagePicture",
      summary: "A page as a picture",
      answer: ["image/*"],
      async handle({ params, response }) {
        const desk = await deskAt(params);
        const { image } = await pictureOfPage(desk, await openSource(desk, params.key!), numberIn(params.page, 1));
        sendPicture(response, image);
      },
    }),
    route({
      method: "post",
      path: `${path}/figures`,
      operation: "boxFigure",
      summary: "Measure the figure in a box, as a further chart or in place of the one that is there",
      body: boxingSchema,
      answer: reviewChartSchema,
      async handle({ params, body: { box, by } }) {
        const desk = await deskAt(params);
        return viewChart(desk, await boxFigure(desk, params.key!, numberIn(params.page, 1), box, by));
      },
    }),
  ];
}

function auditRoutes(deskAt: DeskAt): Route[] {
  const path = "/v1/review/:id/audits";
  return [
    route({
      method: "get",
      path,
      operation: "listAudits",
      summary: "The audits, the newest first",
      answer: z.array(auditSchema),
      handle: async ({ params }) => listAudits(await deskAt(params)),
    }),
    route({
      method: "post",
      path,
      operation: "startAudit",
      summary: "Draw a random sample of the trusted cells",
      body: auditRequestSchema,
      answer: auditSchema,
      handle: async ({ params, body }) => startAudit(await deskAt(params), body.size, body.by),
    }),
    route({
      method: "post",
      path: `${path}/:audit/cells/:index`,
      operation: "judgeCell",
      summary: "Say whether a drawn cell is right. A wrong one loses its trust",
      body: verdictSchema,
      answer: auditSchema,
      handle: async ({ params, body }) => judge(await deskAt(params), params.audit!, numberIn(params.index, 0), body),
    }),
  ];
}

/** All that the review page asks for, whichever backend answers. */
export function reviewRoutes(backend: Backend): Route[] {
  const deskAt: DeskAt = async ({ id = "" }) => {
    const shelf = await backend.shelf(id);
    if (!shelf) throw new Problem(404, "not-found", "there is no collection with this id");
    return { backend, shelf };
  };
  return [
    route({
      method: "get",
      path: "/v1/review",
      operation: "listCollections",
      summary: "What there is to review, the newest first",
      query: pageQuerySchema,
      answer: collectionsSchema,
      handle: ({ query }) => backend.collections(query.offset, query.limit),
    }),
    route({
      method: "get",
      path: "/v1/review/:id",
      operation: "getCollection",
      summary: "How far a collection has been read and reviewed",
      answer: collectionSchema,
      handle: async ({ params }) => (await deskAt(params)).shelf.summary(),
    }),
    route({
      method: "get",
      path: "/v1/review/:id/export",
      operation: "exportCollection",
      summary: "A row for each cell, or a zip of tables",
      query: exportQuerySchema.pick({ format: true }),
      answer: Object.values(MEDIA_TYPES),
      async handle({ params, query: { format }, response }) {
        const { charts, metadataFields } = await (await deskAt(params)).shelf.exported();
        response.attachment(`unchart-${params.id}.${format}`).type(MEDIA_TYPES[format]);
        await pipeline(exportCharts(format, charts, metadataFields), response);
      },
    }),
    ...chartRoutes(deskAt),
    ...documentRoutes(deskAt),
    ...auditRoutes(deskAt),
  ];
}
