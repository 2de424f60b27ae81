import type { Report } from "@unchart/pipeline";
import { complain, counted } from "../terminal.ts";
import { startTicker } from "../ticker.ts";
import { describeFailure, describeUnread } from "./messages.ts";

/** Counts the work, and tells how it is going and what went wrong. */
export class Progress {
  readonly counts = {
    files: 0,
    pages: 0,
    charts: 0,
    unread: 0,
    noCharts: 0,
    failed: 0,
    passedOver: 0,
    calls: 0,
    cells: 0,
    trusted: 0,
  };
  readonly stop: () => void = startTicker(() => `${counted(this.counts.pages, "page")}, ${this.summary()}`);

  add({ file, status, results, failures }: Report): void {
    const { counts } = this;
    counts[status === "passed-over" ? "passedOver" : "files"]++;
    if (status === "no-charts") counts.noCharts++;
    if (status === "failed") counts.failed++;
    for (const failure of failures) complain(describeFailure(file, failure));
    for (const result of results) {
      const { stop, cells } = result;
      counts[stop === "unread" ? "unread" : "charts"]++;
      counts.cells += cells.length;
      counts.trusted += cells.filter(({ trusted }) => trusted).length;
      if (stop === "unread") complain(describeUnread(file, result));
    }
  }

  summary(): string {
    const { files, charts, unread, noCharts, failed, passedOver, calls, cells, trusted } = this.counts;
    const parts = [
      `${counted(charts, "chart")} from ${counted(files, "file")}`,
      cells > 0 && `${Math.floor((100 * trusted) / cells)}% of cells trusted`,
      unread > 0 && `${unread} unread`,
      noCharts > 0 && `${counted(noCharts, "file")} with no chart`,
      failed > 0 && `${failed} failed`,
      passedOver > 0 && `${counted(passedOver, "other file")} passed over`,
      calls > 0 && counted(calls, "model call"),
    ];
    return parts.filter(Boolean).join(", ");
  }
}
