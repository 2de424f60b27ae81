import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { measure } from "@unchart/measure";
import {
  decimalYearOf,
  type Frame,
  heightOf,
  type MeasuredSeries,
  type Measurement,
  median,
  pixelOf,
  quantile,
  widthOf,
} from "@unchart/table";
import { parse } from "csv-parse/sync";
import { figuresOnFirstPage } from "../rig/figures.ts";

type TruePoint = [x: number, value: number];

/** How a table's column may be shown: as it is, in percent, or from its logarithm. */
const SHOWINGS = [
  (value: number): number => value,
  (value: number): number => 100 * value,
  (value: number): number => 100 * Math.exp(value),
];

/** Every way that the chart might plot the table: any column against any earlier one, in any unit. */
function plottings(rows: readonly number[][]): TruePoint[][] {
  const columns = rows[0]!.map((_, column) => column);
  return columns.flatMap((across) =>
    columns
      .slice(across + 1)
      .flatMap((up) =>
        SHOWINGS.map((show) =>
          rows.map((row): TruePoint => [across === 0 ? row[0]! : show(row[across]!), show(row[up]!)]),
        ),
      ),
  );
}

/** For each true point, the error of the nearest point that was read, as a share of the axis; 1 if there is none. */
function errorsOf({ points, axis }: MeasuredSeries, truth: readonly TruePoint[], frame: Frame): number[] {
  const [xScale, scale] = [frame.xScale!, frame.valueScales[axis]!];
  const read = points.map(
    ({ x, value }) => [pixelOf(xScale, decimalYearOf(x) ?? Number(x)), pixelOf(scale, value)] as const,
  );
  return truth.map(([x, value]) => {
    const [across, up] = [pixelOf(xScale, x), pixelOf(scale, value)];
    const level = read.filter(([place]) => Math.abs(place - across) < 0.0005 * widthOf(frame.plot));
    return Math.min(
      1,
      ...level.map(([, place]) => Math.abs(place - up) / heightOf(frame.plot)).filter(Number.isFinite),
    );
  });
}

/** The errors of each series against the plotting that it follows best, or `undefined` where it follows none. */
function score({ table, frame }: Measurement, rows: readonly number[][]): (number[] | undefined)[] {
  return table.series.map((series) => {
    const tried = frame?.xScale
      ? plottings(rows).map((truth) =>
          errorsOf(
            series,
            truth.filter((point) => point.every(Number.isFinite)),
            frame,
          ),
        )
      : [];
    const [best] = tried.filter(({ length }) => length > 0).sort((a, b) => median(a) - median(b));
    return best && median(best) < 0.02 ? best : undefined;
  });
}

function percent(share: number): string {
  return `${(100 * share).toFixed(4)}%`;
}

/** Reads each NAME.pdf and compares it with NAME.csv, whose first column is x. */
export async function benchVector(folder: string): Promise<void> {
  const all: number[] = [];
  for (const file of (await readdir(folder)).filter((name) => name.endsWith(".pdf")).sort()) {
    const [figure] = await figuresOnFirstPage(join(folder, file));
    const cells: string[][] = parse(await readFile(join(folder, file.replace(/pdf$/, "csv"))), { from: 2 });
    const rows = cells.map((row) => row.map(Number.parseFloat));
    const measurement = figure && measure(figure);
    const scores = measurement ? score(measurement, rows) : [];
    const matched = scores.filter((errors) => errors !== undefined).flat();
    // A chart with no true series counts as wholly wrong.
    const errors = matched.length > 0 ? matched : rows.map(() => 1);
    all.push(...errors);
    const sources = new Set(measurement?.table.series.flatMap(({ points }) => points.map(({ source }) => source)));
    const counts = `${scores.filter(Boolean).length} of ${scores.length} series are among the ${rows[0]!.length - 1} columns`;
    console.log(
      `${file}\tmedian ${percent(median(errors))}\tworst ${percent(Math.max(...errors))}\t${[...sources]}\t${measurement?.unread ?? counts}`,
    );
  }
  const close = all.filter((error) => error < 0.001).length;
  console.log(
    `${all.length} points: median error ${percent(median(all))} of the axis, 95th percentile ${percent(quantile(all, 0.95))}; ${close} within 0.1%`,
  );
}
