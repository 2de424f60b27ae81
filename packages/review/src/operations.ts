/**
 * Glossary
 * - edit: one change that a person makes to a table.
 * - entry: the operations of one save. A page's entries are its log, which only grows.
 * - thread: the entries that concern one figure.
 * - sheet: a reading with the edits made to it so far.
 */
import { doubtCodeSchema, type GivenAxes, pairSchema, type Result, resultSchema } from "@unchart/table";
import { z } from "zod";

const id = z.string().regex(/^\w{1,32}$/);
const name = z.string().max(1000);
const cell = { row: id, column: id };
const line = { of: z.enum(["rows", "columns"]), id };
const tick = z.object({ at: pairSchema, value: z.number() });
const axis = z.object({ kind: z.enum(["linear", "log"]), ticks: z.tuple([tick, tick]) }).optional();

export const givenAxesSchema: z.ZodType<GivenAxes> = z.strictObject({ x: axis, y: axis, y2: axis });

export const editSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("set"),
    ...cell,
    value: z.number().nullable().describe("Null empties the cell"),
    at: pairSchema.optional(),
    error: z.number().min(0).optional().describe("Half the interval of a value that comes from placing its mark"),
  }),
  z.strictObject({ type: z.literal("confirm"), ...cell }),
  z.strictObject({
    type: z.literal("doubt"),
    ...cell,
    why: name,
    codes: z.array(doubtCodeSchema).min(1).optional().describe("By default, judged-wrong"),
  }),
  z.strictObject({ type: z.literal("add"), ...line, name, after: id.nullable().describe("Null puts it first") }),
  z.strictObject({ type: z.literal("rename"), ...line, name }),
  z.strictObject({ type: z.literal("unit"), id: id.describe("A column of the series"), name }),
  z.strictObject({ type: z.literal("remove"), ...line }),
  z.strictObject({ type: z.literal("label"), of: z.enum(["title", "unit", "xName"]), name }),
  z.strictObject({ type: z.literal("field"), key: name, value: z.string().max(10_000).nullable() }),
  z.strictObject({ type: z.literal("judge"), verdict: z.enum(["accepted", "rejected"]).nullable() }),
]);
export type Edit = z.infer<typeof editSchema>;

/** Puts a reading under the edits. The log holds it whole, so that nothing else is needed to replay them. */
export interface Rebase {
  type: "rebase";
  why: "first" | "axes" | "boxed" | "rerun";
  reading: Result;
  axes?: GivenAxes;
}

export type Operation = Edit | Rebase | { type: "undo" | "redo" };

export interface Entry {
  version: 1;
  id: string;
  thread: string;
  by: string;
  at: string;
  /** The id of the machine's latest reading at the time. */
  latest?: string | undefined;
  operations: Operation[];
}

const lineSchema = z.object({
  id: z.string(),
  name: z.string(),
  read: z.string().optional().describe("Its name in the reading. A line that a person added has none"),
  unit: z.string().optional().describe("Of a column's series, where a person has set it"),
  removed: z.boolean().optional(),
});
/** A row or a column. Those of the reading have their index as their id. */
export type Line = z.infer<typeof lineSchema>;

const changeSchema = z.object({
  value: z.number().nullable().optional(),
  at: pairSchema.optional(),
  error: z.number().optional(),
  confirmed: z.boolean().optional(),
  doubt: z.string().optional(),
  doubtCodes: z.array(doubtCodeSchema).optional(),
});
export type Change = z.infer<typeof changeSchema>;

export const sheetSchema = z.object({
  reading: resultSchema,
  axes: givenAxesSchema,
  rows: z.array(lineSchema),
  columns: z.array(lineSchema),
  changes: z.record(z.string(), changeSchema).describe("By ROW:COLUMN"),
  labels: z.object({ title: z.string(), unit: z.string(), xName: z.string() }).partial(),
  fields: z.record(z.string(), z.string().nullable()),
  verdict: z.enum(["accepted", "rejected"]).nullable(),
});
export type Sheet = z.infer<typeof sheetSchema>;
