import {
  labelSimilarity,
  labelValue,
  type MeasuredPoint,
  type Measurement,
  median,
  parseNumber,
  sum,
} from "@unchart/table";
import { parse } from "csv-parse/sync";

/** A measured point beside the truth. Sizes are shares of the true table's largest value. */
export interface Check {
  trusted: boolean;
  /** Absent when the true table has no such cell. */
  miss?: number;
  halfWidth: number;
}

const WRONG = 0.02;

function likeness(a: string, b: string): number {
  const [x, y] = [labelValue(a), labelValue(b)];
  return x !== undefined && y !== undefined ? Number(x === y) : labelSimilarity(a, b);
}

/** The index of the most similar label, if any is similar. Among equals, the one nearest to `place`. */
function find(labels: readonly string[], label: string, place: number): number {
  const scores = labels.map((other, index) => likeness(other, label) - Math.abs(index - place) / 1e6);
  const best = Math.max(...scores);
  return best > 0.5 ? scores.indexOf(best) : -1;
}

export function checkAgainst(trueCsv: string, { table }: Measurement): Check[] {
  const written: string[][] = parse(trueCsv, { bom: true, relax_column_count: true, skip_empty_lines: true });
  const turned = (written[0] ?? []).map((_, column) => written.map((row) => row[column] ?? ""));
  const [upright, sideways] = [written, turned].map(([header = [], ...rows]) => {
    const values = rows.map((row) => row.slice(1).map((cell) => parseNumber(cell)));
    const largest = Math.max(...values.flat().map((value) => Math.abs(value ?? 0)));
    const labels = rows.map(([label = ""]) => label);
    return table.series.flatMap(({ name, points }, index) => {
      const column = header.length === 2 && table.series.length === 1 ? 0 : find(header.slice(1), name, index);
      return points.map(({ x, slot, value, error, doubt }: MeasuredPoint): Check => {
        const truth = values[find(labels, x, slot)]?.[column];
        return {
          trusted: !doubt,
          miss: truth === undefined ? undefined : Math.abs(value - truth) / largest,
          halfWidth: error / largest,
        };
      });
    });
  });
  const found = (checks: Check[]): number => checks.filter(({ miss }) => miss !== undefined).length;
  return found(sideways!) > found(upright!) ? sideways! : upright!;
}

export const isWrong = ({ miss = 0 }: Check): boolean => miss > WRONG;

/** One line on how far the doubts and the intervals can be relied on. `charts` has a list of checks for each chart. */
export function describeTrust(charts: readonly Check[][]): string {
  const percent = (checks: readonly Check[], test: (check: Check) => boolean): string =>
    `${((100 * checks.filter(test).length) / (checks.length || 1)).toFixed(1)}%`;
  const all = charts.flat();
  const trusted = all.filter((check) => check.trusted);
  const matched = all.filter(({ miss }) => miss !== undefined);
  return [
    `${all.length} cells, ${percent(all, (check) => check.trusted)} trusted`,
    `of those ${percent(trusted, isWrong)} wrong (in ${sum(charts.map((checks) => Number(checks.some((check) => check.trusted && isWrong(check)))))} charts)`,
    `and ${percent(trusted, ({ miss }) => miss === undefined)} not in the truth`,
    `intervals hold ${percent(matched, ({ miss, halfWidth }) => miss! <= halfWidth)}`,
    `median width ${(200 * median(matched.map(({ halfWidth }) => halfWidth))).toFixed(2)}%`,
  ].join("; ");
}
