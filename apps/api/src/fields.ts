import {
  type ChartStatus,
  chartStatusSchema,
  deleteQuerySchema,
  type FieldsReport,
  fieldsReportSchema,
  removalSchema,
  uploadQuerySchema,
} from "@unchart/client";
import { fieldsPlan, formatOfFile, isId, planFields, planOf, readLines, UnchartError } from "@unchart/pipeline";
import { reportSingle, type Services } from "@unchart/queue";
import { fieldsResultOf } from "@unchart/table";
import { z } from "zod";
import { Problem } from "./problem.ts";
import { type Route, route } from "./route.ts";
import { cancel, remove, startSingle } from "./singles.ts";
import { type Received, withUploads } from "./upload.ts";

const UPLOAD = { bytes: 128 * 2 ** 20, files: 2 };

const querySchema = uploadQuerySchema.extend({
  field: z
    .union([z.string(), z.array(z.string())], "name the fields in the query, as ?field=date&field=total")
    .describe("A field to read; repeat it for each"),
});

/** The document is told from the OCR lines by its content, so the parts may have any names and order. */
async function sortUploads(files: readonly Received[]): Promise<[document: Received, lines: Received | undefined]> {
  if (!files.some(({ size }) => size > 0))
    throw new Problem(400, "no-file", "send the document as the request's body, or as a multipart file");
  const formats = await Promise.all(files.map(({ path }) => formatOfFile(path)));
  const documents = files.filter((_, index) => formats[index] && formats[index] !== "ZIP");
  if (documents.length !== 1)
    throw new Problem(415, "unsupported", "send one image or PDF; with curl, use --data-binary @FILE");
  return [documents[0]!, files.find((file) => file !== documents[0])];
}

function asBadRequest(error: unknown): never {
  throw error instanceof UnchartError && error.code === "bad-usage"
    ? new Problem(400, "bad-request", error.message)
    : error;
}

export function fieldsRoutes(services: Services): Route[] {
  const usual = planOf(services.configuration);

  async function submit(files: readonly Received[], keys: string[]): Promise<ChartStatus> {
    const [document, own] = await sortUploads(files);
    const lines = own && (await readLines(own.path, own.name));
    const request = { keys, lines };
    return startSingle(services, document, fieldsPlan(usual, request), (storage) =>
      planFields(usual, document.hash, request, storage),
    );
  }

  async function find(id = ""): Promise<FieldsReport> {
    const report = isId(id) ? await reportSingle(services, id) : undefined;
    if (!report || (report.result && !report.result.fields))
      throw new Problem(404, "not-found", "there are no fields with this id");
    return { ...report, result: report.result && fieldsResultOf(report.result) };
  }

  return [
    route({
      method: "post",
      path: "/v1/fields",
      operation: "submitFields",
      summary: "Read named fields from one document; a second multipart file holds your own OCR lines",
      query: querySchema,
      accepts: ["application/octet-stream", "multipart/form-data"],
      status: 202,
      answer: chartStatusSchema,
      async handle({ query, request, response }) {
        const accepted = await withUploads(request, UPLOAD, (files) => submit(files, [query.field].flat())).catch(
          asBadRequest,
        );
        response.location(`/v1/fields/${accepted.id}`);
        return accepted;
      },
    }),
    route({
      method: "get",
      path: "/v1/fields/:id",
      operation: "getFields",
      summary: "The status of a set of fields, and their values or the vote so far",
      answer: fieldsReportSchema,
      handle: ({ params }) => find(params.id),
    }),
    route({
      method: "post",
      path: "/v1/fields/:id/cancel",
      operation: "cancelFields",
      summary: "Cancel a set of fields that has not ended",
      answer: chartStatusSchema,
      handle: ({ params }) => cancel(services, () => find(params.id)),
    }),
    route({
      method: "delete",
      path: "/v1/fields/:id",
      operation: "deleteFields",
      summary: "Erase a set of fields that has ended, or cancel one that has not",
      query: deleteQuerySchema,
      answer: removalSchema,
      handle: ({ params, query }) => remove(services, () => find(params.id), query.corrections),
    }),
  ];
}
