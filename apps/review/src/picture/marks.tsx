import { alongAxes, guidesOf, inFigure, markShape, SERIES_COLOURS } from "@unchart/review";
import type { Cell, Position, Result } from "@unchart/table";
import { memo, type ReactNode } from "react";

export function colourOf(columnIndex: number): string {
  return SERIES_COLOURS[columnIndex % SERIES_COLOURS.length]!;
}

/** Puts what follows at a place in the picture, in pixels of the screen. */
export function pinned([x, y]: Position, zoom: number): string {
  return `translate(${x} ${y}) scale(${1 / zoom})`;
}

export function Swatch({ cell, colour }: { cell: Pick<Cell, "trusted" | "source">; colour: string }): ReactNode {
  return (
    <svg className="swatch" viewBox="-7 -7 14 14" aria-hidden="true">
      <path className={cell.trusted ? "mark" : "mark doubtful"} d={markShape(cell, 3.6)} fill={colour} />
    </svg>
  );
}

/** With a series named, the others fade. Doubtful marks are drawn last, so that none is hidden. */
export const Marks = memo(function Marks(props: { cells: Cell[]; zoom: number; series?: number }): ReactNode {
  const { cells, zoom, series } = props;
  const radius = cells.length > 400 ? 2.2 : cells.length > 100 ? 2.9 : 3.8;
  return cells
    .filter(({ at }) => at)
    .sort((a, b) => Number(b.trusted) - Number(a.trusted))
    .map((cell) => (
      <path
        key={`${cell.rowIndex} ${cell.columnIndex}`}
        className={cell.trusted ? "mark" : "mark doubtful"}
        transform={pinned(cell.at!, zoom)}
        d={markShape(cell, radius * Math.min(1.5, Math.max(1, zoom ** 0.3)))}
        fill={colourOf(cell.columnIndex)}
        opacity={series === undefined || series === cell.columnIndex ? undefined : 0.15}
      />
    ));
});

/** The axes as they were understood, to be held against the printed ones. */
export const Guides = memo(function Guides({ result, zoom }: { result: Result; zoom: number }): ReactNode {
  const { corners, guides } = guidesOf(result);
  return (
    <g className="guides">
      <polygon points={corners.join(" ")} />
      {guides.map(({ from, to, label }) => (
        <g key={`${from} ${to}`}>
          <path d={`M${from}L${to}`} />
          <text
            className="halo"
            transform={pinned(from, zoom)}
            x={from[0] > to[0] + 1 ? -3 : 3}
            y={-3}
            textAnchor={from[0] > to[0] + 1 ? "end" : "start"}
          >
            {label}
          </text>
        </g>
      ))}
    </g>
  );
});

/** Rings a mark, and runs a line from it to the value axis. */
export function Pointer(props: {
  result: Result;
  at: Position;
  zoom: number;
  label?: string;
  isFaint?: boolean;
}): ReactNode {
  const { result, at, zoom, label, isFaint } = props;
  const { axes, figure } = result;
  const foot = axes && inFigure(axes, [axes.horizontal ? axes.plot.bottom : axes.plot.left, alongAxes(axes, at)[1]]);
  const isRight = at[0] > 0.7 * figure!.width;
  return (
    <g className={isFaint ? "pointer faint" : "pointer"}>
      {foot && !isFaint && <path d={`M${at}L${foot}`} />}
      <g transform={pinned(at, zoom)}>
        <circle className="under" r={10} />
        <circle r={10} />
        <text className="halo" x={isRight ? -12 : 12} y={-12} textAnchor={isRight ? "end" : "start"}>
          {label}
        </text>
      </g>
    </g>
  );
}
