import { fieldsResultSchema, originSchema, resultSchema, reviewSchema, stopSchema, usageSchema } from "@unchart/table";
import { z } from "zod";
import { INPUT_ENDINGS } from "./requests.ts";

const count = z.int();
const range = z.object({ low: z.number(), likely: z.number(), high: z.number() });
const metadata = z.record(z.string(), z.unknown());

export const failureSchema = z.object({ code: z.string(), message: z.string(), page: z.int().optional() });

export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
});

export const chartStatusSchema = z.object({
  id: z.string(),
  status: z.enum(["queued", "running", "done", "failed", "cancelled"]),
});
export type ChartStatus = z.infer<typeof chartStatusSchema>;

export const removalSchema = chartStatusSchema.extend({
  status: z.enum([...chartStatusSchema.shape.status.options, "deleted"]),
});
export type Removal = z.infer<typeof removalSchema>;

export const chartSchema = chartStatusSchema.extend({
  result: resultSchema.nullable(),
  error: failureSchema.optional(),
});
export type Chart = z.infer<typeof chartSchema>;

export const fieldsReportSchema = chartSchema.extend({ result: fieldsResultSchema.nullable() });
export type FieldsReport = z.infer<typeof fieldsReportSchema>;

export const repliesSchema = z.array(
  z.object({
    version: z.int(),
    model: z.string(),
    promptVersion: z.int(),
    temperature: z.number().nullable(),
    image: z.string(),
    received: z.iso.datetime(),
    text: z.string(),
    ending: z.string(),
    usage: usageSchema,
  }),
);

export const estimateSchema = z.object({
  charts: count.describe("The distinct charts that still need a model"),
  calls: range,
  inputTokens: range,
  outputTokens: range,
  dollars: range.optional().describe("Where every model has a price"),
  seconds: range.describe("With one sampler"),
});

export const batchSchema = z.object({
  id: z.string(),
  name: z.string().optional(),
  status: z.enum(["running", "paused", "done", "cancelled"]),
  reason: failureSchema.optional().describe("Why the batch is paused, or why a running one waits for its model"),
  restoring: z.boolean().describe("The index is being rebuilt from storage, so counts lag"),
  created: z.iso.datetime(),
  ended: z.iso.datetime().optional(),
  priority: z.int(),
  maxCalls: count.optional(),
  maxDollars: z.number().optional(),
  submitted: count,
  inputs: z
    .object({
      total: count,
      waiting: count,
      running: count,
      charts: count,
      noCharts: count,
      passedOver: count,
      unpacked: count,
      failed: count,
      cancelled: count,
    })
    .describe("What was submitted, and the entries of zips. The rest add up to the total"),
  pages: count,
  charts: z
    .object({
      total: count,
      waiting: count,
      running: count,
      done: count,
      unread: count,
      failed: count,
      cancelled: count,
    })
    .describe("The figures found so far. The rest add up to the total"),
  cells: z.object({ total: count, trusted: count }),
  errors: z.record(z.string(), count).describe("Failed inputs and charts, by code"),
  spent: z.object({
    calls: count,
    inputTokens: count,
    outputTokens: count,
    dollars: z.number(),
    unconfirmedDollars: z.number().describe("The most that calls which stated no usage can have cost"),
  }),
  estimate: estimateSchema.optional(),
  spared: z.string().optional().describe("Why the batch is kept past its retention"),
  webhook: z
    .object({ event: z.string(), tries: count, error: z.string().optional() })
    .optional()
    .describe("The last delivery"),
});
export type Batch = z.infer<typeof batchSchema>;

const entry = {
  key: z.string().describe("Its place in the batch"),
  inputId: z.string().describe("The caller's own id, or else the file's name"),
  metadata,
};

export const batchInputSchema = z.object({
  ...entry,
  file: z.string(),
  hash: z.string().optional(),
  status: z.enum(INPUT_ENDINGS),
  pages: count,
  charts: z.array(z.string()).describe("The keys of its charts"),
  errors: z.array(failureSchema),
});
export type BatchInput = z.infer<typeof batchInputSchema>;

export const chartSummarySchema = z.object({
  ...entry,
  chartId: z.string().describe("As in exports: the same for this figure of this input in every batch"),
  status: z.enum(["open", "done", "failed"]),
  origin: originSchema,
  title: z.string().optional(),
  stop: stopSchema.nullable().optional(),
  review: reviewSchema.optional(),
  doubt: z.number().optional(),
  cells: count,
  trusted: count,
  usage: usageSchema.optional(),
  error: failureSchema.optional(),
});
export type ChartSummary = z.infer<typeof chartSummarySchema>;

export const batchChartSchema = chartSummarySchema.extend({ result: resultSchema.nullable() });
export type BatchChart = z.infer<typeof batchChartSchema>;

export interface Page<T> {
  total: number;
  items: T[];
}

export function pageSchema<T>(item: z.ZodType<T>): z.ZodType<Page<T>> {
  return z.object({ total: count, items: z.array(item) });
}
