import { INPUT_ENDINGS } from "@unchart/client";
import type { Drawn, Failure, Settings } from "@unchart/pipeline";
import { type Result, stopSchema } from "@unchart/table";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Ending } from "./chart-store.ts";
import { DEPENDENCIES, type Health } from "./health.ts";
import { STAGES } from "./queues.ts";
import type { Services } from "./services.ts";

const SECONDS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300];
const CALL_SECONDS = [0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300, 600];
const SAMPLES = [0, 1, 2, 3, 4, 6, 8, 12, 20];

/** One process's metrics. Every label has a bounded set of values. */
export class Metrics {
  readonly registry = new Registry();
  readonly accepted = this.#counter("charts_accepted_total", "Charts that started an attempt");
  readonly pages = this.#counter("pages_total", "Pages searched for charts");
  readonly samples = this.#counter("samples_total", "Samples, by how they ended", "model", "outcome");
  readonly stalls = this.#counter("stalled_jobs_total", "Jobs taken over from a worker that fell silent", "stage");
  readonly refusals = this.#counter("refusals_total", "Requests answered with a server error", "code");
  readonly stageSeconds = this.#histogram("stage_seconds", "Time of one job", SECONDS, "stage");
  readonly callSeconds = this.#histogram("model_seconds", "Time of one model call", CALL_SECONDS, "model", "outcome");
  readonly #charts = this.#counter("charts_total", "Charts ended, by status and stop reason", "status", "stop");
  readonly #inputs = this.#counter("inputs_total", "Inputs of batches, by what they held", "status");
  readonly #failures = this.#counter("failures_total", "Charts and inputs that failed, by cause", "code");
  readonly #cells = this.#counter("cells_total", "Cells in finished charts", "trusted");
  readonly #tokens = this.#counter("tokens_total", "Tokens paid for", "model", "direction");
  readonly #dollars = this.#counter("dollars_total", "Dollars spent, where the price is known", "model");
  readonly #samplesPerChart = this.#histogram("samples_per_chart", "Replies used for a chart", SAMPLES);
  readonly #chartSeconds = this.#histogram("chart_seconds", "From accepting a chart to its end", [...SECONDS, 3000]);

  constructor({ models }: Settings, health: Health) {
    collectDefaultMetrics({ register: this.registry, prefix: "unchart_" });
    this.#gauge("dependency_up", "Whether this process can write there", ["dependency"], async (gauge) => {
      const outages = await health.outages();
      for (const dependency of DEPENDENCIES) gauge.set({ dependency }, Number(!outages.includes(dependency)));
    });
    this.#startAtZero(models);
  }

  /** A rate misses the first rise of a series that did not exist before it. */
  #startAtZero(models: readonly string[]): void {
    for (const stop of stopSchema.options) this.#charts.inc({ status: "done", stop }, 0);
    for (const status of ["failed", "cancelled"]) this.#charts.inc({ status, stop: "none" }, 0);
    for (const status of INPUT_ENDINGS) this.#inputs.inc({ status }, 0);
    for (const trusted of ["true", "false"]) this.#cells.inc({ trusted }, 0);
    for (const stage of STAGES) {
      this.stalls.inc({ stage }, 0);
      this.stageSeconds.zero({ stage });
    }
    for (const code of ["redis-full", "redis-unreachable", "storage-unreachable", "internal"])
      this.refusals.inc({ code }, 0);
    this.#failures.inc({ code: "internal" }, 0);
    for (const model of models) {
      for (const outcome of ["table", "cancelled", "error"]) this.samples.inc({ model, outcome }, 0);
      this.callSeconds.zero({ model, outcome: "answered" });
      this.#countUsage(model, { inputTokens: 0, outputTokens: 0 });
    }
  }

  #countUsage(model: string, { inputTokens, outputTokens, dollars = 0 }: Drawn["sample"]["usage"]): void {
    this.#tokens.inc({ model, direction: "input" }, inputTokens);
    this.#tokens.inc({ model, direction: "output" }, outputTokens);
    this.#dollars.inc({ model }, dollars);
  }

  countSample({ sample: { model, outcome, usage }, paid }: Drawn): void {
    this.samples.inc({ model, outcome: paid ? outcome : "kept" });
    if (paid) this.#countUsage(model, usage);
  }

  countInput(status: string, failure: Failure | undefined): void {
    this.#inputs.inc({ status });
    if (failure) this.#failures.inc({ code: failure.code });
  }

  countEnding(status: Ending, seconds: number, result: Result | undefined, failure: Failure | undefined): void {
    this.#charts.inc({ status, stop: result?.stop ?? "none" });
    this.#chartSeconds.observe(seconds);
    if (failure) this.#failures.inc({ code: failure.code });
    if (!result) return;
    const trusted = result.cells.filter((cell) => cell.trusted).length;
    this.#samplesPerChart.observe(result.samples);
    this.#cells.inc({ trusted: "true" }, trusted);
    this.#cells.inc({ trusted: "false" }, result.cells.length - trusted);
  }

  /** Adds the gauges that describe the whole system. They are left out of a scrape while Redis is away. */
  watchSystem({ queues, charts, batches, health }: Services): void {
    this.#gauge("charts_open", "Charts queued or running", [], async (gauge) => gauge.set(await charts.countOpen()));
    this.#gauge("queue_jobs", "Jobs in each queue", ["queue", "state"], async (gauge) => {
      for (const queue of STAGES)
        for (const [state, count] of Object.entries(await queues.load(queue))) gauge.set({ queue, state }, count);
    });
    this.#gauge("queue_oldest_seconds", "Age of the job that has waited longest", ["queue"], async (gauge) => {
      for (const queue of STAGES) gauge.set({ queue }, await queues.longestWait(queue));
    });
    this.#gauge("batches", "Batches that have not ended", ["state"], async (gauge) => {
      const backlog = await batches.backlog();
      for (const state of ["running", "paused"] as const) gauge.set({ state }, backlog[state]);
    });
    this.#gauge("batch_backlog", "What running batches have yet to put on the queues", ["kind"], async (gauge) => {
      const backlog = await batches.backlog();
      for (const kind of ["input", "chart"] as const) gauge.set({ kind }, backlog[kind]);
    });
    this.#gauge("redis_memory_ratio", "The share of its memory limit that Redis uses", [], async (gauge) =>
      gauge.set((await health.redisState()).memoryShare),
    );
    this.#gauge("redis_risks", "Settings under which Redis can lose accepted work", [], async (gauge) =>
      gauge.set((await health.redisState()).risks.length),
    );
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `unchart_${name}`, help, labelNames, registers: [this.registry] });
  }

  #histogram(name: string, help: string, buckets: number[], ...labelNames: string[]): Histogram {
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
