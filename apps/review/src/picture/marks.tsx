import { alongAxes, errorBarPath, guidesOf, inFigure, type Marked, markShape } from "@unchart/review";
import type { Cell, Position, Result } from "@unchart/table";
import { memo, type ReactNode } from "react";

/** In pixels of the screen. */
const CAP = 5;

/** Puts what follows at a place in the picture, in pixels of the screen. */
export function pinned([x, y]: Position, zoom: number): string {
  return `translate(${x} ${y}) scale(${1 / zoom})`;
}

export function Swatch({ cell, colour }: { cell: Marked; colour: string | undefined }): ReactNode {
  return (
    <svg className="swatch" viewBox="-7 -7 14 14" aria-hidden="true">
      <path
        className={cell.trusted ? "mark" : "mark doubtful"}
        d={markShape(cell, cell.trusted || cell.valueTrusted ? 4.6 : 3.6)}
        fill={colour ?? "#fff"}
      />
    </svg>
  );
}

interface MarksProps {
  cells: Cell[];
  colours: string[];
  zoom: number;
  /** The one series that does not fade. */
  series: number | undefined;
}

/** Doubtful marks are drawn last, so that none is hidden. */
export const Marks = memo(function Marks({ cells, colours, zoom, series }: MarksProps): ReactNode {
  const radius = (cells.length > 400 ? 2.2 : cells.length > 100 ? 2.9 : 3.8) * Math.min(1.5, Math.max(1, zoom ** 0.3));
  return cells
    .filter(({ at }) => at)
    .sort((a, b) => Number(b.trusted) - Number(a.trusted))
    .map((cell) => (
      <g
        key={`${cell.rowIndex} ${cell.columnIndex}`}
        transform={pinned(cell.at!, zoom)}
        opacity={series === undefined || series === cell.columnIndex ? undefined : 0.15}
      >
        <path className="rim" d={markShape(cell, radius)} />
        <path
          className={cell.trusted ? "mark" : "mark doubtful"}
          d={markShape(cell, radius)}
          fill={colours[cell.columnIndex] ?? "#fff"}
        />
      </g>
    ));
});

/** The chart's own error bars as they were read, which should lie on the printed ones. */
export const ErrorBars = memo(function ErrorBars({ result, zoom }: { result: Result; zoom: number }): ReactNode {
  return [false, true].map((isDoubted) => {
    const cells = result.cells.filter(({ doubtCodes = [] }) => doubtCodes.includes("error-bar") === isDoubted);
    const path = cells.map((cell) => errorBarPath(result, cell, CAP / zoom)).join("");
    return path && <path key={String(isDoubted)} className={isDoubted ? "error-bar doubtful" : "error-bar"} d={path} />;
  });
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
