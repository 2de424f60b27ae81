import type { Box } from "@unchart/table";
import type { Client } from "./client.ts";
import type { Page } from "./responses.ts";
import type {
  Audit,
  Collection,
  Correction,
  DocumentsQuery,
  QueueItem,
  QueueQuery,
  ReviewChart,
  ReviewDocument,
  ReviewPage,
  Verdict,
} from "./review.ts";

type Part = string | number;

/** The review routes of one collection: a batch's id, `singles`, or `folder` under `unchart review`. */
export class Reviewer {
  readonly id: string;
  readonly #client: Client;

  constructor(client: Client, id: string) {
    this.id = id;
    this.#client = client;
  }

  path(...parts: Part[]): string {
    return `/v1/review/${[this.id, ...parts].map(encodeURIComponent).join("/")}`;
  }

  #get<T>(parts: Part[], query?: object): Promise<T> {
    return this.#client.json("GET", this.path(...parts), { query });
  }

  #post<T>(parts: Part[], json: object): Promise<T> {
    return this.#client.json("POST", this.path(...parts), { json });
  }

  summary(): Promise<Collection> {
    return this.#get([]);
  }

  /** The most doubtful first. */
  queue(query?: Partial<QueueQuery>): Promise<Page<QueueItem>> {
    return this.#get(["charts"], query);
  }

  chart(key: string): Promise<ReviewChart> {
    return this.#get(["charts", key]);
  }

  correct(key: string, correction: Correction): Promise<ReviewChart> {
    return this.#post(["charts", key, "corrections"], correction);
  }

  documents(query?: Partial<DocumentsQuery>): Promise<Page<ReviewDocument>> {
    return this.#get(["documents"], query);
  }

  page(document: string, page: number): Promise<ReviewPage> {
    return this.#get(["documents", document, "pages", page]);
  }

  /** Reads the figure in a box on a page. */
  box(document: string, page: number, box: Box, by?: string): Promise<ReviewChart> {
    return this.#post(["documents", document, "pages", page, "figures"], { box, by });
  }

  /** The newest first. */
  audits(): Promise<Audit[]> {
    return this.#get(["audits"]);
  }

  startAudit(size: number, by?: string): Promise<Audit> {
    return this.#post(["audits"], { size, by });
  }

  judge(audit: string, index: number, verdict: Verdict): Promise<Audit> {
    return this.#post(["audits", audit, "cells", index], verdict);
  }
}
