import type { Spot } from "@unchart/review";
import type { Position } from "@unchart/table";
import { type ReactNode, useState } from "react";
import { go } from "../address.ts";
import { Button, type Leaving, Menu } from "../controls.tsx";
import { count, typedNumber } from "../format.ts";
import { type Bindings, useKeys } from "../keys.ts";
import { useSeriesColours } from "../picture/colours.ts";
import type { Tool } from "../picture/viewport.tsx";
import { AxisForm, AxisTicks, useAxisReset } from "./axis.tsx";
import type { Work } from "./chart.tsx";
import { Details } from "./details.tsx";
import * as edits from "./edits.ts";
import { cellAt, doubtAfter, isValue, NAMES } from "./edits.ts";
import { Figure, figureOf } from "./figure.tsx";
import { Grid } from "./grid.tsx";
import { History } from "./history.tsx";
import { Labels } from "./labels.tsx";
import { freshId } from "./saving.ts";

const PAGE_ROWS = 15;
/** In pixels of the figure. */
const NUDGE = 0.5;

type Mode = "axis" | "place" | "points";

/** A chart's figure beside its table, with one cell chosen in both. */
export function TableDesk({ work }: { work: Work }): ReactNode {
  const { result, edit, isLocked } = work;
  const [wanted, choose] = useState<Spot>(
    () => result.cells.find(({ trusted }) => !trusted) ?? result.cells[0] ?? { rowIndex: 0, columnIndex: 0 },
  );
  const [pointed, point] = useState<Spot>();
  const [editing, setEditing] = useState<{ firstKey?: string }>();
  const [mode, setMode] = useState<Mode>();
  const within = (index: number, { length }: string[]): number => Math.max(NAMES, Math.min(length - 1, index));
  const spot = {
    rowIndex: within(wanted.rowIndex, result.rows),
    columnIndex: within(wanted.columnIndex, result.columns),
  };
  const cell = cellAt(result, spot);
  const colours = useSeriesColours(result, figureOf(work.id, work.chart.key, result));
  const unchecked = edits.unconfirmedUnder(result, spot);
  const doubts = result.cells.filter(({ trusted }) => !trusted).length;
  const leave = (): void => setMode(undefined);
  const axis = useAxisReset(work, mode === "axis", leave);

  const move = (rows: number, columns: number) => (): void =>
    choose({ rowIndex: spot.rowIndex + rows, columnIndex: spot.columnIndex + columns });
  const seek = (way: 1 | -1) => (): void => choose(doubtAfter(result, spot, way) ?? spot);
  const startEditing = (firstKey?: string): unknown => isLocked || setEditing({ firstKey });
  function confirm(): void {
    edit(...edits.confirming(work, spot));
    if (isValue(spot)) seek(1)();
  }
  function endEditing(text: string | undefined, how: Leaving): void {
    setEditing(undefined);
    if (text === undefined) return;
    const value = typedNumber(text) ?? null;
    const isChanged = isValue(spot) ? value !== (cell?.value ?? null) : text !== edits.textAt(work, spot);
    if (isChanged) edit(isValue(spot) ? edits.typing(work, spot, value) : edits.renaming(work, spot, text));
    else if (cell && editing?.firstKey) edit(...edits.confirming(work, spot));
    const goesAcross = how === "Tab" || (spot.columnIndex === NAMES && spot.rowIndex !== NAMES);
    if (how !== "blur") (goesAcross ? move(0, 1) : move(1, 0))();
  }
  const insert = (of: "rows" | "columns") => (): void => {
    if (isLocked) return;
    edit({ type: "add", of, id: freshId(), name: "", after: edits.lineAt(work, of, spot)?.id ?? null });
    choose(
      of === "rows"
        ? { rowIndex: spot.rowIndex + 1, columnIndex: NAMES }
        : { rowIndex: NAMES, columnIndex: spot.columnIndex + 1 },
    );
    setEditing({});
  };
  const remove = (of: "rows" | "columns") => (): void => {
    const line = edits.lineAt(work, of, spot);
    if (line) edit({ type: "remove", ...line });
  };
  const clear = isValue(spot)
    ? () => cell && edit(edits.typing(work, spot, null))
    : remove(spot.rowIndex === NAMES ? "columns" : "rows");
  const nudge = (x: number, y: number) => (): unknown =>
    cell && edit(...edits.nudging(work, cell, [x * NUDGE, y * NUDGE]));
  const may: Record<Mode, boolean> = {
    axis: !isLocked,
    place: !isLocked && result.axes !== undefined && isValue(spot),
    points: !isLocked && result.axes !== undefined,
  };
  const toggle = (name: Mode) => (): unknown => may[name] && setMode(mode === name ? undefined : name);

  const inTable: Bindings = {
    ArrowUp: move(-1, 0),
    ArrowDown: move(1, 0),
    ArrowLeft: move(0, -1),
    ArrowRight: move(0, 1),
    PageUp: move(-PAGE_ROWS, 0),
    PageDown: move(PAGE_ROWS, 0),
    Home: () => choose({ ...spot, rowIndex: 0 }),
    End: move(result.rows.length, 0),
    "Shift+ArrowUp": nudge(0, -1),
    "Shift+ArrowDown": nudge(0, 1),
    "Shift+ArrowLeft": nudge(-1, 0),
    "Shift+ArrowRight": nudge(1, 0),
    n: seek(1),
    "Shift+n": seek(-1),
    Space: confirm,
    Enter: () => startEditing(),
    F2: () => startEditing(),
    Number: startEditing,
    Delete: clear,
    Backspace: clear,
    i: insert("rows"),
    "Shift+i": insert("columns"),
  };
  useKeys({
    ...(mode ? { Escape: leave } : inTable),
    x: toggle("axis"),
    p: toggle("place"),
    "Shift+p": toggle("points"),
  });

  function place(at: Position): void {
    edit(...edits.placing(work, spot, at));
    leave();
  }
  function addPoint(at: Position): void {
    const added = edits.addingPoint(work, spot.columnIndex, at);
    edit(...added.edits);
    choose(added.spot);
  }
  const series = result.columns[Math.max(0, spot.columnIndex)] ?? "a new series";
  const tools: Record<Mode, Tool | undefined> = {
    axis: axis.tool,
    place: { prompt: `Pick the place of ${series}, ${result.rows[spot.rowIndex]}.`, onPick: place },
    points: { prompt: `Pick points to add to ${series}. Esc ends.`, onPick: addPoint },
  };
  const toolButton = (name: Mode, hint: string, label: string): ReactNode => (
    <Button hint={hint} pressed={mode === name} disabled={!may[name]} onClick={toggle(name)}>
      {label}
    </Button>
  );

  return (
    <div className="desk">
      <div className="side">
        <div className="toolbar">
          {toolButton("axis", "X", "Reset an axis")}
          {toolButton("place", "P", "Place mark")}
          {toolButton("points", "⇧P", "Add points")}
          <Button
            hint="B"
            disabled={isLocked}
            onClick={() => go(work.id, "documents", work.chart.document, work.chart.origin.page)}
          >
            Box a figure
          </Button>
        </div>
        <Figure
          colours={colours}
          work={work}
          spot={spot}
          pointed={pointed}
          tool={mode && may[mode] ? tools[mode] : undefined}
          onChoose={choose}
          onPoint={point}
        >
          {(zoom) => mode === "axis" && <AxisTicks reset={axis} zoom={zoom} result={result} />}
        </Figure>
        <div className="panels">
          {mode === "axis" ? (
            <AxisForm reset={axis} onCancel={leave} />
          ) : (
            <Details colours={colours} result={result} spot={(mode ? undefined : pointed) ?? spot} />
          )}
          {mode !== "axis" && <History work={work} />}
        </div>
      </div>
      <div className="side">
        <div className="toolbar">
          <Button hint="N" disabled={doubts === 0} onClick={seek(1)}>
            {doubts > 0 ? <span className="tally doubtful">{count(doubts)} in doubt</span> : "None in doubt"}
          </Button>
          <Button hint="Space" disabled={isLocked || unchecked.length === 0} onClick={confirm}>
            Confirm
          </Button>
          <span className="gap" />
          <Menu label="Table">
            <Button hint="I" disabled={isLocked} onClick={insert("rows")}>
              Insert a row below
            </Button>
            <Button hint="Shift+I" disabled={isLocked} onClick={insert("columns")}>
              Insert a series
            </Button>
            <Button disabled={isLocked || spot.rowIndex === NAMES} onClick={remove("rows")}>
              Remove this row
            </Button>
            <Button disabled={isLocked || spot.columnIndex === NAMES} onClick={remove("columns")}>
              Remove this series
            </Button>
          </Menu>
        </div>
        <Labels work={work} spot={spot} />
        <Grid
          colours={colours}
          result={result}
          spot={spot}
          pointed={pointed}
          editor={
            editing && {
              start: editing.firstKey ?? edits.textAt(work, spot),
              isBegun: editing.firstKey !== undefined,
              onEnd: endEditing,
            }
          }
          onChoose={choose}
          onPoint={point}
          onOpen={() => startEditing()}
        />
      </div>
    </div>
  );
}
