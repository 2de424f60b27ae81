import { type ReactNode, useState } from "react";
import { Button, Editor } from "../controls.tsx";
import { useKeys } from "../keys.ts";
import type { Work } from "./chart.tsx";

const LABELS = { title: "Title", unit: "Unit" };
type Label = keyof typeof LABELS;

export function Labels({ work: { result, isLocked, edit } }: { work: Work }): ReactNode {
  const [editing, setEditing] = useState<Label>();
  const start = (of: Label) => (): unknown => isLocked || setEditing(of);
  useKeys({ t: start("title"), "Shift+t": start("unit") });
  function end(of: Label, name: string | undefined): void {
    setEditing(undefined);
    if (name !== undefined && name !== (result[of] ?? "")) edit({ type: "label", of, name });
  }
  return (
    <div className="labels">
      {(["title", "unit"] as const).map((of) => (
        <p key={of}>
          <span className="faint">{LABELS[of]}</span>
          {editing === of ? (
            <Editor label={LABELS[of]} start={result[of] ?? ""} onEnd={(name) => end(of, name)} />
          ) : (
            <Button kind="quiet" title={`Edit the ${of}`} onClick={start(of)}>
              <span>{result[of] || "–"}</span>
            </Button>
          )}
        </p>
      ))}
    </div>
  );
}
