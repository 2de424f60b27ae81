import { applyEdits, type Edit, markFor, resultOf, type Spot } from "@unchart/review";
import type { Cell, Position, Result } from "@unchart/table";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { Button } from "../controls.tsx";
import { useKeys } from "../keys.ts";
import { ErrorBars, Guides, Marks, Pointer } from "../picture/marks.tsx";
import { type Grip, type Pictured, type Tool, Viewport } from "../picture/viewport.tsx";
import { urlOf } from "../server.ts";
import type { Work } from "./chart.tsx";
import { cellAt, isSame, NAMES, placing } from "./edits.ts";

/** In pixels of the screen. */
const REACH = 12;

export function figureOf(id: string, key: string, { figure, title }: Result): Pictured {
  const { hash, width, height } = figure!;
  return { label: title ?? "The chart", picture: `${urlOf(id, "charts", key, "figure")}?of=${hash}`, width, height };
}

/** Of marks that lie on each other, the chosen one is meant. */
function nearest({ cells }: Result, chosen: Spot, [x, y]: Position, zoom: number): Cell | undefined {
  const distance = (cell: Cell): number =>
    Math.hypot(cell.at![0] - x, cell.at![1] - y) * zoom - (isSame(cell, chosen) ? 2 : 0);
  return cells.filter((cell) => cell.at && distance(cell) <= REACH).sort((a, b) => distance(a) - distance(b))[0];
}

interface FigureProps {
  work: Work;
  colours: string[];
  spot: Spot;
  pointed: Spot | undefined;
  tool: Tool | undefined;
  onChoose(spot: Spot): void;
  onPoint(spot: Spot | undefined): void;
  children(zoom: number): ReactNode;
}

export function Figure({ work, colours, spot, pointed, tool, onChoose, onPoint, children }: FigureProps): ReactNode {
  const [showsMarks, setShowsMarks] = useState(true);
  const [dragged, setDragged] = useState<Edit[]>();
  const latest = useRef(work);
  latest.current = work;
  const toggleMarks = (): void => setShowsMarks(!showsMarks);
  useKeys({ o: toggleMarks });
  const result = useMemo(
    () => (dragged ? resultOf(applyEdits(work.sheet, dragged)) : work.result),
    [dragged, work.sheet, work.result],
  );

  function grip(at: Position, zoom: number): Grip | undefined {
    const cell = nearest(result, spot, at, zoom);
    if (!cell) return undefined;
    onChoose(cell);
    let edits: Edit[] = [];
    return {
      move([x, y], isFree) {
        const to: Position = [cell.at![0] + x - at[0], cell.at![1] + y - at[1]];
        edits = work.isLocked ? [] : placing(work, cell, to, isFree);
        setDragged(edits);
        return (edits[0]?.type === "set" && edits[0].at) || cell.at!;
      },
      release(hasMoved) {
        if (hasMoved) latest.current.edit(...edits);
        setDragged(undefined);
      },
    };
  }

  // A value that only a model gave has no mark, but the axes still say where it would be.
  const placeOf = (cell: Cell | undefined): Position | undefined =>
    cell && (cell.at ?? markFor(result, cell, cell.value));
  const [chosen, other] = [
    cellAt(result, spot),
    pointed && !isSame(pointed, spot) ? cellAt(result, pointed) : undefined,
  ];
  const [chosenAt, otherAt] = [placeOf(chosen), placeOf(other)];
  const { rowIndex, columnIndex } = pointed ?? spot;
  return (
    <Viewport
      {...figureOf(work.id, work.chart.key, result)}
      focus={chosenAt}
      tool={tool}
      busy={work.isMeasuring ? "Measuring again…" : undefined}
      cursor={pointed && (result.axes ? (result.axes.horizontal ? "ew-resize" : "ns-resize") : "pointer")}
      controls={
        <Button title="Hide or show the marks (O)" pressed={showsMarks} onClick={toggleMarks}>
          Marks
        </Button>
      }
      onHover={(at, zoom) => onPoint(at && nearest(result, spot, at, zoom))}
      onGrip={grip}
    >
      {(zoom) => (
        <>
          {showsMarks && <Guides result={result} zoom={zoom} />}
          {showsMarks && <ErrorBars result={result} zoom={zoom} />}
          {showsMarks && (
            <Marks
              cells={result.cells}
              colours={colours}
              zoom={zoom}
              series={rowIndex === NAMES && columnIndex !== NAMES ? columnIndex : undefined}
            />
          )}
          {chosenAt && !tool && <Pointer result={result} at={chosenAt} zoom={zoom} label={String(chosen!.value)} />}
          {otherAt && !dragged && (
            <Pointer
              isFaint
              result={result}
              at={otherAt}
              zoom={zoom}
              label={`${other!.column}, ${other!.row}: ${other!.value}`}
            />
          )}
          {children(zoom)}
        </>
      )}
    </Viewport>
  );
}
