import { z } from "zod";

export const EXPORT_FORMATS = ["csv", "jsonl", "parquet", "zip"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const INPUT_ENDINGS = ["charts", "no-charts", "passed-over", "unpacked", "failed"] as const;
export type InputEnding = (typeof INPUT_ENDINGS)[number];

const priority = z.int().min(1).max(100).describe("The batch's share of the workers, against other batches");
const maxCalls = z.int().min(0).describe("The batch pauses rather than make more model calls");
const maxDollars = z.number().min(0).describe("The batch pauses rather than risk spending more");
const cursor = z.int().min(0).describe("Only what has finished or changed since this cursor");
const page = {
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).max(1000).default(50),
};

export const submitOptionsSchema = z.strictObject({
  name: z.string().max(1024).optional().describe("Of the batch, and of a file that is sent as the body"),
  prefix: z.string().optional().describe("Reads every file below this folder or s3://bucket/prefix on the server"),
  base: z.string().optional().describe("The folder, S3 prefix or URL that relative sources in the manifest start from"),
  priority: priority.default(10),
  maxCalls: maxCalls.optional(),
  maxDollars: maxDollars.optional(),
  estimate: z.boolean().default(false).describe("Finds the charts, then pauses with an estimate before any call"),
  webhook: z
    .url({ protocol: /^https?$/ })
    .max(2048)
    .optional()
    .describe("Is told when the batch is done, paused or cancelled"),
});
export type SubmitOptions = z.input<typeof submitOptionsSchema>;

export const changesSchema = z.strictObject({
  priority: priority.optional(),
  maxCalls: maxCalls.nullable().optional(),
  maxDollars: maxDollars.nullable().optional(),
});
export type Changes = z.input<typeof changesSchema>;

export const retrySchema = z.strictObject({
  codes: z.array(z.string()).optional().describe("Only failures with these codes"),
});

export const deleteQuerySchema = z.object({
  corrections: z
    .enum(["erase", "keep"])
    .optional()
    .describe("What becomes of people's corrections. If there are any, it must be said"),
});
export type DeleteQuery = z.input<typeof deleteQuerySchema>;
export type CorrectionsChoice = NonNullable<DeleteQuery["corrections"]>;

export const statusQuerySchema = z.strictObject({
  wait: z.number().min(0).max(300).default(0).describe("Seconds for which to hold the answer while the batch runs"),
});

export const pageQuerySchema = z.strictObject(page);
export type PageQuery = z.input<typeof pageQuerySchema>;

export const inputsQuerySchema = z.strictObject({ status: z.enum(INPUT_ENDINGS).default("failed"), ...page });
export type InputsQuery = z.input<typeof inputsQuerySchema>;

export const chartsQuerySchema = z.strictObject({
  status: z.enum(["done", "failed"]).default("done"),
  after: cursor.optional().describe("Lists charts in the order of their changes since this cursor, not by doubt"),
  ...page,
});
export type ChartsQuery = z.input<typeof chartsQuerySchema>;

export const exportQuerySchema = z.strictObject({
  format: z.enum(EXPORT_FORMATS).default("csv"),
  after: cursor.default(0),
});
export type ExportQuery = z.input<typeof exportQuerySchema>;

export const uploadQuerySchema = z.object({ name: z.string().optional().describe("The file's name") });
