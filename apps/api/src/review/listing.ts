// For the collections whose charts are all listed in memory.
import type { Collection, Page, QueueItem, QueueQuery } from "@unchart/client";
import { gistOf, stageOf } from "@unchart/review";
import { type Result, sum } from "@unchart/table";

export function itemOf(key: string, result: Result): QueueItem {
  const { file = "", page = 1, figure = 1, whole = true, panel, caption } = result.origin ?? {};
  const fields = result.fields && Object.keys(result.fields).length;
  return { key, status: "done", origin: { file, page, figure, whole, panel, caption }, ...gistOf(result), fields };
}

function stageOfItem(item: QueueItem): QueueQuery["stage"] {
  return item.status === "done" ? stageOf(item) : item.status;
}

export function countsOf(items: readonly QueueItem[]): Pick<Collection, "charts" | "cells"> {
  const charts = { waiting: 0, accepted: 0, rejected: 0, open: 0, failed: 0 };
  for (const item of items) charts[stageOfItem(item)]++;
  const total = (of: "cells" | "trusted"): number => sum(items.map((item) => item[of]));
  return { charts, cells: { total: total("cells"), trusted: total("trusted") } };
}

export function pageOf<T>(all: readonly T[], { offset, limit }: { offset: number; limit: number }): Page<T> {
  return { total: all.length, items: all.slice(offset, offset + limit) };
}

export function queueOf(items: readonly QueueItem[], query: QueueQuery): Page<QueueItem> {
  const staged = items.filter((item) => stageOfItem(item) === query.stage);
  return pageOf(
    staged.sort((a, b) => (b.doubt ?? 0) - (a.doubt ?? 0)),
    query,
  );
}
