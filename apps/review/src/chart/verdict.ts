// A verdict moves on to the next chart, so undoing it has to step back. That lasts until something else is done.
import type { ReviewChart } from "@unchart/client";
import { go } from "../address.ts";
import { fileName } from "../format.ts";
import { cache, chartQuery } from "../server.ts";
import { dismiss, tell } from "../shell/notices.tsx";
import { save } from "./saving.ts";

let last: { id: string; chart: ReviewChart } | undefined;

export function forgetVerdict(): void {
  last = undefined;
  dismiss("verdict");
}

/** Gives false if there is none to take back. */
export function undoVerdict(): boolean {
  if (!last) return false;
  const { id, chart } = last;
  forgetVerdict();
  save(id, cache.getQueryData<ReviewChart>(chartQuery(id, chart.key).queryKey) ?? chart, { type: "undo" });
  go(id, "charts", chart.key);
  return true;
}

export function noteVerdict(id: string, chart: ReviewChart, verdict: "accepted" | "rejected"): void {
  last = { id, chart };
  const text = `${verdict === "accepted" ? "Accepted" : "Rejected"} ${fileName(chart.origin.file)}`;
  tell({ topic: "verdict", text, actions: [{ label: "Undo", hint: "Z", act: undoVerdict }] });
}
