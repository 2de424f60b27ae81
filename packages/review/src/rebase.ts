import { type DoubtCode, doubtsAmong, type Result, trustOf } from "@unchart/table";
import type { Change, Line, Rebase, Sheet } from "./operations.ts";
import { addressOf, keyOf, sheetOf } from "./sheet.ts";
import { columnTwins, rowTwins, type Twins, twinsByName } from "./twins.ts";

interface Carried {
  lines: Line[];
  /** From the old lines' ids to the new. */
  ids: Map<string, string>;
  /** The old ids of lines that were read once, and that the new reading lacks or calls something else. */
  strays: Set<string>;
}

/** A line that has no twin in the new reading stays if a person has put a value in it. */
function carryLines(old: readonly Line[], fresh: readonly Line[], twins: Twins, filled: ReadonlySet<string>): Carried {
  const read = fresh.map((line) => ({ ...line }));
  const carried: Carried = { lines: [...read], ids: new Map(), strays: new Set() };
  let previous: Line | undefined;
  for (const [index, line] of old.entries()) {
    let twin = read[twins[index] ?? -1];
    if (!twin) {
      if (line.removed || !filled.has(line.id)) continue;
      twin = { id: `kept${index}`, name: line.name };
      carried.lines.splice(previous ? carried.lines.indexOf(previous) + 1 : 0, 0, twin);
      if (line.read !== undefined) carried.strays.add(line.id);
    }
    const { name, unit, removed } = line;
    const named = name !== line.read && { name };
    Object.assign(twin, named, unit !== undefined && { unit }, removed && { removed });
    carried.ids.set(line.id, twin.id);
    previous = twin;
  }
  return carried;
}

/** A value that came from a mark's place is only as good as the axis that it was read against. */
function carryChange(change: Change, isSamePicture: boolean, labelDoubts: readonly DoubtCode[]): Change {
  const { value, at, error, doubt } = change;
  const kept = { value, at: isSamePicture ? at : undefined, error };
  if (doubt !== undefined) return { ...kept, doubt, doubtCodes: change.doubtCodes };
  const trust = trustOf(error ? ["placed-earlier", ...labelDoubts] : labelDoubts);
  return { ...kept, doubt: trust.doubt, doubtCodes: trust.doubtCodes };
}

function twinsIn(sheet: Sheet, { reading, why }: Rebase): { rows: Twins; columns: Twins } {
  // A new axis changes values and x alike, so only names are left to go by. And the edits that follow in a log of
  // 0.1.0 refer to lines as that version paired them, which was by name.
  if (why === "axes" || !reading.series)
    return { rows: twinsByName(sheet.rows, reading.rows), columns: twinsByName(sheet.columns, reading.columns) };
  const rows = rowTwins(sheet, reading);
  return { rows, columns: columnTwins(sheet, reading, rows) };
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
export function rebase(sheet: Sheet | undefined, operation: Rebase): Sheet {
  const { reading, axes = {} } = operation;
  const fresh = { ...sheetOf(reading), axes };
  if (!sheet) return fresh;
  if (reading.fields) return rebaseFields(sheet, reading);
  const entered = Object.entries(sheet.changes).flatMap(([key, change]) =>
    change.value === undefined ? [] : [{ ...addressOf(key), change }],
  );
  const filled = entered.filter(({ change }) => change.value !== null);
  const twins = twinsIn(sheet, operation);
  const rows = carryLines(sheet.rows, fresh.rows, twins.rows, new Set(filled.map(({ row }) => row)));
  const columns = carryLines(sheet.columns, fresh.columns, twins.columns, new Set(filled.map(({ column }) => column)));
  const isSamePicture = sheet.reading.figure?.hash === reading.figure?.hash;
  const changes = entered.flatMap(({ change, ...old }) => {
    const [row, column] = [rows.ids.get(old.row), columns.ids.get(old.column)];
    // The new reading may well have the same cell under other labels.
    const doubts = doubtsAmong([
      rows.strays.has(old.row) && "row-label",
      columns.strays.has(old.column) && "series-name",
    ]);
    return row && column ? [[keyOf({ row, column }), carryChange(change, isSamePicture, doubts)]] : [];
  });
  const kept = { labels: sheet.labels, changes: Object.fromEntries(changes) };
  return { ...fresh, ...kept, rows: rows.lines, columns: columns.lines };
}
