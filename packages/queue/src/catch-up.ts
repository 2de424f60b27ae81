// Storage is the truth. A Redis that has restarted or failed over may be behind it, and is then put right.
import { keys, VERSION } from "@unchart/pipeline";
import { putJson } from "@unchart/storage";
import pMap from "p-map";
import { dropFromIndex } from "./batches/deleting.ts";
import { batchKeys } from "./batches/records.ts";
import { savedIds } from "./batches/saved.ts";
import { restoreBatch } from "./batches/saving.ts";
import type { ChartState, Upload } from "./chart-store.ts";
import { anchorOf, findSingleHolder } from "./holds/marks.ts";
import { startChart } from "./lifecycle.ts";
import { forgetSingles, recentSingles } from "./review/singles.ts";
import type { Services } from "./services.ts";
import { readSingle, recordedSingles, type SingleRecord, singleKey } from "./singles/records.ts";

const AT_ONCE = { concurrency: 16 };

async function dropIfErased(services: Services, id: string): Promise<void> {
  const { batches, storage } = services;
  if ((await batches.wasStored(id)) && !(await storage.has(batchKeys.record(id)))) await dropFromIndex(services, id);
}

/** What a chart that another release has measured must be read from again. Its id, and so its recipe, stays. */
function uploadOf({ id, upload, task }: ChartState): Upload {
  if (upload) return upload;
  const { origin, figure, settings } = task!;
  return { hash: origin?.hash ?? figure.hash, name: origin?.file ?? "", plan: { settings, recipe: id } };
}

async function isHeld({ storage }: Services, id: string): Promise<boolean> {
  return storage.has(anchorOf(await findSingleHolder(storage, id)));
}

async function checkOpenSingle(services: Services, chart: ChartState): Promise<void> {
  const { storage, charts, queues } = services;
  if (!(await isHeld(services, chart.id))) {
    await charts.end(chart, "cancelled");
    return charts.forget(chart.id, ["cancelled"]);
  }
  const record = await readSingle(storage, chart.id);
  if (record && record.status !== "open" && record.attempt === chart.attempt) {
    await charts.end(chart, record.status, record.failure);
  } else if (chart.release !== VERSION && !chart.task?.fields) {
    const upload = uploadOf(chart);
    await putJson(storage, singleKey(chart.id), { status: "open", upload } satisfies SingleRecord);
    const restarted = await charts.restart(chart, upload);
    if (restarted) await queues.intake(restarted);
  }
}

/** Ends a chart that Redis has as open, if it has ended or been deleted since. One of another release starts over. */
async function checkOpenChart(services: Services, id: string): Promise<void> {
  const { storage, charts, batches } = services;
  const chart = await charts.state(id);
  if (!chart) return;
  if (await storage.has(keys.result(id))) await charts.end(chart, "done");
  else if (!chart.batch) await checkOpenSingle(services, chart);
  else if (chart.release !== VERSION || !(await batches.isLive(chart.batch))) await charts.end(chart, "cancelled");
}

async function reopenIfLost(services: Services, id: string): Promise<void> {
  const record = (await services.charts.view(id)) ? undefined : await readSingle(services.storage, id);
  if (record?.status === "open" && (await isHeld(services, id))) await startChart(services, id, record);
}

/** Gives Redis the batches and single charts that it lacks, and the later states of those that it has. */
export async function restoreMissing(services: Services): Promise<void> {
  await pMap(await savedIds(services.storage), (id) => restoreBatch(services, id), AT_ONCE);
  await pMap(await recordedSingles(services.storage), (id) => reopenIfLost(services, id), AT_ONCE);
}

/** Any number of processes may do this at once, and while others are at work. */
export async function catchUp(services: Services): Promise<void> {
  const { batches, charts } = services;
  await restoreMissing(services);
  await pMap(await batches.madeBefore(Infinity), (id) => dropIfErased(services, id), AT_ONCE);
  await pMap(await charts.openIds(), (id) => checkOpenChart(services, id), AT_ONCE);
  const listed = [...(await recentSingles(services)).keys()];
  const erased = await pMap(listed, async (id) => ((await isHeld(services, id)) ? undefined : id), AT_ONCE);
  await forgetSingles(services, (id) => erased.includes(id));
}
