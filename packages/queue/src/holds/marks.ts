// Identical content is stored once for all who sent it. Each holder leaves a mark, and the content goes with the last.
import { isId, stemOf } from "@unchart/pipeline";
import type { Listed, Storage } from "@unchart/storage";

/** A batch, or a chart that was sent alone. It lives for as long as its anchor, which is its mark on this stem. */
export interface Holder {
  name: string;
  stem: string;
}

export interface Mark extends Listed {
  stem: string;
  /** The holder's name. */
  holder: string;
}

/** Starts the name of a single chart's holder. In 0.1.0 it was the whole name, which all single charts shared. */
export const SINGLE = "single";
/** These marks hold nothing. They lead the collector to content whose erasing was cut short. */
export const ERASING = { content: "erasing", withCorrections: "erasing_corrections" };

export function markKey(stem: string, holder: string): string {
  return `holds/${stem}.${holder}`;
}

export function anchorOf({ name, stem }: Holder): string {
  return markKey(stem, name);
}

export function batchHolder(id: string): Holder {
  return { name: id, stem: stemOf(id) };
}

/** A single chart's id starts with its document's stem. */
export function singleHolder(id: string): Holder {
  return { name: SINGLE + id, stem: stemOf(id) };
}

/** The holder of a single chart that was sent earlier, perhaps to 0.1.0. */
export async function findSingleHolder(storage: Storage, id: string): Promise<Holder> {
  const [own, shared] = [singleHolder(id), { name: SINGLE, stem: stemOf(id) }];
  return (await storage.has(anchorOf(own))) || !(await storage.has(anchorOf(shared))) ? own : shared;
}

/** For whom an open chart is read: the batch that pays for it, or else its own sender. */
export async function holderOfChart(storage: Storage, id: string, batch: string | undefined): Promise<Holder> {
  return batch ? batchHolder(batch) : findSingleHolder(storage, id);
}

export function isOfBatch({ holder }: Mark): boolean {
  return isId(holder);
}

/** The id of the single chart that left this mark, if one did. */
export function singleOf({ holder }: Mark): string | undefined {
  return (holder.startsWith(SINGLE) && holder.slice(SINGLE.length)) || undefined;
}

/** Whether the mark's holder has been deleted, or it never had one. */
export async function isOrphan(storage: Storage, mark: Mark): Promise<boolean> {
  if (Object.values(ERASING).includes(mark.holder)) return true;
  const id = isOfBatch(mark) ? mark.holder : singleOf(mark);
  return id !== undefined && !(await storage.has(markKey(stemOf(id), mark.holder)));
}

/** The marks on one stem, or with "" on all, in the order of their stems. */
export async function* marksOn(storage: Storage, prefix: string): AsyncGenerator<Mark> {
  for await (const listed of storage.list(`holds/${prefix}`)) {
    const [, stem, holder] = /^holds\/(\w+)\.(\w+)$/.exec(listed.key) ?? [];
    if (stem && holder) yield { ...listed, stem, holder };
  }
}

export async function listMarks(storage: Storage, stem: string): Promise<Mark[]> {
  const marks: Mark[] = [];
  for await (const mark of marksOn(storage, stem)) marks.push(mark);
  return marks;
}
