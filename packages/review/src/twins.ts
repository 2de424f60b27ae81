// Which row or column of a new reading is which of an earlier one.
import { type Cell, decimalYearOf, labelValue, median, normaliseLabel, type Result, seriesAt } from "@unchart/table";
import type { Line, Sheet } from "./operations.ts";

/** Of a series' largest value: two readings that usually lie this near are of the same marks. */
const SAME_VALUES = 0.02;
/** Of the step between rows. */
const SAME_ROW = 0.3;

/** For each of the earlier lines, its index in the new reading. */
export type Twins = (number | undefined)[];

/** Lines keep their places by the names that they were read with, and then by those that people gave them. */
export function twinsByName(old: readonly Line[], names: readonly string[], isNamed = (_: Line) => true): Twins {
  const free = new Map<string, number[]>();
  for (const [index, name] of names.entries())
    free.set(normaliseLabel(name), [...(free.get(normaliseLabel(name)) ?? []), index]);
  const claim = (name: string): number | undefined => free.get(normaliseLabel(name))?.shift();
  const asRead = old.map((line) => (line.read !== undefined && isNamed(line) ? claim(line.read) : undefined));
  return old.map((line, index) => {
    const isStandIn = line.name === line.read && !isNamed(line);
    return asRead[index] ?? (line.removed || isStandIn ? undefined : claim(line.name));
  });
}

/** Gives each line that has no twin the free one with the least gap, if that is within reach. */
function withNearest(twins: Twins, count: number, reach: number, gap: (old: number, fresh: number) => number): Twins {
  const taken = new Set(twins);
  return twins.map((twin, old) => {
    if (twin !== undefined) return twin;
    const gaps = Array.from({ length: count }, (_, fresh) => (taken.has(fresh) ? Number.NaN : gap(old, fresh)));
    const near = gaps.flatMap((each, fresh) => (each <= reach ? [fresh] : []));
    // Between two that would do, a person must choose.
    if (near.length !== 1) return undefined;
    taken.add(near[0]);
    return near[0];
  });
}

function placesOf({ rows, cells }: Result): (number | undefined)[] {
  const places = rows.map(labelValue);
  for (const { rowIndex, xDate, xValue } of cells)
    places[rowIndex] = xValue ?? (xDate === undefined ? undefined : decimalYearOf(xDate)) ?? places[rowIndex];
  return places;
}

/** By label, and then by x: "2012.0037" of one reading is "Jan-12" of another. */
export function rowTwins({ rows, reading: before }: Sheet, reading: Result): Twins {
  const [read, fresh] = [placesOf(before), placesOf(reading)];
  const old = rows.map((line) => (line.name === line.read ? read[Number(line.id)] : labelValue(line.name)));
  const known = fresh.filter((place) => place !== undefined).sort((a, b) => a - b);
  const step = median(known.slice(1).map((place, index) => place - known[index]!));
  const gap = (from: number, to: number): number => Math.abs((old[from] ?? Number.NaN) - (fresh[to] ?? Number.NaN));
  return withNearest(twinsByName(rows, reading.rows), fresh.length, SAME_ROW * step, gap);
}

/** By name, and then by values. A stand-in such as "Series 1" may be another series in the next reading. */
export function columnTwins(sheet: Sheet, reading: Result, rows: Twins): Twins {
  const { columns, reading: before } = sheet;
  const isLone = before.series?.length === 1 && reading.series?.length === 1;
  const isNamed = ({ id }: Line): boolean => isLone || seriesAt(before, Number(id))?.named !== false;
  const rowIn = new Map(sheet.rows.map(({ id }, index) => [id, rows[index]]));
  const values = new Map(
    reading.cells.map(({ rowIndex, columnIndex, value }) => [`${rowIndex} ${columnIndex}`, value]),
  );
  function gap(from: number, to: number): number {
    const own = before.cells.filter(({ columnIndex }) => String(columnIndex) === columns[from]!.id);
    const size = own.reduce((most, { value }) => Math.max(most, Math.abs(value)), 0);
    const apart = ({ rowIndex, value }: Cell): number =>
      Math.abs(value - (values.get(`${rowIn.get(String(rowIndex))} ${to}`) ?? Number.POSITIVE_INFINITY)) / size;
    return median(own.map((cell) => Math.min(1, apart(cell))));
  }
  return withNearest(twinsByName(columns, reading.columns, isNamed), reading.columns.length, SAME_VALUES, gap);
}
