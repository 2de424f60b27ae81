import { heightOf, quantile, widthOf } from "@unchart/table";
import { type Line, letterHeightOf } from "./lines.ts";

/** The rows that a level line's ink covers between two shares of its width. */
function rowsWithin({ glyphs, box }: Line, from: number, to: number): [number, number] {
  const [left, right] = [box.left + from * widthOf(box), box.left + to * widthOf(box)];
  const rows = glyphs.flatMap(({ xs, ys }) => ys.filter((_, i) => xs[i]! + 0.5 >= left && xs[i]! + 0.5 <= right));
  return [quantile(rows, 0), quantile(rows, 1) + 1];
}

/** Whether the line's end stands above its start, as a power does. */
function endsRaised(line: Line): boolean {
  const [[top, bottom], [endTop, endBottom]] = [rowsWithin(line, 0, 0.5), rowsWithin(line, 0.8, 1)];
  return endBottom <= bottom - 0.25 * (bottom - top) && endTop < top;
}

function startsWithDash(line: Line): boolean {
  const height = letterHeightOf(line);
  const [top, bottom] = rowsWithin(line, 0, Math.max(2, 0.33 * height) / widthOf(line.box));
  const level = ((top + bottom) / 2 - line.box.top) / heightOf(line.box);
  return bottom - top <= 0.3 * height && level > 0.35 && level < 0.75;
}

/**
 * In small print a power or a minus sign touches its digits, and is then flattened or dropped.
 * Such labels still fit a scale perfectly, so the outline of their ink is checked.
 */
export function trueToShape(text: string, line: Line): string {
  if (line.angle !== 0) return text;
  const [, base, power] = /^(-?10|2)(-?\d{1,2})$/.exec(text) ?? [];
  if (power && endsRaised(line)) return `${base}^${power}`;
  // The tip of a 4 is as flat as a dash.
  return /^[0-35-9]/.test(text) && startsWithDash(line) ? `-${text}` : text;
}
