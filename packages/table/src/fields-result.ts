import { z } from "zod";
import { fieldSchema } from "./fields.ts";
import { originSchema, type Result, resultSchema } from "./result.ts";

export const fieldsResultSchema = z.object({
  ...resultSchema.pick({ version: true, id: true, stop: true, reason: true, samples: true }).shape,
  origin: originSchema.pick({ file: true, hash: true }),
  fields: z.record(z.string(), fieldSchema),
  ...resultSchema.pick({ notes: true, usage: true, replies: true, review: true }).shape,
});
export type FieldsResult = z.infer<typeof fieldsResultSchema>;

/** A set of fields travels as a result with an empty table. This is what its reader gets. */
export function fieldsResultOf(result: Result): FieldsResult {
  return fieldsResultSchema.parse(result);
}
