import { nudgeChart, type Services } from "@unchart/queue";

const QUIET_MS = 10_000;
const AT_ONCE = 50;

/** A process can die between changing a chart and adding its next job, so open charts get that job added again. */
export async function sweep(services: Services): Promise<void> {
  for (const id of await services.charts.takeDue(QUIET_MS, AT_ONCE)) await nudgeChart(services, id);
}
