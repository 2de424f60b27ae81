import { normaliseLabel, type Result } from "@unchart/table";
import type { Change, Line, Rebase, Sheet } from "./operations.ts";
import { addressOf, keyOf, sheetOf } from "./sheet.ts";

const PLACED_EARLIER = "its mark was placed before the chart was read again";

interface Carried {
  lines: Line[];
  /** From the old lines' ids to the new. */
  ids: Map<string, string>;
}

/** A line keeps its place in a new reading by its name. One that lost it stays if a person has put a value in it. */
function carryLines(old: readonly Line[], fresh: readonly Line[], filled: ReadonlySet<string>): Carried {
  const free = new Map<string, Line[]>();
  const lines = fresh.map((line) => ({ ...line }));
  for (const line of lines) free.set(normaliseLabel(line.name), [...(free.get(normaliseLabel(line.name)) ?? []), line]);
  const claim = (name: string | undefined): Line | undefined =>
    name === undefined ? undefined : free.get(normaliseLabel(name))?.shift();
  const twins = old.map(({ read }) => claim(read));
  const ids = new Map<string, string>();
  let previous: Line | undefined;
  for (const [index, line] of old.entries()) {
    let twin = twins[index] ?? (line.removed ? undefined : claim(line.name));
    if (twin) Object.assign(twin, line.name !== line.read && { name: line.name }, line.removed && { removed: true });
    else if (!line.removed && filled.has(line.id)) {
      twin = { id: `kept${index}`, name: line.name };
      lines.splice(previous ? lines.indexOf(previous) + 1 : 0, 0, twin);
    } else continue;
    ids.set(line.id, twin.id);
    previous = twin;
  }
  return { lines, ids };
}

/** A value that came from a mark's place is only as good as the axis that it was read against. */
function carryChange({ value, at, error, doubt }: Change, isSamePicture: boolean): Change {
  return { value, at: isSamePicture ? at : undefined, error, doubt: doubt ?? (error ? PLACED_EARLIER : undefined) };
}

/** Fields that a person has accepted stay as they were. The acceptance does not reach a field that is new. */
function rebaseFields(sheet: Sheet, reading: Result): Sheet {
  const [before, after] = [sheet.reading.fields ?? {}, reading.fields ?? {}];
  const isKnown = (key: string): boolean => Object.hasOwn(before, key);
  const keys = Object.keys(after);
  const isKept = (key: string): boolean => sheet.verdict === "accepted" && isKnown(key);
  const fields = Object.fromEntries(keys.map((key) => [key, isKept(key) ? before[key]! : after[key]!]));
  return { ...sheet, reading: { ...reading, fields }, verdict: keys.every(isKnown) ? sheet.verdict : null };
}

/** Carries over what a person has entered. What they merely confirmed or accepted was another number, and is dropped. */
export function rebase(sheet: Sheet | undefined, { reading, axes = {} }: Rebase): Sheet {
  const fresh = { ...sheetOf(reading), axes };
  if (!sheet) return fresh;
  if (reading.fields) return rebaseFields(sheet, reading);
  const entered = Object.entries(sheet.changes).flatMap(([key, change]) =>
    change.value === undefined ? [] : [{ ...addressOf(key), change }],
  );
  const filled = entered.filter(({ change }) => change.value !== null);
  const rows = carryLines(sheet.rows, fresh.rows, new Set(filled.map(({ row }) => row)));
  const columns = carryLines(sheet.columns, fresh.columns, new Set(filled.map(({ column }) => column)));
  const isSamePicture = sheet.reading.figure?.hash === reading.figure?.hash;
  const changes = entered.flatMap(({ change, ...old }) => {
    const [row, column] = [rows.ids.get(old.row), columns.ids.get(old.column)];
    return row && column ? [[keyOf({ row, column }), carryChange(change, isSamePicture)]] : [];
  });
  const kept = { labels: sheet.labels, changes: Object.fromEntries(changes) };
  return { ...fresh, ...kept, rows: rows.lines, columns: columns.lines };
}
