import { asText, type Result } from "@unchart/table";
import type { ReactNode } from "react";
import { Button, Menu } from "../controls.tsx";
import { useKeys } from "../keys.ts";
import { urlOf } from "../server.ts";
import { alarm, tell } from "../shell/notices.tsx";
import type { Work } from "./chart.tsx";

/** With tabs between the cells, as a spreadsheet takes it. */
async function copy(result: Result): Promise<void> {
  if (!isSecureContext) throw new Error("a browser lets only a page on localhost or HTTPS copy");
  const text = (name: string): string => asText(name.replace(/\s/g, " ").replace(/^[ "]+/, ""));
  const rows = result.rows.map((name) => [text(name), ...result.columns.map(() => "")]);
  for (const { rowIndex, columnIndex, value } of result.cells) rows[rowIndex]![columnIndex + 1] = String(value);
  const lines = [[result.xName || "x", ...result.columns].map(text), ...rows];
  await navigator.clipboard.writeText(lines.map((line) => line.join("\t")).join("\n"));
  tell({ topic: "copy", text: "Copied the table" });
}

/** The server draws these from what is saved, so they wait for that. */
export function Downloads({
  work: { id, chart, sheet, result },
  isSaving,
}: {
  work: Work;
  isSaving: boolean;
}): ReactNode {
  const hasTable = result.cells.length > 0 && sheet.verdict !== "rejected";
  const download = (name: string) => (): void =>
    Object.assign(document.createElement("a"), { href: urlOf(id, "charts", chart.key, name), download: "" }).click();
  const [table, overlay] = [download("table.csv"), download("overlay.png")];
  const copyTable = (): unknown => copy(result).catch(alarm);
  useKeys({ d: hasTable && !isSaving && table, "Shift+d": !isSaving && overlay, c: hasTable && copyTable });
  return (
    <Menu label="Download">
      <Button hint="D" disabled={!hasTable || isSaving} onClick={table}>
        Table as CSV
      </Button>
      <Button hint="Shift+D" disabled={isSaving} onClick={overlay}>
        Figure with its marks
      </Button>
      <Button hint="C" disabled={!hasTable} onClick={copyTable}>
        Copy the table
      </Button>
    </Menu>
  );
}
