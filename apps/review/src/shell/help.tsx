import { type ReactNode, useRef } from "react";
import { Button } from "../controls.tsx";
import { useKeys } from "../keys.ts";

const KEYS: Record<string, [keys: string, meaning: string][]> = {
  Charts: [
    ["J K", "Next and previous chart"],
    ["A", "Accept, and go on"],
    ["R", "Reject, and go on"],
    ["Z Shift+Z", "Undo, redo"],
    ["D Shift+D", "Download the CSV, the overlay"],
    ["C", "Copy the table"],
    ["B", "Box a figure on this page"],
    ["U", "Add files"],
  ],
  Table: [
    ["← ↑ ↓ →", "Move, onto the names too"],
    ["N Shift+N", "Next and previous doubtful cell"],
    ["Space", "Confirm the cell, row or series"],
    ["0–9 Enter", "Type a value, or edit a value or name"],
    ["Delete", "Empty the cell, or remove the row or series"],
    ["I Shift+I", "Insert a row, a series"],
    ["T Shift+T", "Edit the title, the unit"],
    ["Shift+U", "Edit the series' own unit"],
  ],
  Figure: [
    ["Shift+↑ Shift+↓", "Nudge the cell's mark"],
    ["P", "Place the cell's mark"],
    ["Shift+P", "Add points to the series"],
    ["X", "Reset an axis from two ticks"],
    ["O", "Hide or show the marks"],
    ["[ ] F", "Zoom out, zoom in, fit"],
  ],
  Crosshair: [
    ["← ↑ ↓ →", "Move; with Shift, finely"],
    ["Enter Esc", "Pick the place, or give up"],
  ],
  Audit: [["Y W", "The value is right, or wrong"]],
};

export function Help(): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = (): void => dialog.current!.showModal();
  useKeys({ "?": open });
  return (
    <>
      <Button kind="quiet" hint="?" onClick={open}>
        Keys
      </Button>
      <dialog ref={dialog} className="help" aria-label="Keys" closedby="any">
        <header>
          <h2>Keys</h2>
          <Button hint="Esc" onClick={() => dialog.current!.close()}>
            Close
          </Button>
        </header>
        <div>
          {Object.entries(KEYS).map(([heading, rows]) => (
            <section key={heading}>
              <h3>{heading}</h3>
              {rows.map(([keys, meaning]) => (
                <p key={keys}>
                  <span>{meaning}</span>
                  {keys.split(" ").map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </p>
              ))}
            </section>
          ))}
        </div>
        <p className="faint">
          With the mouse: drag a mark to move it, with Shift along x too. Drag the figure to pan, and scroll to zoom.
        </p>
      </dialog>
    </>
  );
}
