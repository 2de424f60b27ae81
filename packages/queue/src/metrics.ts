import type { Drawn } from "@unchart/pipeline";
import type { Result } from "@unchart/table";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { ChartStore } from "./chart-store.ts";
import type { Queues } from "./queues.ts";

const SECONDS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300];

/** One process's metrics. Every label has a bounded set of values. */
export class Metrics {
  readonly registry = new Registry();
  readonly accepted = this.#counter("charts_accepted_total", "Charts that started an attempt", []);
  readonly charts = this.#counter("charts_total", "Charts ended, by status and stop reason", ["status", "stop"]);
  readonly cells = this.#counter("cells_total", "Cells in finished charts", ["trusted"]);
  readonly samples = this.#counter("samples_total", "Model calls, by how they ended", ["model", "outcome"]);
  readonly tokens = this.#counter("tokens_total", "Tokens paid for", ["model", "direction"]);
  readonly dollars = this.#counter("dollars_total", "Dollars spent, where the price is known", ["model"]);
  readonly samplesPerChart = this.#histogram(
    "samples_per_chart",
    "Replies used for a chart",
    [],
    [0, 1, 2, 3, 4, 6, 8, 12, 20],
  );
  readonly stageSeconds = this.#histogram("stage_seconds", "Time of one job", ["stage"], SECONDS);
  readonly chartSeconds = this.#histogram(
    "chart_seconds",
    "Time from accepting a chart to its end",
    [],
    [...SECONDS, 3000],
  );

  constructor() {
    collectDefaultMetrics({ register: this.registry, prefix: "unchart_" });
  }

  countSample({ sample: { model, outcome, usage }, paid }: Drawn): void {
    this.samples.inc({ model, outcome: paid ? outcome : "kept" });
    if (!paid) return;
    this.tokens.inc({ model, direction: "input" }, usage.inputTokens);
    this.tokens.inc({ model, direction: "output" }, usage.outputTokens);
    this.dollars.inc({ model }, usage.dollars ?? 0);
  }

  countResult({ samples, cells }: Result): void {
    const trusted = cells.filter((cell) => cell.trusted).length;
    this.samplesPerChart.observe(samples);
    this.cells.inc({ trusted: "true" }, trusted);
    this.cells.inc({ trusted: "false" }, cells.length - trusted);
  }

  /** Adds the gauges that describe the whole system. They are left out of a scrape while Redis is away. */
  watchQueues(queues: Queues, charts: ChartStore): void {
    this.#gauge("charts_open", "Charts queued or running", [], async (gauge) => gauge.set(await charts.countOpen()));
    this.#gauge("queue_jobs", "Jobs in each queue", ["queue", "state"], async (gauge) => {
      for (const [queue, jobs] of Object.entries(queues.byName)) {
        const {
          waiting = 0,
          prioritized = 0,
          active = 0,
          delayed = 0,
        } = await jobs.getJobCounts("waiting", "prioritized", "active", "delayed");
        const counts = { waiting: waiting + prioritized, active, delayed };
        for (const [state, count] of Object.entries(counts)) gauge.set({ queue, state }, count);
      }
    });
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `unchart_${name}`, help, labelNames, registers: [this.registry] });
  }

  #histogram(name: string, help: string, labelNames: string[], buckets: number[]): Histogram {
    return new Histogram({ name: `unchart_${name}`, help, labelNames, buckets, registers: [this.registry] });
  }

  #gauge(name: string, help: string, labelNames: string[], read: (gauge: Gauge) => Promise<void>): void {
    const gauge: Gauge = new Gauge({
      name: `unchart_${name}`,
      help,
      labelNames,
      registers: [this.registry],
      collect: () => read(gauge).catch(() => (labelNames.length > 0 ? gauge.reset() : gauge.remove())),
    });
  }
}
