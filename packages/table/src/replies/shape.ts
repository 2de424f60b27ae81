import { labelValue } from "../labels.ts";
import { decimalMarkOf, isBlank } from "../numbers.ts";
import type { Point, Series, Table } from "../table.ts";
import { labelIn, valueIn, valueText } from "./annotations.ts";
import { isNumber } from "./repair.ts";

type Rows = readonly (readonly string[])[];

function isTextColumn(body: Rows, column: number): boolean {
  const cells = body.map((row) => row[column] ?? "").filter((cell) => !isBlank(cell));
  return cells.length > 0 && cells.filter(isNumber).length <= cells.length / 4;
}

/** Turns rows of "x, series, value" into one column per series. */
function pivot(xName: string, body: Rows): string[][] | undefined {
  const labels = [...new Set(body.map(([x = ""]) => x))];
  const names = [...new Set(body.map(([, name = ""]) => name))];
  const values = new Map(body.map(([x, name, value = ""]) => [`${x}\t${name}`, value]));
  const isCrossed = labels.length * names.length <= body.length * 2 && values.size === body.length;
  if (!isCrossed || labels.length === body.length) return undefined;
  return [[xName, ...names], ...labels.map((x) => [x, ...names.map((name) => values.get(`${x}\t${name}`) ?? "")])];
}

/** Leaves one label column: a second one names the series, or is the rest of the label. */
function withOneLabelColumn(header: readonly string[], body: Rows): Rows {
  if (header.length < 3 || !isTextColumn(body, 1)) return [header, ...body];
  const joined = (row: readonly string[]): string[] => [`${row[0]} ${row[1] ?? ""}`.trim(), ...row.slice(2)];
  return (header.length === 3 ? pivot(header[0]!, body) : undefined) ?? [header, ...body].map(joined);
}

/** Series listed one after another, each on rows of its own, share a row wherever their x is the same. */
function interleave(series: readonly Series[], rowCount: number): Series[] {
  const points = series.flatMap((one) => one.points);
  const isListed = series.length > 1 && new Set(points.map(({ slot }) => slot)).size === points.length;
  if (!isListed || new Set(points.map(({ x }) => x)).size === rowCount) return [...series];
  if (points.some(({ x }) => labelValue(x) === undefined)) return [...series];
  const keyed = series.map((one) => {
    const seen = new Map<number, number>();
    return one.points.map((point) => {
      const x = labelValue(point.x)!;
      seen.set(x, (seen.get(x) ?? 0) + 1);
      return { point, x, repeat: seen.get(x)!, key: `${x} ${seen.get(x)}` };
    });
  });
  const order = keyed.flat().sort((a, b) => a.x - b.x || a.repeat - b.repeat);
  const slots = new Map([...new Set(order.map(({ key }) => key))].map((key, slot) => [key, slot]));
  return series.map(({ name }, column) => ({
    name,
    points: keyed[column]!.map(({ point, key }) => ({ ...point, slot: slots.get(key)! })),
  }));
}

/** Makes cells numbers, and anything else missing. */
export function shapeTable(rawHeader: readonly string[], rawBody: Rows): Table {
  const [header = [], ...body] = withOneLabelColumn(rawHeader, rawBody);
  const tableMark = decimalMarkOf(body.flatMap((row) => row.slice(1).map(valueText)));
  const labels = body.map(([label]) => labelIn(label!));
  const series = header.slice(1).map((name, column): Series => {
    const cells = body.map((row) => row[column + 1] ?? "");
    const mark = decimalMarkOf(cells.map(valueText)) ?? tableMark;
    const points = cells.flatMap((cell, slot): Point[] => {
      const value = valueIn(cell, mark);
      return value === undefined ? [] : [{ ...labels[slot]!, slot, ...value }];
    });
    return { name, points };
  });
  const filled = series.filter(({ points }) => points.length > 0);
  return { xName: header[0] ?? "", series: interleave(filled, body.length) };
}
