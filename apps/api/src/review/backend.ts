import type {
  Collection,
  Collections,
  DocumentsQuery,
  Page,
  QueueItem,
  QueueQuery,
  ReviewDocument,
} from "@unchart/client";
import type { Configuration, Exported, Image, Pool, Subject } from "@unchart/pipeline";
import type { Storage } from "@unchart/storage";
import type { Origin, Result } from "@unchart/table";

/** A chart as the machine has left it. */
export type Held = { key: string; document: string } & (
  | ({ status: "done" } & Subject)
  | { status: "open" | "failed"; origin: QueueItem["origin"]; interim?: Result | undefined; error?: QueueItem["error"] }
);

export interface Source extends Pick<Origin, "file" | "hash"> {
  /** Those that people have boxed too. */
  charts: { key: string; origin: Origin }[];
  /** False where a further figure would have no place to be listed. */
  canBox: boolean;
  /** Lends a file that may be this document. It may have changed since, so its hash is checked. */
  withFile<T>(use: (path: string) => Promise<T>): Promise<T>;
}

/** One collection, as the review routes need it. */
export interface Shelf {
  /** The start of its audits' keys in the backend's `logs`. */
  audits: string;
  summary(): Promise<Collection>;
  queue(query: QueueQuery): Promise<Page<QueueItem>>;
  chart(key: string): Promise<Held | undefined>;
  documents(query: DocumentsQuery): Promise<Page<ReviewDocument>>;
  document(key: string): Promise<Source | undefined>;
  trustedCounts(): Promise<[key: string, trusted: number][]>;
  exported(): Promise<{ charts: AsyncIterable<Exported>; metadataFields?: readonly string[] }>;
  picture(key: string, hash: string): Promise<Uint8Array | undefined>;
  keepPicture(image: Image): Promise<void>;
  /** Runs a write to the corrections of the figure at this place, and brings all that follows from them up to date. */
  correcting(document: string, place: Origin, write: () => Promise<void>): Promise<void>;
}

/** What stands behind the page: the queue's batches, or a folder. */
export interface Backend {
  configuration: Configuration;
  /** Holds what people have done. */
  logs: Storage;
  pool: Pool;
  collections(offset: number, limit: number): Promise<Collections>;
  shelf(id: string): Promise<Shelf | undefined>;
}

export interface Desk {
  backend: Backend;
  shelf: Shelf;
}
