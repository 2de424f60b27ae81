// biome-ignore-all lint/a11y/noNoninteractiveElementToInteractiveRole: a table with the role of a grid is how ARIA describes a spreadsheet
// biome-ignore-all lint/suspicious/noArrayIndexKey: a cell is known by its place
import type { Spot } from "@unchart/review";
import { type Cell, type Result, seriesAt } from "@unchart/table";
import { type ComponentProps, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Editor } from "../controls.tsx";
import { typedNumber } from "../format.ts";
import { Swatch } from "../picture/marks.tsx";
import { useSize } from "../picture/view.ts";
import { isSame, isValue, NAMES } from "./edits.ts";

/** As in the style sheet. Only the rows in sight are drawn, since a scatter plot may have thousands. */
const ROW_HEIGHT = 28;
const SPARE_ROWS = 20;
const CONTEXT_ROWS = 3;
const PLAIN = { trusted: true, source: "measured" } as const;

interface GridProps {
  result: Result;
  colours: string[];
  spot: Spot;
  pointed: Spot | undefined;
  editor: Pick<ComponentProps<typeof Editor>, "start" | "isBegun" | "onEnd"> | undefined;
  onChoose(spot: Spot): void;
  onPoint(spot: Spot | undefined): void;
  onOpen(): void;
}

function faultOfNumber(text: string): string | undefined {
  return text === "" || typedNumber(text) !== undefined ? undefined : "Not a number";
}

function stateOf({ trusted, valueTrusted, source, checked }: Cell): string | undefined {
  if (!trusted) return valueTrusted ? "label-doubt" : "doubtful";
  return source === "corrected" ? "corrected" : checked ? "checked" : undefined;
}

export function Grid({ result, colours, spot, pointed, editor, onChoose, onPoint, onOpen }: GridProps): ReactNode {
  const { rows, columns, cells, xName } = result;
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const [scrolled, setScrolled] = useState(0);
  const [isUnderPointer, setUnderPointer] = useState(false);
  const byPlace = useMemo(() => new Map(cells.map((cell) => [`${cell.rowIndex} ${cell.columnIndex}`, cell])), [cells]);
  const dates = useMemo(
    () => new Map(cells.flatMap(({ row, rowIndex, xDate }) => (xDate && xDate !== row ? [[rowIndex, xDate]] : []))),
    [cells],
  );

  // A mark that is pointed at brings its cell into sight, and the chosen one comes back afterwards.
  const { rowIndex, columnIndex } = (isUnderPointer || editor ? undefined : pointed) ?? spot;
  useLayoutEffect(() => {
    const element = scroller.current!;
    // Rows must not slide away from under a click.
    const context = element.matches(":hover") ? 0 : CONTEXT_ROWS;
    const top = (rowIndex - context) * ROW_HEIGHT;
    const bottom = (rowIndex + 1 + context) * ROW_HEIGHT + element.querySelector("thead")!.offsetHeight;
    if (rowIndex !== NAMES)
      element.scrollTop = Math.min(top, Math.max(element.scrollTop, bottom - element.clientHeight));
    const [corner, ...heads] = element.querySelectorAll<HTMLElement>("thead th");
    const head = heads[columnIndex];
    if (head) {
      const right = head.offsetLeft + head.offsetWidth - element.clientWidth;
      element.scrollLeft = Math.min(head.offsetLeft - corner!.offsetWidth, Math.max(element.scrollLeft, right));
    }
    setScrolled(element.scrollTop);
  }, [rowIndex, columnIndex]);

  // Screen readers follow the chosen cell only while the table has the focus.
  useLayoutEffect(() => {
    if (document.activeElement === document.body)
      scroller.current!.querySelector("table")!.focus({ preventScroll: true });
  });

  function box(at: Spot, content: ReactNode, cell?: Cell, note?: string): ReactNode {
    const [isChosen, state] = [isSame(at, spot), cell && stateOf(cell)];
    const Tag = isValue(at) ? "td" : "th";
    const isCrossed =
      !isValue(at) && (at.rowIndex === NAMES ? at.columnIndex === spot.columnIndex : at.rowIndex === spot.rowIndex);
    return (
      <Tag
        key={at.columnIndex}
        id={isChosen ? "chosen-cell" : undefined}
        className={[state, isSame(pointed, at) && "pointed", isCrossed && "crossed"].filter(Boolean).join(" ")}
        aria-selected={isChosen}
        aria-description={
          cell?.doubt ? `${cell.valueTrusted ? "only the value is" : "not"} trusted: ${cell.doubt}` : state
        }
        onClick={() => onChoose(at)}
        onDoubleClick={onOpen}
        onPointerMove={() => isSame(pointed, at) || onPoint(at)}
      >
        <span>{content}</span>
        {note && <small title={note}>{note}</small>}
        {isChosen && editor && (
          <Editor
            label={isValue(at) ? "Value" : "Name"}
            faultOf={isValue(at) ? faultOfNumber : undefined}
            {...editor}
          />
        )}
      </Tag>
    );
  }

  function noteOnColumn(index: number): string {
    const { mark, unit } = seriesAt(result, index) ?? {};
    return [mark, unit].filter(Boolean).join(" · ");
  }

  const first = Math.max(0, Math.min(rows.length, Math.floor(scrolled / ROW_HEIGHT)) - SPARE_ROWS);
  const last = Math.min(rows.length, first + Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS);
  return (
    <div
      className="grid"
      ref={scroller}
      onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop)}
      onPointerEnter={() => setUnderPointer(true)}
      onPointerLeave={() => {
        setUnderPointer(false);
        onPoint(undefined);
      }}
    >
      <table
        role="grid"
        aria-label="The chart's table"
        aria-rowcount={rows.length + 1}
        aria-activedescendant="chosen-cell"
        tabIndex={0}
      >
        <thead>
          <tr>
            {box({ rowIndex: NAMES, columnIndex: NAMES }, xName || "x")}
            {columns.map((name, index) =>
              box(
                { rowIndex: NAMES, columnIndex: index },
                <>
                  <Swatch cell={PLAIN} colour={colours[index]} />
                  {name}
                </>,
                undefined,
                noteOnColumn(index),
              ),
            )}
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: first * ROW_HEIGHT }} />
          {rows.slice(first, last).map((name, offset) => {
            const row = first + offset;
            return (
              <tr key={row} aria-rowindex={row + 2}>
                {box({ rowIndex: row, columnIndex: NAMES }, name, undefined, dates.get(row))}
                {columns.map((_, column) => {
                  const cell = byPlace.get(`${row} ${column}`);
                  return box({ rowIndex: row, columnIndex: column }, cell?.value, cell);
                })}
              </tr>
            );
          })}
          <tr style={{ height: (rows.length - last) * ROW_HEIGHT }} />
        </tbody>
      </table>
      {rows.length === 0 && (
        <p className="faint">
          No rows. <kbd>I</kbd> inserts one, and <kbd>Shift+I</kbd> a series.
        </p>
      )}
    </div>
  );
}
