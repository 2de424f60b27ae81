import { DEPARTURE_MARK } from "@unchart/guidance";
import { CHART_KINDS, MARK_KINDS, NO_CHART } from "@unchart/table";

/** Part of every kept reply's key, as the prompt itself is. Raise it only to have every reply paid for again. */
export const PROMPT_VERSION = 1;

/**
 * Asks for a bare table, which is all that a grammar allows or a small model manages. It was 0.1.0's only prompt, and
 * the replies kept from then are found by it, so its wording must stay.
 */
export const TABLE_PROMPT = `Read the data of this chart and write it as a tab-separated table in one \`\`\`tsv block.

- The header row names the category or x axis, then each series as the chart names it.
- Then one row for each category, date or x value, in the chart's order, starting with its label as printed. Include the points between labelled ticks. For a pie, give a row per slice; for scatter or a curve, a row per point.
- Copy a value that is printed. Otherwise estimate it from the axis as exactly as you can.
- Write plain numbers with a decimal point, in the axis's own unit, with a multiplier on the axis applied: 40k is 40000, 35% is 35.
- In a stack, give each segment's own size, not the running total. Leave out error bars and trend lines.
- Write nan where a series has no value.

If the picture holds no chart, answer only: ${NO_CHART}`;

export const CHART_PROMPT = `Read the data of this chart. First describe it, with one line for its kind and one for each series:

kind: KIND
series: NAME | MARK | UNIT

KIND is one of ${CHART_KINDS.join(", ")}. MARK is one of ${MARK_KINDS.filter((mark) => mark !== "fit").join(", ")}. UNIT is the series' own, as its axis or the subtitle prints it; leave it empty if none is printed.

Then write the data as a tab-separated table in one \`\`\`tsv block.

- The header row names the category or x axis, then each series as the chart names it.
- Then one row for each category, date or x value, in the chart's order, starting with its label as printed. Include the points between labelled ticks. For a pie, give a row per slice; for scatter or a curve, a row per point; for a forest plot, a row per study; for a survival curve, a row at its start, after each drop and at its end.
- On a time axis, write dates as 2023, 2023-Q2, 2023-06, 2023-06-15, 2023-06-15T19:00 or 19:00. Where the printed label differs, keep it and add the date: Jun-23 [2023-06]. Never add a year that the chart does not state.
- Copy a value that is printed. Otherwise estimate it from the axis as exactly as you can.
- Write plain numbers with a decimal point, in the axis's own unit, with a multiplier on the axis applied: 40k is 40000, 35% is 35.
- After a value that has an error bar, give the bar's ends: 3.5 [3.1 to 3.9]. An arm that is not drawn ends at the value. A bar along x follows the row's x in the same way.
- A box takes five columns, headed "NAME: min", "NAME: q1", "NAME: median", "NAME: q3" and "NAME: max".
- In a stack, give each segment's own size, not the running total. Leave out trend lines and fitted curves that run through plotted points.
- Write nan where a series has no value.

If the picture holds no chart, answer only: ${NO_CHART}`;

/** For a model under a grammar, which has to know the labels that it is held to. Nothing with a digit in it is shown. */
export function chartPromptWith(wording: readonly string[]): string {
  const words = [...new Set(wording.filter((text) => !/\p{N}/u.test(text)))];
  return `${TABLE_PROMPT}

OCR read these words in the chart: ${JSON.stringify(words)}
If a label is missing from them or misread, write it as it should be, with ${DEPARTURE_MARK} in front.`;
}

/** With no `rows` of text, the model has only the pictures. */
function withText(request: string, rows: readonly string[]): string {
  if (rows.length === 0) return request;
  return `OCR read this text in the document:

${rows.join("\n")}

${request} If OCR misread a value, write it as printed, with ${DEPARTURE_MARK} in front.`;
}

export function fieldsPrompt(keys: readonly string[], rows: readonly string[]): string {
  const request = `Extract these fields from the document as one JSON object: ${keys.map((key) => JSON.stringify(key)).join(", ")}.
Each value is a string, copied exactly as printed and without its label, or null if the document does not have it.`;
  return withText(request, rows);
}

export function valuePrompt(key: string, rows: readonly string[]): string {
  const request = `What is the document's ${JSON.stringify(key)}?
Answer with the value alone, copied exactly as printed and without its label, or with nothing if the document does not have it.`;
  return withText(request, rows);
}
