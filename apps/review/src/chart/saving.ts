// Edits show at once and are saved in order behind the scenes, also after the person has gone on to another chart.
import { type Action, ApiError, type ReviewChart } from "@unchart/client";
import { address, go } from "../address.ts";
import { fileName, sentence } from "../format.ts";
import { cache, chartQuery, isPassing, refreshLists, reviewerOf } from "../server.ts";
import { dismiss, type Notice, tell } from "../shell/notices.tsx";
import { personName } from "../shell/person.tsx";
import { Store } from "../store.ts";

const RETRY_MS = 2000;

export interface Save {
  id: string;
  collection: string;
  /** As it stood when the first of its unsaved actions was made. */
  chart: ReviewChart;
  action: Action;
}

export const saves = new Store<Save[]>([]);

addEventListener("beforeunload", (event) => saves.get().length > 0 && event.preventDefault());

export function isOf({ collection, chart }: Save, id: string, key: string): boolean {
  return collection === id && chart.key === key;
}

async function adopt(collection: string, chart: ReviewChart): Promise<void> {
  const { queryKey } = chartQuery(collection, chart.key);
  await cache.cancelQueries({ queryKey });
  cache.setQueryData(queryKey, chart);
  refreshLists(collection);
}

/** Lets the chart's further saves build on this one. */
function succeed({ collection, chart }: Save, saved: ReviewChart): void {
  const rest = saves.get().slice(1);
  saves.set(rest.map((each) => (isOf(each, collection, chart.key) ? { ...each, chart: saved } : each)));
}

/** Nothing is sent again unless the person asks for it, having been shown what came between. */
function giveUp({ collection, chart }: Save, error: Error, now: ReviewChart | undefined): void {
  const lost = saves.get().filter((each) => isOf(each, collection, chart.key));
  saves.set(saves.get().filter((each) => !lost.includes(each)));
  const isConflict = error instanceof ApiError && error.code === "conflict";
  const fits = now?.sheet?.reading.id === chart.sheet?.reading.id && lost.every(({ action }) => action.type === "edit");
  const actions: Notice["actions"] = [];
  if (address.get().at(-1) !== chart.key)
    actions.push({ label: "Show the chart", act: () => go(collection, "charts", chart.key) });
  function again(): void {
    const seen = cache.getQueryData<ReviewChart>(chartQuery(collection, chart.key).queryKey) ?? now!;
    for (const { action } of lost) save(collection, seen, action);
  }
  if (now && fits) actions.push({ label: isConflict ? "Apply mine on top" : "Try again", act: again });
  const text = `Your change to ${fileName(chart.origin.file)} was not saved. ${sentence(error.message)}`;
  tell({ topic: `lost ${chart.key}`, kind: "alarm", text, actions });
}

/** The log may have taken the save, and only what follows from it have failed. */
async function recover(first: Save, error: Error): Promise<void> {
  const { id, collection, chart } = first;
  const now = await reviewerOf(collection)
    .chart(chart.key)
    .catch(() => undefined);
  if (now) await adopt(collection, now);
  if (now?.steps.at(-1)?.id !== id) return giveUp(first, error, now);
  succeed(first, now);
  const text = `Your change is saved, but the chart's files or counts lag behind. ${sentence(error.message)}`;
  tell({ topic: "lagging", kind: "alarm", text });
}

async function send(first: Save): Promise<void> {
  const { id, collection, chart, action } = first;
  const correction = { id, by: personName(), revision: chart.revision, action };
  try {
    const saved = await reviewerOf(collection).correct(chart.key, correction);
    await adopt(collection, saved);
    succeed(first, saved);
  } catch (error) {
    // A fault of the server's own would come again, and hold up every save behind this one.
    if (isPassing(error) && (error as ApiError).status !== 500) {
      const text = "The server does not answer. Keep this page open, and your changes will be saved when it is back.";
      tell({ topic: "unsaved", kind: "busy", text });
      return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    await recover(first, error as Error);
  }
  dismiss("unsaved");
}

let isSending = false;

async function sendAll(): Promise<void> {
  isSending = true;
  while (saves.get().length > 0) await send(saves.get()[0]!);
  isSending = false;
}

export function save(collection: string, seen: ReviewChart, action: Action): void {
  const chart = saves.get().find((each) => isOf(each, collection, seen.key))?.chart ?? seen;
  saves.set([...saves.get(), { id: freshId() + freshId(), collection, chart, action }]);
  if (!isSending) void sendAll();
}

export function freshId(): string {
  return `n${crypto.getRandomValues(new Uint32Array(1))[0]!.toString(36).padStart(7, "0")}`;
}
