// Results that 0.1.0 stored lack the fields that came later. Most follow from those that they have.
import { invert } from "./geometry.ts";
import { applyTransform } from "./picture.ts";
import type { Cell, Result, SeriesInfo } from "./result.ts";
import { fillRowX } from "./row-x.ts";
import { pixelOf } from "./scale.ts";
import { median } from "./statistics.ts";

const STAND_IN_NAME = /^(?:Series \d+|[Vv]alue|)$/;
/** In pixels. */
const ON_MARK = 2;

/** The value axis that puts a column's values on its marks. A stack's marks lie elsewhere, and it has the first. */
function axisOf({ axes, cells }: Result, column: number): number | undefined {
  if (!axes || axes.valueScales.length < 2) return axes && 0;
  const marks = cells.filter(({ columnIndex, at }) => columnIndex === column && at);
  if (marks.length === 0) return undefined;
  const straighten = invert(axes.toFigure);
  const pixel = ({ at }: Cell): number => applyTransform(straighten, at!)[axes.horizontal ? 0 : 1];
  const fitting = axes.valueScales.findIndex(
    (scale) => median(marks.map((cell) => Math.abs(pixelOf(scale, cell.value) - pixel(cell)))) <= ON_MARK,
  );
  return Math.max(0, fitting);
}

function seriesOf(result: Result, name: string, column: number): SeriesInfo {
  const axis = axisOf(result, column);
  // The one unit was that of the first axis.
  const hasUnit = axis === 0 || (result.axes?.valueScales.length ?? 0) < 2;
  return { name, named: !STAND_IN_NAME.test(name), unit: hasUnit ? result.unit : undefined, axis, columns: [column] };
}

/** The result with every field that can be known of it. One that has them is given back as it is. */
export function upgraded<R extends Result>(result: R): R {
  if (result.series || result.fields) return result;
  // Only a cell's first doubt was kept, so one about a label may hide one about the value.
  const cells = result.cells.map(
    (cell): Cell => ({
      ...cell,
      series: cell.column,
      statistic: "value",
      valueTrusted: cell.trusted,
      doubtCodes: cell.trusted ? [] : ["uncoded"],
    }),
  );
  const series = result.columns.map((name, column) => seriesOf(result, name, column));
  return { ...result, series, cells: fillRowX(cells, result.rows, result.xName) };
}
