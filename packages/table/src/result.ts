/**
 * Glossary
 * - document: one input file. A lone image is a document with one figure.
 * - figure: one chart's picture.
 * - measurement: what the figure's pixels say.
 * - sample: what one model call says.
 * - consensus: the table that the measurement and the samples so far support.
 * - result: the last consensus, with why reading stopped.
 * - reading: a result as the machine gave it, before anyone's corrections.
 */
import { z } from "zod";
import { DOUBT_CODES } from "./doubts.ts";
import { fieldSchema } from "./fields.ts";
import { CHART_KINDS, MARK_KINDS, STATISTICS } from "./kinds.ts";
import { outcomeSchema, usageSchema } from "./sample.ts";
import type { Table } from "./table.ts";

export const RESULT_VERSION = 1;

export const pairSchema = z.tuple([z.number(), z.number()]);
export const boxSchema = z.object({ left: z.number(), top: z.number(), right: z.number(), bottom: z.number() });
const scale = z.object({
  log: z.boolean(),
  offset: z.number(),
  slope: z.number(),
  knots: z
    .array(z.tuple([z.number(), z.number()]))
    .min(2)
    .optional(),
});

export const doubtCodeSchema = z.enum(DOUBT_CODES);

export const seriesSchema = z.object({
  name: z.string(),
  /** False when the chart prints no name for the series, and `name` stands in for one. */
  named: z.boolean(),
  unit: z.string().optional(),
  /** Which of `axes.valueScales` it is read against. Absent, like `mark`, where that is not known. */
  axis: z.int().optional(),
  mark: z.enum(MARK_KINDS).optional(),
  /** Indexes into `columns`: one for each statistic that the series has. */
  columns: z.array(z.int()),
});
export type SeriesInfo = z.infer<typeof seriesSchema>;

// What 0.1.0 stored lacks `series`, `statistic`, `valueTrusted` and `doubtCodes`, so they are optional here.
// `upgraded` fills them in.
export const cellSchema = z.object({
  row: z.string(),
  column: z.string(),
  /** Indexes into `rows` and `columns`, since labels may repeat. */
  rowIndex: z.int(),
  columnIndex: z.int(),
  /** The series' name. `column` adds the statistic to it, where that is not `value`. */
  series: z.string().optional(),
  statistic: z.enum(STATISTICS).optional(),
  xDate: z.string().optional(),
  xValue: z.number().optional(),
  value: z.number(),
  /** The 90% interval of our reading, which is not the chart's error bar. */
  low: z.number(),
  high: z.number(),
  source: z.enum(["printed", "vector", "measured", "model", "corrected"]),
  /** The number is right, whatever its labels are. */
  valueTrusted: z.boolean().optional(),
  /** The number, its x, its series and its error bars are all right. */
  trusted: z.boolean(),
  doubtCodes: z.array(doubtCodeSchema).optional(),
  /** Why the cell is not trusted, in words. */
  doubt: z.string().optional(),
  relativeMad: z.number(),
  support: z.int(),
  /** What each of those samples gave, from the lowest to the highest. */
  votes: z.array(z.number()).optional(),
  at: pairSchema.optional(),
  /** What the pixels say, where the value came from elsewhere and differs. */
  measured: z.number().optional(),
  errorBar: pairSchema.optional(),
  xErrorBar: pairSchema.optional(),
  /** True when a person has vouched for the value. */
  checked: z.boolean().optional(),
  /** The value that was read, where a person has replaced it. */
  original: z.number().optional(),
});
export type Cell = z.infer<typeof cellSchema>;

export const consensusSchema = z.object({
  kind: z.enum(CHART_KINDS).optional(),
  title: z.string().optional(),
  unit: z.string().optional(),
  xName: z.string(),
  rows: z.array(z.string()),
  columns: z.array(z.string()),
  series: z.array(seriesSchema).optional(),
  cells: z.array(cellSchema),
  uncertainty: z.number(),
  /** The cells' `relativeMad`, summed up. */
  spread: z.object({ mean: z.number(), median: z.number(), max: z.number() }),
  /** What a reader of the table should know, such as a mended factor or rows read at every step. */
  notes: z.array(z.string()),
  /** Present, with an empty table, when fields were read instead of a chart. */
  fields: z.record(z.string(), fieldSchema).optional(),
});
export type Consensus = z.infer<typeof consensusSchema>;

export const stopSchema = z.enum(["agreed", "converged", "measured", "max-samples", "budget", "unread", "entered"]);
export type Stop = z.infer<typeof stopSchema>;

export const originSchema = z.object({
  file: z.string(),
  /** SHA-256 of the file. */
  hash: z.string(),
  page: z.int(),
  figure: z.int(),
  /** On the page: points in a PDF, otherwise pixels. */
  box: boxSchema,
  /** True when the figure is the whole file. */
  whole: z.boolean(),
  /** The letter or number that the figure prints for this panel, such as "b". */
  panel: z.string().optional(),
  caption: z.string().optional(),
  /** The line under a chart that credits its data. */
  sourceNote: z.string().optional(),
});
export type Origin = z.infer<typeof originSchema>;

/** What tells a figure's files from those of the other figures in its document. */
export function figureSuffix({ whole, page, figure }: Origin): string {
  return whole ? "" : `.p${page}.f${figure}`;
}

export const reviewSchema = z.object({
  /** `corrected` until a person accepts or rejects the chart as a whole. */
  status: z.enum(["corrected", "accepted", "rejected"]),
  /** Who made the last change, and when. */
  by: z.string(),
  at: z.iso.datetime(),
  /** The id of the latest reading. It is absent for a figure that only a person found. */
  latest: z.string().optional(),
  /** True when that reading differs from the one that was reviewed, and nobody has looked since. */
  outdated: z.boolean(),
});
export type Review = z.infer<typeof reviewSchema>;

export const resultSchema = z.object({
  version: z.literal(RESULT_VERSION),
  /** Derived from the figure's content and the settings. */
  id: z.string(),
  /** Null while the chart is still being read. */
  stop: stopSchema.nullable(),
  /** Why the chart went unread. */
  reason: z.string().optional(),
  samples: z.int(),
  origin: originSchema.optional(),
  ...consensusSchema.shape,
  /** The picture that `at` refers to. */
  figure: z.object({ hash: z.string(), mediaType: z.string(), width: z.int(), height: z.int() }).optional(),
  axes: z
    .object({
      plot: boxSchema,
      horizontal: z.boolean(),
      xScale: scale.optional(),
      valueScales: z.array(scale),
      toFigure: z.tuple([z.number(), z.number(), z.number(), z.number(), z.number(), z.number()]),
    })
    .optional(),
  usage: usageSchema,
  replies: z.array(z.object({ model: z.string(), outcome: outcomeSchema, usage: usageSchema, key: z.string() })),
  /** Present once a person has changed or judged the result. */
  review: reviewSchema.optional(),
});
export type Result = z.infer<typeof resultSchema>;

/** Whether there is a table to hand out. */
export function hasTable({ cells, review }: Result): boolean {
  return cells.length > 0 && review?.status !== "rejected";
}

export function tableOf({ xName, columns, cells }: Consensus): Table {
  const table: Table = { xName, series: columns.map((name) => ({ name, points: [] })) };
  for (const { row, rowIndex, columnIndex, value } of cells) {
    table.series[columnIndex]!.points.push({ x: row, slot: rowIndex, value });
  }
  return table;
}
