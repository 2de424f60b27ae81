import { z } from "zod";
import type { Answer, AskedField } from "./fields.ts";
import type { Measurement } from "./measurement.ts";
import type { Table } from "./table.ts";

/** Only `table`, `fields` and `no-chart` are votes. The rest are failed samples, which still count as calls. */
export const outcomeSchema = z.enum([
  "table",
  "no-chart",
  "no-table",
  "fields",
  "no-fields",
  "cut-off",
  "looping",
  "empty",
  "refused",
]);
export type Outcome = z.infer<typeof outcomeSchema>;

export const usageSchema = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  /** Present when the provider states it or a price was given. */
  dollars: z.number().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

/** One model reply to one figure, parsed. */
export interface Sample {
  /** From 0, in the order in which samples are drawn. */
  number: number;
  model: string;
  outcome: Outcome;
  table?: Table;
  /** In the order in which they were asked for. */
  fields?: Answer[];
  /** Whether the reply kept to the form that it was held to, if any. */
  held?: boolean | undefined;
  usage: Usage;
  /** The storage key of the raw reply. */
  reply: string;
}

/** Everything known about a figure so far. */
export interface Evidence {
  /** Absent when measuring is switched off. */
  measurement?: Measurement;
  /** Present when fields are read instead of a chart. */
  fields?: readonly AskedField[] | undefined;
  /** In any order, possibly with gaps. */
  samples: readonly Sample[];
}
