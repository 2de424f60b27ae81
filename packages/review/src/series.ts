// A sheet has columns, and a series may take several: "Control: q1", "Control: median".
import { columnName, type Heading, headingOf, type SeriesInfo, seriesAt } from "@unchart/table";
import { isRenamed } from "./cell-edits.ts";
import type { Line, Sheet } from "./operations.ts";

/** The series that a column was read as part of. */
function readSeries({ reading }: Sheet, { id, read }: Line): SeriesInfo | undefined {
  return read === undefined ? undefined : seriesAt(reading, Number(id));
}

/** A series that was read with one number to a row keeps that, whatever it is called. */
export function headingAt(sheet: Sheet, line: Line): Heading {
  const isPlain = line.read !== undefined && readSeries(sheet, line)?.name === line.read;
  return isPlain ? { series: line.name, statistic: "value", count: 1 } : headingOf(line.name);
}

/** Changes the column together with the others of its series. */
function changeSeries(sheet: Sheet, id: string, change: (line: Line) => Partial<Line>): Line[] {
  const series = readSeries(sheet, sheet.columns.find((line) => line.id === id)!);
  const isOwn = (line: Line): boolean => line.id === id || (series !== undefined && readSeries(sheet, line) === series);
  return sheet.columns.map((line) => (isOwn(line) ? { ...line, ...change(line) } : line));
}

/** The columns, once one of them and so its series is given this name. */
export function withSeriesName(sheet: Sheet, id: string, name: string): Line[] {
  const named = sheet.columns.find((line) => line.id === id)!;
  const { series } = headingAt(sheet, { ...named, name });
  return changeSeries(sheet, id, (line) => ({
    name: line.read === undefined ? name : columnName({ ...headingAt(sheet, line), series }),
  }));
}

export function withSeriesUnit(sheet: Sheet, id: string, unit: string): Line[] {
  return changeSeries(sheet, id, () => ({ unit }));
}

/** The chart's unit is that of its first axis. A series with a unit of its own keeps it. */
function unitOf({ reading, labels }: Sheet, line: Line, read: SeriesInfo | undefined): string | undefined {
  const isOnFirstAxis = read?.axis === 0 || (reading.axes?.valueScales.length ?? 0) < 2;
  const hasChartUnit = isOnFirstAxis && (read?.unit === undefined || read.unit === reading.unit);
  const usual = read ? read.unit : reading.unit;
  return (line.unit ?? (hasChartUnit ? (labels.unit ?? usual) : read?.unit)) || undefined;
}

/** The series of these columns. One that a person has added as a further statistic of a series joins it. */
export function seriesOf(sheet: Sheet, columns: readonly Line[]): SeriesInfo[] {
  const groups = new Map<SeriesInfo | string, SeriesInfo>();
  for (const [index, line] of columns.entries()) {
    const { series: name, statistic } = headingAt(sheet, line);
    const isFurther = line.read === undefined && statistic !== "value";
    const namesake = isFurther
      ? columns.find((other) => other.read !== undefined && headingAt(sheet, other).series === name)
      : undefined;
    const read = readSeries(sheet, namesake ?? line);
    const key = read ?? (isFurther ? `:${name}` : line.id);
    const named = isRenamed(line) ? name !== "" : read!.named;
    if (!groups.has(key))
      groups.set(key, { ...read, name, named, unit: unitOf(sheet, namesake ?? line, read), columns: [] });
    groups.get(key)!.columns.push(index);
  }
  return [...groups.values()];
}
