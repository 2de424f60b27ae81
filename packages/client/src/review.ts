// The schemas of /v1/review. A collection is a batch, the folder under `unchart review`, or the charts sent singly.
import { editSchema, givenAxesSchema, STAGES, sheetSchema } from "@unchart/review";
import { boxSchema, originSchema } from "@unchart/table";
import { z } from "zod";
import { pageQuerySchema } from "./requests.ts";
import { batchSchema, chartSummarySchema, failureSchema } from "./responses.ts";

const LEAST_BOX = 16;

const count = z.int();
const place = originSchema.pick({ file: true, page: true, figure: true, whole: true, panel: true, caption: true });
const by = z.string().trim().min(1).max(100).default("anonymous").describe("Who makes the change, for the log");
const saveId = z
  .string()
  .regex(/^[\w-]{8,64}$/)
  .optional()
  .describe("Of your choosing. A save that is sent again with the same id is made once");

export const queueQuerySchema = pageQuerySchema.extend({
  stage: z.enum([...STAGES, "open", "failed"]).default("waiting"),
});
export type QueueQuery = z.output<typeof queueQuerySchema>;

export const documentsQuerySchema = pageQuerySchema.extend({
  status: z.enum(["charts", "no-charts", "failed"]).default("charts"),
});
export type DocumentsQuery = z.output<typeof documentsQuerySchema>;

export const collectionSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(["batch", "folder", "singles"]),
  busy: z.boolean().describe("The counts are still changing"),
  charts: z.record(queueQuerySchema.shape.stage.unwrap(), count),
  documents: z.record(z.enum(["open", "charts", "no-charts", "failed"]), count),
  cells: z.object({ total: count, trusted: count }),
  chartsPerMinute: z.number().optional(),
  batch: batchSchema.optional(),
});
export type Collection = z.infer<typeof collectionSchema>;

export const collectionsSchema = z.object({
  total: count,
  items: z.array(collectionSchema),
  uploads: z.string().describe("The route that takes a form of files, and answers with their collection's id"),
});
export type Collections = z.infer<typeof collectionsSchema>;

export const queueItemSchema = chartSummarySchema
  .omit({ inputId: true, metadata: true, chartId: true, usage: true })
  .extend({ origin: place, fields: count.optional() });
export type QueueItem = z.infer<typeof queueItemSchema>;

export const reviewChartSchema = z.object({
  ...queueItemSchema.pick({ key: true, status: true, origin: true, review: true, error: true }).shape,
  document: z.string().describe("The key of the document that it is in"),
  sheet: sheetSchema.nullable().describe("While the chart is open, the consensus so far"),
  revision: z.string(),
  hasRerun: z.boolean().describe("The latest reading differs from the one that was reviewed"),
  steps: z.array(z.object({ id: z.string(), by: z.string(), at: z.string(), text: z.string(), undone: z.boolean() })),
  canUndo: z.boolean(),
  canRedo: z.boolean(),
});
export type ReviewChart = z.infer<typeof reviewChartSchema>;

const actionSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("edit"), edits: z.array(editSchema).min(1).max(10_000) }),
  z.strictObject({ type: z.literal("measure"), axes: givenAxesSchema }),
  z.strictObject({ type: z.enum(["undo", "redo", "rerun"]) }),
]);
export type Action = z.infer<typeof actionSchema>;

export const correctionSchema = z.strictObject({
  id: saveId,
  by,
  revision: z.string().describe("Of the chart as you saw it. If it has changed since, the answer is 409"),
  action: actionSchema,
});
export type Correction = z.input<typeof correctionSchema>;

export const boxingSchema = z.strictObject({
  by,
  box: boxSchema
    .refine(({ left, top, right, bottom }) => Math.min(right - left, bottom - top) >= LEAST_BOX, "the box is too small")
    .describe("In the units of the page's `box`"),
});

export const reviewDocumentSchema = z.object({
  key: z.string(),
  file: z.string(),
  charts: count,
  errors: z.array(failureSchema),
});
export type ReviewDocument = z.infer<typeof reviewDocumentSchema>;

export const reviewPageSchema = z.object({
  file: z.string(),
  pages: count,
  box: boxSchema,
  figures: z.array(z.object({ key: z.string(), figure: count, box: boxSchema })),
  canBox: z.boolean(),
});
export type ReviewPage = z.infer<typeof reviewPageSchema>;

const drawnSchema = z.object({
  key: z.string().describe("Of the cell's chart"),
  file: z.string(),
  reading: z.string(),
  address: z.object({ row: z.string(), column: z.string() }),
  row: z.string(),
  column: z.string(),
  value: z.number(),
});
export type Drawn = z.infer<typeof drawnSchema>;

const verdict = z.enum(["right", "wrong"]);

export const auditSchema = z.object({
  id: z.string(),
  by: z.string(),
  at: z.iso.datetime(),
  population: count.describe("The trusted cells that it was drawn from"),
  cells: z.array(drawnSchema.extend({ verdict: verdict.nullable() })),
  judged: count,
  wrong: count,
  low: z.number().describe("With `high`, the 95% interval of the share of trusted cells that are wrong"),
  high: z.number(),
});
export type Audit = z.infer<typeof auditSchema>;

export const auditRequestSchema = z.strictObject({ by, size: z.int().min(1).max(1000).default(100) });

export const verdictSchema = z.strictObject({
  by,
  verdict,
  was: verdict
    .nullable()
    .default(null)
    .describe("The verdict that you saw. If it is another by now, the answer is 409"),
});
export type Verdict = z.input<typeof verdictSchema>;
