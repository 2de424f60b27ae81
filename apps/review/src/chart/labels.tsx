import type { Spot } from "@unchart/review";
import { seriesAt } from "@unchart/table";
import { type ReactNode, useState } from "react";
import { Button, Editor } from "../controls.tsx";
import { useKeys } from "../keys.ts";
import type { Work } from "./chart.tsx";
import { lineAt } from "./edits.ts";

const LABELS = { title: "Title", unit: "Unit", seriesUnit: "Series' unit" };
type Label = keyof typeof LABELS;

/** The chart's title and unit, and the unit of the chosen series where there are several. */
export function Labels({ work, spot }: { work: Work; spot: Spot }): ReactNode {
  const { result, isLocked, edit } = work;
  const [editing, setEditing] = useState<Label>();
  const column = lineAt(work, "columns", spot);
  const texts = { title: result.title, unit: result.unit, seriesUnit: seriesAt(result, spot.columnIndex)?.unit };
  // It stays while a row's name is chosen, so that the table does not jump.
  const labels: Label[] = result.series!.length > 1 ? ["title", "unit", "seriesUnit"] : ["title", "unit"];
  const start = (of: Label) => (): unknown =>
    isLocked || (labels.includes(of) && (of !== "seriesUnit" || column) && setEditing(of));
  useKeys({ t: start("title"), "Shift+t": start("unit"), "Shift+u": start("seriesUnit") });
  function end(of: Label, name: string | undefined): void {
    setEditing(undefined);
    if (name === undefined || name === (texts[of] ?? "")) return;
    edit(of === "seriesUnit" ? { type: "unit", id: column!.id, name } : { type: "label", of, name });
  }
  return (
    <div className="labels">
      {labels.map((of) => (
        <p key={of}>
          <span className="faint">{LABELS[of]}</span>
          {editing === of ? (
            <Editor label={LABELS[of]} start={texts[of] ?? ""} onEnd={(name) => end(of, name)} />
          ) : (
            <Button kind="quiet" title={`Edit the ${LABELS[of].toLowerCase()}`} onClick={start(of)}>
              <span>{texts[of] || "–"}</span>
            </Button>
          )}
        </p>
      ))}
    </div>
  );
}
