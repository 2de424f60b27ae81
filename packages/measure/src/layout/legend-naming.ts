import type { Text } from "@unchart/ocr";
import type { Entry } from "./legend-entries.ts";
import { isWordy, type Named } from "./legend-merit.ts";
import { isLegible, type Page, withoutLeader } from "./page.ts";
import { likeSiblings } from "./siblings.ts";
import { readTickLabel } from "./sides.ts";
import { isTwin } from "./swatch.ts";

/** Reads the names of a group's entries, and drops the entries that have none to speak of. */
export async function named<T extends Entry>(page: Page, entries: readonly T[]): Promise<(T & Named)[]> {
  const labels: Text[] = [];
  for (const { lines } of entries) labels.push(await readTickLabel(page, lines, true));
  const all = likeSiblings(labels).map(({ text, confidence, isUnsure }, i): T & Named => ({
    ...entries[i]!,
    name: withoutLeader(text),
    confidence,
    isUnsure,
  }));
  const wordy = all.filter(isWordy);
  // Marks behind a legend read as single characters.
  const isStray = ({ name, shape }: Named): boolean =>
    name.length === 1 && wordy.length >= 2 && wordy.every((entry) => entry.shape !== shape);
  const legible = all.filter(
    (entry) => isLegible({ text: entry.name, confidence: entry.confidence + 0.1 }) && !isStray(entry),
  );
  // A swatch like the others has a series, however badly its name reads.
  const isVouched = (entry: Named): boolean =>
    entry.name !== "" && legible.filter((other) => isTwin(entry, other)).length >= 2;
  return all.filter((entry) => legible.includes(entry) || isVouched(entry));
}
