import type { Result } from "@unchart/table";
import type { Edit, Entry, Operation, Rebase, Sheet } from "./operations.ts";
import { rebase } from "./rebase.ts";
import { applyEdits, valueIn } from "./sheet.ts";

/** An entry, in words. */
export interface Step extends Pick<Entry, "id" | "by" | "at"> {
  text: string;
  undone: boolean;
}

export interface Replay {
  /** The sheet after each entry that stands, the latest last. */
  sheets: Sheet[];
  /** All that those entries were made on. */
  readings: Result[];
  steps: Step[];
  canRedo: boolean;
}

const LINES = { rows: "row", columns: "series" };
const LABELS = { title: "title", unit: "unit", xName: "name of x" };
const VERDICTS = { accepted: "Accepted", rejected: "Rejected", none: "Reopened" };
const REBASES: Record<Rebase["why"], string> = {
  first: "",
  axes: "Set an axis and measured again",
  boxed: "Boxed the figure and measured it",
  rerun: "Took the latest reading",
};
const MOST_TOLD = 3;

function describe(sheet: Sheet, edit: Edit): string {
  const nameOf = (of: "rows" | "columns", id: string): string => sheet[of].find((line) => line.id === id)?.name ?? "";
  if ("row" in edit) {
    const [cell, before] = [`${nameOf("columns", edit.column)}, ${nameOf("rows", edit.row)}`, valueIn(sheet, edit)];
    if (edit.type === "set") return `${cell}: ${before ?? "empty"} → ${edit.value ?? "empty"}`;
    return edit.type === "confirm" ? `Confirmed ${cell}: ${before}` : `Doubted ${cell}: ${edit.why}`;
  }
  switch (edit.type) {
    case "add":
      return `Added a ${LINES[edit.of]}${edit.name && ` “${edit.name}”`}`;
    case "rename":
      if (!nameOf(edit.of, edit.id)) return `Named a ${LINES[edit.of]} “${edit.name}”`;
      return `Renamed ${LINES[edit.of]} “${nameOf(edit.of, edit.id)}” to “${edit.name}”`;
    case "unit":
      return `Set the unit of “${nameOf("columns", edit.id)}” to “${edit.name}”`;
    case "remove":
      return `Removed ${LINES[edit.of]} “${nameOf(edit.of, edit.id)}”`;
    case "label":
      return `Set the ${LABELS[edit.of]} to “${edit.name}”`;
    case "field":
      return `${edit.key} → ${edit.value ?? "none"}`;
    case "judge":
      return VERDICTS[edit.verdict ?? "none"];
  }
}

/** An entry's readings come before its edits. */
function run(before: Sheet | undefined, operations: readonly Operation[]): { sheet: Sheet | undefined; text: string } {
  const rebases = operations.filter((each) => each.type === "rebase");
  const edits = operations.filter((each) => each.type !== "rebase") as Edit[];
  const based = rebases.reduce(rebase, before);
  const texts = rebases.flatMap(({ why, reading }) => (reading.fields ? [] : REBASES[why] || []));
  const untold = texts.length + edits.length - MOST_TOLD;
  const sheet =
    based && applyEdits(based, edits, (now, edit) => texts.length < MOST_TOLD && texts.push(describe(now, edit)));
  return { sheet, text: [...texts, ...(untold > 0 ? [`and ${untold} more`] : [])].join("; ") };
}

/** Plays a thread from its start. Undoing is an entry too, so that the log loses nothing. */
export function replay(entries: readonly Entry[]): Replay {
  const done: { sheet: Sheet; step: Step; operations: Operation[] }[] = [];
  let undone: typeof done = [];
  const steps: Step[] = [];
  for (const { id, by, at, operations } of entries) {
    const type = operations[0]?.type;
    const step = { id, by, at, text: "", undone: false };
    if (type === "undo" || type === "redo") {
      const [from, to] = type === "undo" ? [done, undone] : [undone, done];
      const moved = from.pop();
      if (!moved) continue;
      to.push(moved);
      moved.step.undone = type === "undo";
      step.text = `${type === "undo" ? "Undid" : "Redid"}: ${moved.step.text}`;
    } else {
      const { sheet, text } = run(done.at(-1)?.sheet, operations);
      if (!sheet) continue;
      step.text = text;
      done.push({ sheet, step, operations });
      undone = [];
    }
    steps.push(step);
  }
  const readings = done.flatMap(({ operations }) =>
    operations.flatMap((each) => ("reading" in each ? each.reading : [])),
  );
  return { sheets: done.map(({ sheet }) => sheet), readings, steps, canRedo: undone.length > 0 };
}
