import { ABSENT, type Answer, normaliseLabel } from "@unchart/table";
import { DEPARTURE_MARK } from "./grammar.ts";
import { lineOfKey } from "./layout.ts";
import { nearestSpan } from "./snap.ts";
import type { Text } from "./text/letters.ts";

const NOTHING = /^(?:|null|none|n\/a)$/i;

/** Numbers are read as text, since 8.60 is not how 8.6 is printed. */
function parseObject(json: string): Record<string, unknown> | undefined {
  const quoted = json.replace(/"(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?/g, (part) =>
    part.startsWith('"') ? part.replace(/\p{Cc}/gu, " ") : `"${part}"`,
  );
  try {
    return JSON.parse(quoted);
  } catch {
    return undefined;
  }
}

function asText(value: unknown): string {
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? Object.values(value).map(asText).join(" ") : String(value);
}

/** What a reply gives for each key, or `undefined` if it holds no JSON object with any of them. */
export function valuesIn(reply: string, keys: readonly string[]): string[] | undefined {
  const object = parseObject(reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1)) ?? {};
  const fold = (key: string): string => normaliseLabel(key).replace(/[ _-]/g, "");
  const loosely = new Map(Object.entries(object).map(([key, value]) => [fold(key), value]));
  if (!keys.some((key) => loosely.has(fold(key)))) return undefined;
  return keys.map((key) => asText(Object.hasOwn(object, key) ? object[key] : loosely.get(fold(key))));
}

/**
 * Finds a model's value in the text. With `snaps`, a near miss takes the text's spelling, unless the model marked it
 * as a departure.
 */
export function answerOf(text: Text, key: string, written: string, snaps: boolean): Answer {
  const spaced = written.replace(/\s+/g, " ").trim();
  const hint = lineOfKey(text, key);
  const asWritten = nearestSpan(text, spaced, hint);
  if (asWritten?.exact) return { value: asWritten.value, grounded: true, boxes: asWritten.boxes };
  const isMarked = spaced.startsWith(DEPARTURE_MARK);
  const value = isMarked ? spaced.slice(1).trim() : spaced;
  if (NOTHING.test(value)) return ABSENT;
  const span = isMarked ? nearestSpan(text, value, hint) : asWritten;
  const grounded = span !== undefined && (span.exact || (snaps && !isMarked));
  return { value: grounded ? span.value : value, grounded, boxes: span?.boxes ?? [] };
}
