import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@unchart/client";
import getPort from "get-port";
import { expect, test } from "vitest";
import { pictures, sharedBy } from "./support/batches.ts";
import { replyFor } from "./support/charts.ts";
import { startModel } from "./support/model-server.ts";
import { eventually, folderWith, ROOT, run, startApi, startUntil, startWorker } from "./support/processes.ts";

const KEY = "sesame";
const infra = (...path) => join(ROOT, "infra", ...path);

async function startPrometheus(portsByRole) {
  const static_configs = portsByRole.map(([role, port]) => ({ targets: [`127.0.0.1:${port}`], labels: { role } }));
  const job = { job_name: "unchart", scrape_interval: "1s", authorization: { credentials: KEY }, static_configs };
  const cwd = folderWith({ "prometheus.yml": JSON.stringify({ scrape_configs: [job] }) });
  const address = `127.0.0.1:${await getPort({ host: "127.0.0.1" })}`;
  const flags = ["--config.file=prometheus.yml", `--storage.tsdb.path=${cwd}/data`, `--web.listen-address=${address}`];
  await startUntil("prometheus", flags, /ready to receive web requests/, { cwd });
  return async (query) => {
    const { data, error } = await (
      await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`)
    ).json();
    if (error) throw new Error(`${query}: ${error}`);
    return data.result.map(({ value: [, number] }) => Number(number));
  };
}

test("promtool accepts the configuration, and the alerts pass their tests", async () => {
  const check = await run("promtool", ["check", "config", "--syntax-only", infra("prometheus", "prometheus.yml")]);
  expect(check).toMatchObject({ status: 0 });
  expect(await run("promtool", ["test", "rules", infra("prometheus", "alerts.test.yml")])).toMatchObject({ status: 0 });
});

test("on a live run, Prometheus has data for every dashboard query and alert", async () => {
  const model = await startModel(() => replyFor());
  const { flags } = await sharedBy("--no-measure", "--api-key", KEY, "--price", "stand-in=1/2", ...model.flags);
  const roles = ["intake", "sampler", "aggregator"];
  const ports = await Promise.all(roles.map(async (role) => [role, await getPort({ host: "127.0.0.1" })]));
  const workers = ports.map(([role, port]) => startWorker(role, [...flags, "--metrics-port", String(port)]));
  const [api] = await Promise.all([startApi("api", flags), ...workers]);
  const ask = await startPrometheus([["api", new URL(api.url).port], ...ports]);
  const client = new Client({ url: api.url, apiKey: KEY });

  for (const round of [1, 2]) {
    await eventually(() => ask('sum(up{job="unchart"})')).toEqual([4]);
    await client.wait((await client.submit({ files: await pictures(3, round * 3) })).id);
    await eventually(() => ask('sum(unchart_charts_total{status="done",stop="converged"})')).toEqual([round * 3]);
  }

  const { panels } = JSON.parse(readFileSync(infra("grafana", "dashboards", "unchart.json"), "utf8"));
  const queries = panels.flatMap(({ targets = [] }) => targets.map(({ expr }) => expr.replaceAll(/\$__\w+/g, "5m")));
  const alerted = new Set(readFileSync(infra("prometheus", "alerts.yml"), "utf8").match(/unchart_\w+/g));
  expect(queries.length).toBeGreaterThan(20);
  async function withoutData() {
    const answers = await Promise.all([...queries, ...alerted].map(async (query) => [query, await ask(query)]));
    return answers.filter(([, numbers]) => !numbers.some(Number.isFinite)).map(([query]) => query);
  }
  await eventually(withoutData).toEqual([]);
  await eventually(() => ask("sum(unchart_pages_total)")).toEqual([6]);
  await eventually(() => ask("sum(unchart_cells_total)")).toEqual([48]);
});
