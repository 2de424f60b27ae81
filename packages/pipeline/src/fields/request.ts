import { putJson, type Storage } from "@unchart/storage";
import type { TextLine } from "@unchart/table";
import { UnchartError } from "../failure.ts";
import { hashOf, idOf, keys } from "../identity.ts";
import type { Plan } from "../task.ts";

const MOST_KEYS = 100;
const LONGEST_KEY = 100;

export interface FieldsRequest {
  keys: readonly string[];
  /** The caller's own OCR, which replaces ours and any text layer. */
  lines?: readonly TextLine[] | undefined;
}

/** The keys without repeats or the spaces around them. */
export function checkKeys(given: readonly unknown[]): string[] {
  const names = [...new Set(given.map((key) => (typeof key === "string" ? key.trim() : "")))];
  if (names.length === 0 || names.length > MOST_KEYS)
    throw new UnchartError("bad-usage", `name from 1 to ${MOST_KEYS} fields`);
  if (names.some((key) => key === "" || key.length > LONGEST_KEY || /[\p{Cc}\p{Cs}]/u.test(key)))
    throw new UnchartError("bad-usage", `a field's name is one line of 1 to ${LONGEST_KEY} characters`);
  if (names.includes("__proto__")) throw new UnchartError("bad-usage", "a field cannot be named __proto__");
  return names;
}

export function fieldsPlan(plan: Plan, request: FieldsRequest): Plan {
  const fields = { keys: checkKeys(request.keys), lines: request.lines && hashOf(JSON.stringify(request.lines)) };
  return { ...plan, fields, recipe: idOf(plan.recipe, fields) };
}

/** The plan for these fields of one document. Its lines go to storage, since a plan travels through Redis. */
export async function planFields(
  plan: Plan,
  documentHash: string,
  request: FieldsRequest,
  storage: Storage,
): Promise<Plan> {
  const planned = fieldsPlan(plan, request);
  const { lines } = planned.fields!;
  if (lines) await putJson(storage, keys.givenLines(documentHash, lines), request.lines);
  return planned;
}
