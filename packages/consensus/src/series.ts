// What a result says of each series, from the measurement's columns and from the samples'.
import { type Column, labelSimilarity, type MeasuredSeries, type Measurement, normaliseLabel } from "@unchart/table";
import type { DraftColumn, DraftSeries } from "./draft.ts";
import type { Label } from "./grid.ts";

const SAME_WORDING = 0.8;

/** Whether the chart prints this, give or take a slip of OCR. A model makes up names and units that it cannot see. */
export function isPrinted(text: string, { wording = [] }: Measurement): boolean {
  const key = normaliseLabel(text);
  const word = new RegExp(`(?<![\\p{L}])${key.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?![\\p{L}])`, "u");
  const prints = (line: string): boolean => word.test(line) || labelSimilarity(line, key) >= SAME_WORDING;
  return key !== "" && wording.map(normaliseLabel).some(prints);
}

/** One for each measured column. */
export function measuredColumns(
  columns: readonly Column<MeasuredSeries>[],
  { unit: usual }: Measurement,
): DraftColumn[] {
  const all: DraftSeries[] = [];
  return columns.map(({ heading, seriesIndex, named, mark, axis, unit = axis === 0 ? usual : undefined }) => {
    all[seriesIndex] ??= { name: heading.series, named, ...(unit && { unit }), axis, mark };
    return { ...heading, series: all[seriesIndex] };
  });
}

/** The column that a sample's heading stands for. A further statistic of a series in `before` joins that series. */
export function saidColumn(
  { text, about }: Label,
  before: readonly DraftColumn[],
  measurement?: Measurement,
): DraftColumn {
  const { series: name = text, statistic = "value", count = 1, mark, unit: said } = about ?? {};
  const siblings = before.filter(({ series }) => normaliseLabel(series.name) === normaliseLabel(name || "value"));
  if (siblings[0] && !siblings.some((other) => other.statistic === statistic && other.count === count))
    return { series: siblings[0].series, statistic, count };
  const hasOneAxis =
    (measurement?.frame?.valueScales.length ?? 1) < 2 && !measurement?.table.series.some(({ axis }) => axis);
  const unit = said ?? (hasOneAxis ? measurement?.unit : undefined);
  const series = {
    name: name || "value",
    named: !/^(?:value|series ?\d*|)$/i.test(name),
    ...(unit && { unit }),
    ...(mark && { mark }),
  };
  return { series, statistic, count };
}
