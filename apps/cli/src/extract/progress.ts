import type { Report } from "@unchart/pipeline";
import { complain, counted, showStatus } from "../terminal.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

/** Counts the work, and keeps a line about it at the foot of a terminal. */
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
  readonly #started = Date.now();
  readonly #timer = process.stderr.isTTY ? setInterval(() => this.#draw(), 100) : undefined;

  add({ file, status, results, failures }: Report): void {
    const { counts } = this;
    counts[status === "passed-over" ? "passedOver" : "files"]++;
    if (status === "no-charts") counts.noCharts++;
    if (status === "failed") counts.failed++;
    const onPage = (page: number | undefined): string => (page === undefined ? file : `${file}, page ${page}`);
    for (const { code, message, page } of failures) this.#say(`${onPage(page)}: ${message} (${code})`);
    for (const { stop, reason, origin, cells } of results) {
      counts[stop === "unread" ? "unread" : "charts"]++;
      counts.cells += cells.length;
      counts.trusted += cells.filter(({ trusted }) => trusted).length;
      if (stop === "unread") this.#say(`${onPage(origin?.whole ? undefined : origin?.page)}: unread: ${reason}`);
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

  stop(): void {
    clearInterval(this.#timer);
    showStatus("");
  }

  #say(message: string): void {
    showStatus("");
    complain(message);
  }

  #draw(): void {
    const elapsed = Date.now() - this.#started;
    const frame = FRAMES[Math.floor(elapsed / 100) % FRAMES.length];
    const line = `${frame} ${Math.floor(elapsed / 1000)} s, ${counted(this.counts.pages, "page")}, ${this.summary()}`;
    showStatus(line.slice(0, (process.stderr.columns || 80) - 1));
  }
}
