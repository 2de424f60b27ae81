import { type Cell, type Result, upgraded } from "@unchart/table";
import type { Change, Edit, Line, Sheet } from "./operations.ts";
import { withSeriesName, withSeriesUnit } from "./series.ts";

export interface Address {
  row: string;
  column: string;
}

export function keyOf({ row, column }: Address): string {
  return `${row}:${column}`;
}

export function addressOf(key: string): Address {
  const [row = "", column = ""] = key.split(":");
  return { row, column };
}

export function sheetOf(reading: Result): Sheet {
  const linesOf = (names: string[]): Line[] => names.map((name, index) => ({ id: String(index), name, read: name }));
  const [rows, columns] = [linesOf(reading.rows), linesOf(reading.columns)];
  return { reading: upgraded(reading), axes: {}, rows, columns, changes: {}, labels: {}, fields: {}, verdict: null };
}

export function shown(lines: readonly Line[]): Line[] {
  return lines.filter(({ removed }) => !removed);
}

const indexes = new WeakMap<Result, Map<string, Cell>>();

/** The cell as it was read. */
export function readAt({ reading }: Sheet, address: Address): Cell | undefined {
  if (!indexes.has(reading))
    indexes.set(reading, new Map(reading.cells.map((cell) => [`${cell.rowIndex}:${cell.columnIndex}`, cell])));
  return indexes.get(reading)!.get(keyOf(address));
}

export function valueIn(sheet: Sheet, address: Address): number | null {
  const changed = sheet.changes[keyOf(address)]?.value;
  return changed === undefined ? (readAt(sheet, address)?.value ?? null) : changed;
}

/** Why the edit does not fit the sheet, or `undefined` if it does. */
export function faultOfEdit(sheet: Sheet, edit: Edit): string | undefined {
  const { fields } = sheet.reading;
  const lacks = (of: "rows" | "columns", id: string): string | undefined =>
    sheet[of].some((line) => line.id === id && !line.removed) ? undefined : `there is no ${of.slice(0, -1)} ${id}`;
  if (edit.type === "judge") return undefined;
  if (edit.type === "field") return Object.hasOwn(fields ?? {}, edit.key) ? undefined : `there is no field ${edit.key}`;
  if (fields) return "fields have no table";
  if (edit.type === "label") return undefined;
  if (edit.type === "unit") return lacks("columns", edit.id);
  if (edit.type === "add") {
    if (sheet[edit.of].some(({ id }) => id === edit.id)) return `the id ${edit.id} is taken`;
    return edit.after === null ? undefined : lacks(edit.of, edit.after);
  }
  if ("of" in edit) return lacks(edit.of, edit.id);
  const isEmpty = edit.type !== "set" && valueIn(sheet, edit) === null;
  return lacks("rows", edit.row) ?? lacks("columns", edit.column) ?? (isEmpty ? "the cell is empty" : undefined);
}

function withoutDoubts(changes: Sheet["changes"]): Sheet["changes"] {
  return Object.fromEntries(Object.entries(changes).map(([key, { doubt: _, ...rest }]) => [key, rest]));
}

/** Cells are changed in place, since copying them all for each edit would be quadratic. */
function changesOf(sheet: Sheet, edit: Edit): Partial<Sheet> {
  function cell(address: Address, change: (before: Change) => Change): Partial<Sheet> {
    sheet.changes[keyOf(address)] = change(sheet.changes[keyOf(address)] ?? {});
    return {};
  }
  const line = (of: "rows" | "columns", id: string, change: Partial<Line>): Partial<Sheet> => ({
    [of]: sheet[of].map((each) => (each.id === id ? { ...each, ...change } : each)),
  });
  switch (edit.type) {
    case "set":
      return cell(edit, ({ at }) => ({ value: edit.value, at: edit.at ?? at, error: edit.error }));
    case "confirm":
      return cell(edit, ({ doubt: _, ...rest }) => ({ ...rest, confirmed: true }));
    case "doubt":
      return {
        ...cell(edit, (before) => ({ ...before, confirmed: false, doubt: edit.why, doubtCodes: edit.codes })),
        verdict: null,
      };
    case "add": {
      const place = sheet[edit.of].findIndex(({ id }) => id === edit.after) + 1;
      return { [edit.of]: sheet[edit.of].toSpliced(place, 0, { id: edit.id, name: edit.name }) };
    }
    case "rename":
      if (edit.of === "columns") return { columns: withSeriesName(sheet, edit.id, edit.name) };
      return line(edit.of, edit.id, { name: edit.name });
    case "unit":
      return { columns: withSeriesUnit(sheet, edit.id, edit.name) };
    case "remove":
      return line(edit.of, edit.id, { removed: true });
    case "label":
      return { labels: { ...sheet.labels, [edit.of]: edit.name } };
    case "field":
      return { fields: { ...sheet.fields, [edit.key]: edit.value } };
    case "judge":
      return { verdict: edit.verdict, ...(edit.verdict === "accepted" && { changes: withoutDoubts(sheet.changes) }) };
  }
}

/**
 * An edit that does not fit changes nothing. Work on a rejected chart takes the rejection back. `before` sees each
 * edit with the sheet that it is about to change.
 */
export function applyEdits(start: Sheet, edits: readonly Edit[], before?: (sheet: Sheet, edit: Edit) => void): Sheet {
  const sheet = { ...start, changes: { ...start.changes } };
  for (const edit of edits) {
    before?.(sheet, edit);
    if (faultOfEdit(sheet, edit)) continue;
    Object.assign(sheet, { verdict: sheet.verdict === "rejected" ? null : sheet.verdict }, changesOf(sheet, edit));
  }
  return sheet;
}
