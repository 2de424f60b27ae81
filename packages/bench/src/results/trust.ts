// Checks the results of `unchart extract` against the true tables: calls, trust, intervals and ranking.
//   tsx packages/bench/src/results/trust.ts TRUTH_FOLDER RESULT_FOLDER [SCORE_FILE]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type MeasuredSeries, mean, type Result, sum } from "@unchart/table";
import { type Check, checkAgainst, describeTrust } from "../trust.ts";

function checksOf(trueCsv: string, { xName, columns, cells }: Result): Check[] {
  const series = columns.map((name): MeasuredSeries => ({ name, named: true, mark: "bar", axis: 0, points: [] }));
  for (const { row, rowIndex, columnIndex, value, low, high, doubt } of cells) {
    const point = { x: row, slot: rowIndex, value, error: (high - low) / 2, doubt };
    series[columnIndex]!.points.push({ ...point, source: "measured", at: [0, 0] });
  }
  return checkAgainst(trueCsv, { table: { xName, series }, rows: "marks", stacked: false });
}

/** Equal values share the mean of their ranks. */
function ranksOf(values: readonly number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value)) / 2);
}

function spearman(first: readonly number[], second: readonly number[]): number {
  const [a = [], b = []] = [first, second].map((values) =>
    ranksOf(values).map((rank) => rank - (values.length - 1) / 2),
  );
  const dot = (x: readonly number[], y: readonly number[]): number => sum(x.map((value, index) => value * y[index]!));
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** Lines of "NAME<tab>… strict SCORE …", as a scorer prints them for each chart. */
function scoresIn(text: string): Map<string, number> {
  return new Map([...text.matchAll(/^(.+)\t.*strict ([\d.]+)/gm)].map(([, name, score]) => [name!, Number(score)]));
}

const [truthFolder, resultFolder, scoreFile] = process.argv.slice(2);
if (!truthFolder || !resultFolder) throw new Error("usage: TRUTH_FOLDER RESULT_FOLDER [SCORE_FILE]");
const charts = readdirSync(truthFolder)
  .filter((file) => file.endsWith(".csv"))
  .map((file) => file.slice(0, -".csv".length))
  .filter((name) => existsSync(join(resultFolder, `${name}.json`)))
  .map((name) => {
    const result = JSON.parse(readFileSync(join(resultFolder, `${name}.json`), "utf8")) as Result;
    return { name, result, checks: checksOf(readFileSync(join(truthFolder, `${name}.csv`), "utf8"), result) };
  });
console.log(`${charts.length} charts, ${mean(charts.map(({ result }) => result.samples)).toFixed(2)} replies a chart`);
console.log(describeTrust(charts.map(({ checks }) => checks)));
if (scoreFile) {
  const scores = scoresIn(readFileSync(scoreFile, "utf8"));
  const rho = spearman(
    charts.map(({ result }) => result.uncertainty),
    charts.map(({ name }) => scores.get(name) ?? 0),
  );
  console.log(`uncertainty ranks the strict score with Spearman ${rho.toFixed(2)}`);
}
