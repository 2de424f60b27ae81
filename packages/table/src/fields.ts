import { z } from "zod";
import type { Box } from "./picture.ts";

/** A run of text on one line of a document. */
export interface TextLine {
  text: string;
  /** From 1. */
  page: number;
  /** Points in a PDF, otherwise pixels. A user's own lines may have none. */
  box?: Box | undefined;
}

const pageBoxSchema = z.object({
  page: z.int(),
  left: z.number(),
  top: z.number(),
  right: z.number(),
  bottom: z.number(),
});
export type PageBox = z.infer<typeof pageBoxSchema>;

const answerSchema = z.object({
  /** Null where the document has no such field. */
  value: z.string().nullable(),
  /** Whether the value is a span of the document's text, spaces aside. */
  grounded: z.boolean(),
  /** One for each line of the span. An ungrounded value has those of the text that is nearly the same, if any is. */
  boxes: z.array(pageBoxSchema),
});
/** What one sample, or the layout, says of one field. */
export type Answer = z.infer<typeof answerSchema>;

export const fieldSchema = z.object({
  ...answerSchema.shape,
  /** How many samples gave this value. */
  support: z.int(),
  source: z.enum(["layout", "model", "both", "corrected"]),
  /** The values that lost, the strongest first. */
  others: z.array(z.object({ value: z.string().nullable(), support: z.int() })),
});
export type Field = z.infer<typeof fieldSchema>;

/** A field that is asked for, with the values that stand beside or under its key. */
export interface AskedField {
  key: string;
  layout: Answer[];
}

export const ABSENT: Answer = { value: null, grounded: false, boxes: [] };
