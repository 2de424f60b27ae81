import { type Box, grow, listOf, type Position, sum } from "@unchart/table";
import type { Random } from "../../random.ts";
import { type Block, blockOf, write } from "../lettering.ts";
import type { Paint, Pen } from "../pen.ts";
import { hsl, type SeriesStyle, type Theme } from "../theme.ts";
import { phrase } from "../words.ts";

export interface Key {
  name: string;
  style: SeriesStyle;
  sample: "patch" | "line" | "marked-line" | "marker";
}

export interface Legend {
  width: number;
  height: number;
  draw(pen: Pen, at: Position): void;
}

function drawSample(pen: Pen, { style, sample }: Key, box: Box, isRound: boolean): void {
  const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
  const around = (across: number, down: number): Box => ({
    left: x - across,
    right: x + across,
    top: y - down,
    bottom: y + down,
  });
  const [halfWidth, halfHeight] = [box.right - x, box.bottom - y];
  const radius = 1.2 * style.marker.radius;
  if (sample === "patch") {
    const patch = isRound ? around(halfHeight, halfHeight) : box;
    pen.rect(patch, style.paint, isRound ? halfHeight : 0);
    pen.truth.swatches.push(patch);
    return;
  }
  if (sample !== "marker")
    pen.line(
      [box.left, box.right].map((end): Position => [end, y]),
      style.stroke,
    );
  if (sample !== "line") pen.marker([x, y], style.marker);
  pen.truth.swatches.push(
    around(sample === "marker" ? radius : halfWidth, sample === "line" ? style.stroke.width / 2 : radius),
  );
}

/** Lays the keys out in as many columns as fit, up to `mostColumns`. */
export function planLegend(
  random: Random,
  theme: Theme,
  keys: readonly Key[],
  room: number,
  mostColumns: number,
): Legend {
  const size = theme.face.size * random.between(0.85, 1.2);
  const isLightOnDark = random.chance(0.04);
  const face = { ...theme.face, size, ...(isLightOnDark && { colour: "#fff" }) };
  // Spreadsheets set small swatches so close that a row of entries looks like one line of text.
  const isTight = random.chance(0.3);
  const hasLines = keys.some(({ sample }) => sample.endsWith("line"));
  const tall = size * random.between(0.42, isTight ? 0.7 : 1.05);
  const wide = hasLines || random.chance(isTight ? 0 : 0.45) ? size * random.between(1.2, hasLines ? 4.5 : 3) : tall;
  const [gap, apart, rowGap] = [
    size * random.between(0.12, isTight ? 0.3 : 0.8),
    size * (isTight ? random.between(0.3, 0.8) : random.between(0.5, 2)),
    size * random.between(0.35, 1.1),
  ];
  const [isTinted, isRound, isAfter] = [0.08, 0.1, 0.05].map((share) => random.chance(share));
  const labels = keys.map(({ name, style }) =>
    blockOf(name, isTinted ? { ...face, colour: style.colour } : face, Math.max(5 * size, room - wide - gap)),
  );
  const columnWidths = (count: number): number[] =>
    listOf(
      count,
      (column) => wide + gap + Math.max(...labels.filter((_, i) => i % count === column).map(({ width }) => width)),
    );
  const counts = listOf(Math.min(keys.length, mostColumns), (i) => i + 1);
  const columns = counts.findLast((count) => sum(columnWidths(count)) + (count - 1) * apart <= room) ?? 1;
  const widths = columnWidths(columns);
  const heights = listOf(Math.ceil(keys.length / columns), (row) =>
    Math.max(tall, ...labels.slice(row * columns, (row + 1) * columns).map(({ height }) => height)),
  );
  const heading: Block | undefined = random.chance(0.12)
    ? blockOf(phrase(random, 1, 2), { ...face, bold: random.chance(0.5) })
    : undefined;
  const top = heading ? heading.height + size * 0.7 : 0;
  const width = Math.max(heading?.width ?? 0, sum(widths) + (columns - 1) * apart);
  const height = top + sum(heights) + (heights.length - 1) * rowGap;
  const panel = { fill: isLightOnDark ? hsl(0, 0, random.between(15, 75)) : theme.paper, stroke: theme.rule };
  const frame: Paint | undefined =
    isLightOnDark || random.chance(0.4) ? { ...panel, opacity: random.between(0.7, 1) } : undefined;
  const besideFirstLine = random.chance(0.7);
  const draw = (pen: Pen, [x, y]: Position): void => {
    if (frame) pen.rect(grow({ left: x, top: y, right: x + width, bottom: y + height }, 0.45 * size), frame);
    if (heading) write(pen, heading, "note", { at: [x, y] });
    for (const [index, key] of keys.entries()) {
      const [column, row, label] = [index % columns, Math.floor(index / columns), labels[index]!];
      const left = x + sum(widths.slice(0, column)) + column * apart;
      const rowTop = y + top + sum(heights.slice(0, row)) + row * rowGap;
      const middle = rowTop + (besideFirstLine ? 0.35 * size : label.height / 2);
      const start = isAfter ? left + widths[column]! - wide : left;
      drawSample(
        pen,
        key,
        { left: start, right: start + wide, top: middle - tall / 2, bottom: middle + tall / 2 },
        isRound!,
      );
      write(pen, label, "legend-label", {
        at: [isAfter ? start - gap : start + wide + gap, rowTop],
        anchor: [Number(isAfter), 0],
      });
    }
  };
  return { width, height, draw };
}
