// Turns what a person does at a place in the table or the figure into edits.
import {
  type Address,
  alongAxes,
  type Edit,
  inFigure,
  labelAt,
  markFor,
  placeMark,
  rowPixelOf,
  type Spot,
  shown,
} from "@unchart/review";
import { type Cell, doubtsAbout, type Position, type Result, trustOf } from "@unchart/table";
import type { Work } from "./chart.tsx";
import { freshId } from "./saving.ts";

/** The index of the row of series' names, and of the column of rows' names. */
export const NAMES = -1;

export function isValue({ rowIndex, columnIndex }: Spot): boolean {
  return rowIndex !== NAMES && columnIndex !== NAMES;
}

export function isSame(a: Spot | undefined, b: Spot): boolean {
  return a?.rowIndex === b.rowIndex && a.columnIndex === b.columnIndex;
}

export function cellAt({ cells }: Result, spot: Spot): Cell | undefined {
  return cells.find((cell) => isSame(cell, spot));
}

/** The next cell in doubt, going round. The spot itself comes last. */
export function doubtAfter({ cells }: Result, spot: Spot, way: 1 | -1): Cell | undefined {
  const doubts = cells.filter(({ trusted }) => !trusted);
  if (way < 0) doubts.reverse();
  return (
    doubts.find((cell) => way * (cell.rowIndex - spot.rowIndex || cell.columnIndex - spot.columnIndex) > 0) ?? doubts[0]
  );
}

function addressAt({ sheet }: Work, { rowIndex, columnIndex }: Spot): Address {
  return { row: shown(sheet.rows)[rowIndex]!.id, column: shown(sheet.columns)[columnIndex]!.id };
}

export function lineAt({ sheet }: Work, of: "rows" | "columns", spot: Spot): { of: typeof of; id: string } | undefined {
  const line = shown(sheet[of])[of === "rows" ? spot.rowIndex : spot.columnIndex];
  return line && { of, id: line.id };
}

export function textAt({ result }: Work, spot: Spot): string {
  if (isValue(spot)) return String(cellAt(result, spot)?.value ?? "");
  return result.rows[spot.rowIndex] ?? result.columns[spot.columnIndex] ?? result.xName;
}

/** A cell, or for a name all the cells of its row or series. */
export function cellsUnder({ cells }: Result, spot: Spot): Cell[] {
  if (isValue(spot)) return cells.filter((cell) => isSame(cell, spot));
  return cells.filter(({ rowIndex, columnIndex }) => rowIndex === spot.rowIndex || columnIndex === spot.columnIndex);
}

/** Typing a value vouches for the number, and may leave its labels in doubt. */
export function unconfirmedUnder(result: Result, spot: Spot): Cell[] {
  return cellsUnder(result, spot).filter(({ checked, trusted }) => !checked || !trusted);
}

export function confirming(work: Work, spot: Spot): Edit[] {
  return unconfirmedUnder(work.result, spot).map((cell) => ({ type: "confirm", ...addressAt(work, cell) }));
}

export function renaming(work: Work, spot: Spot, name: string): Edit {
  const line = lineAt(work, "rows", spot) ?? lineAt(work, "columns", spot);
  return line ? { type: "rename", ...line, name } : { type: "label", of: "xName", name };
}

/** The mark follows a typed value, which shows at once whether it lies on the ink. */
export function typing(work: Work, spot: Spot, value: number | null): Edit {
  const at = value === null ? undefined : markFor(work.result, spot, value);
  return { type: "set", ...addressAt(work, spot), value, at };
}

/** Keeps a place on the row's own line across the plot. */
function inRow(result: Result, spot: Spot, at: Position): Position {
  const x = rowPixelOf(result, spot);
  return x === undefined ? at : inFigure(result.axes!, [x, alongAxes(result.axes!, at)[1]]);
}

/** A free move changes x too, where the row is this one point. */
export function placing(work: Work, spot: Spot, at: Position, isFree = false): Edit[] {
  const { result } = work;
  const isAlone = result.cells.every((cell) => cell.rowIndex !== spot.rowIndex || isSame(cell, spot));
  const name = isFree && isAlone ? labelAt(result, at) : undefined;
  const sets = placeMark(result, spot, name === undefined ? inRow(result, spot, at) : at).flatMap((placed): Edit[] => {
    const address = addressAt(work, placed);
    const set: Edit = { type: "set", ...address, value: placed.value, at: placed.at, error: placed.error };
    // Nobody has looked at the far end of a segment that merely follows.
    const cell = isSame(placed, spot) ? undefined : cellAt(result, placed);
    const codes = doubtsAbout("value", cell?.doubtCodes);
    return codes.length === 0 ? [set] : [set, { type: "doubt", ...address, why: trustOf(codes).doubt!, codes }];
  });
  return name === undefined ? sets : [...sets, renaming(work, { ...spot, columnIndex: NAMES }, name)];
}

export function nudging(work: Work, cell: Cell, [x, y]: Position): Edit[] {
  const from = cell.at ?? markFor(work.result, cell, cell.value);
  const isAcross = work.result.axes?.horizontal ? x === 0 : y === 0;
  const edits = from ? placing(work, cell, [from[0] + x, from[1] + y], isAcross) : [];
  return isAcross && !edits.some(({ type }) => type === "rename") ? [] : edits;
}

/** A new row for a point, in its place along x. */
export function addingPoint(work: Work, series: number, at: Position): { edits: Edit[]; spot: Spot } {
  const { result, sheet } = work;
  const x = alongAxes(result.axes!, at)[0];
  const before = result.cells.findLast((cell) => cell.at && alongAxes(result.axes!, cell.at)[0] <= x);
  const hasMarks = result.cells.some((cell) => cell.at);
  const rowIndex = hasMarks ? (before?.rowIndex ?? -1) + 1 : result.rows.length;
  const [row, columnIndex] = [freshId(), Math.max(0, series)];
  const known = shown(sheet.columns)[columnIndex]?.id;
  const column = known ?? freshId();
  const { value, error } = placeMark(result, { rowIndex: NAMES, columnIndex }, at)[0]!;
  const after = shown(sheet.rows)[rowIndex - 1]?.id ?? null;
  const edits: Edit[] = [
    { type: "add", of: "columns", id: column, name: "Value", after: null },
    { type: "add", of: "rows", id: row, name: labelAt(result, at) ?? "", after },
    { type: "set", row, column, value, at, error },
  ];
  return { edits: edits.slice(known ? 1 : 0), spot: { rowIndex, columnIndex } };
}
