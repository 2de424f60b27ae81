import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { countsOf, type Held, pageOf, queueOf, type Shelf, type Source } from "@unchart/api";
import type { Collection, DocumentsQuery, Page, QueueItem, QueueQuery, ReviewDocument } from "@unchart/client";
import {
  type Configuration,
  type Exported,
  figuresBeyond,
  hashOf,
  type Image,
  idOf,
  keys,
  keysUnder,
  neighboursOf,
  type Placed,
  type Pool,
  type Report,
  standingAt,
  storeImage,
} from "@unchart/pipeline";
import { FIRST_BOXED, sharesPlace } from "@unchart/review";
import { folderStorage, ifMissing } from "@unchart/storage";
import type { Origin } from "@unchart/table";
import { DATA_FOLDER } from "../folder/layout.ts";
import { resultFileAt } from "../folder/result-file.ts";
import { complain } from "../terminal.ts";
import { Catalogue, type ListedChart, type ListedDocument } from "./catalogue.ts";
import { Drops } from "./drops.ts";
import { FolderReview } from "./folder-review.ts";
import { FolderWriter } from "./folder-writer.ts";
import { withOriginal } from "./originals.ts";

export const FOLDER = "folder";

function statusOf({ errors, charts }: ListedDocument): DocumentsQuery["status"] {
  return errors.length > 0 ? "failed" : charts.size > 0 ? "charts" : "no-charts";
}

function isAt({ page, figure }: Origin): (other: Origin) => boolean {
  return (other) => other.page === page && other.figure === figure;
}

/** The output of `extract` or `fields`. A correction goes to the log, and then into the chart's files. */
export class FolderShelf implements Shelf {
  readonly audits = `audits/${idOf(FOLDER)}.`;
  readonly review: FolderReview;
  readonly drops: Drops;
  readonly writer: FolderWriter;
  readonly #root: string;
  readonly #catalogue: Catalogue;
  /** From the ids that dropped charts had while open to their keys. */
  readonly #finished = new Map<string, string>();
  #scanning: Promise<void> | undefined;

  constructor(root: string, configuration: Configuration, pool: Pool) {
    this.#root = root;
    this.#catalogue = new Catalogue(root);
    this.review = new FolderReview(root);
    this.writer = new FolderWriter(root, { picture: (hash) => this.#storedPicture(hash), pool });
    this.drops = new Drops(root, configuration, pool, (report) => this.#keep(report));
  }

  async #keep(read: Report): Promise<void> {
    const { report, names } = await this.writer.write(read);
    const { file, relative, location, hash, failures: errors, results } = report;
    if (report.status !== "passed-over") this.#catalogue.addDocument({ file, relative, location, hash, errors });
    for (const [index, result] of results.entries()) {
      const key = this.#catalogue.addChart(names[index]!, result as Placed);
      this.#finished.set(result.review?.latest ?? result.id, key);
    }
  }

  /** Scans in the background, and mends the files of any correction that a crash or a race kept from them. */
  async refresh(): Promise<void> {
    if (this.#scanning || !(await this.#catalogue.isStale())) return;
    const scan = async (): Promise<void> => {
      await this.#catalogue.scan();
      const logs = await keysUnder(this.review.logs, "corrections/");
      const touched = new Set(logs.map((key) => key.slice(0, key.indexOf(".") + 1)));
      for (const [hash, copies] of this.#catalogue.byHash())
        if (touched.has(keys.corrections(hash))) await this.#rewrite(hash, copies);
    };
    this.#scanning ??= scan()
      .catch(({ message }: Error) => complain(message))
      .finally(() => {
        this.#scanning = undefined;
      });
  }

  /** Copies of a document share its corrections. */
  #rewrite(hash: string, copies: readonly ListedDocument[], page?: number): Promise<void> {
    return this.writer.exclusively(async () => {
      const charts = copies.flatMap((copy) => this.#catalogue.chartsOf(copy)).filter(({ item }) => !item.fields);
      const found = charts.filter(({ origin }) => origin.figure < FIRST_BOXED);
      const origins = found.map(({ origin }) => origin);
      const beyond = await figuresBeyond(this.review.logs, { file: "", hash }, origins);
      for (const { name, origin, item } of charts) {
        const onPage = found.filter((chart) => chart.origin.page === origin.page);
        // 0.1.0 could write a reviewed chart a second time, as if only people had found it.
        const isDouble =
          origin.figure >= FIRST_BOXED &&
          !beyond.some(isAt(origin)) &&
          onPage.some((chart) => sharesPlace(chart.origin.box, origin.box));
        if (!isDouble) continue;
        await this.writer.remove(name);
        this.#catalogue.remove(item.key);
      }
      for (const copy of copies) await this.#rewriteCopy(copy, beyond, page);
    });
  }

  async #rewriteCopy(document: ListedDocument, beyond: readonly Origin[], page: number | undefined): Promise<void> {
    const { file, hash, relative, location } = document;
    const listed = this.#catalogue.chartsOf(document);
    for (const { name, item } of listed.filter(({ origin }) => origin.page === (page ?? origin.page))) {
      const result = await this.#current(item.key);
      if (!result) continue;
      await this.writer.replace(name, result);
      this.#catalogue.addChart(name, result);
    }
    const origins = listed.map(({ origin }) => origin);
    for (const origin of beyond.filter((origin) => !origins.some(isAt(origin)))) {
      const { result } = (await standingAt(this.review.logs, { origin }))!;
      const added = await this.writer.addBoxed({ file, relative, location, hash: hash!, isFields: false }, result);
      if (added) this.#catalogue.addChart(added.name, added.result, location);
    }
  }

  async #current(key: string): Promise<Placed | undefined> {
    const held = await this.chart(key);
    if (held?.status !== "done") return undefined;
    if (held.latest) return (await this.review.apply(held.latest, held.neighbours ?? [])) as Placed;
    return (await standingAt(this.review.logs, held))?.result;
  }

  #items(): QueueItem[] {
    const open = [...this.drops.open].flatMap(([key, { file }]): QueueItem[] => {
      const origin = { file, page: 1, figure: 1, whole: true };
      return this.#finished.has(key) ? [] : [{ key, status: "open", origin, cells: 0, trusted: 0 }];
    });
    return [...this.#catalogue.charts.values()].map(({ item }) => item).concat(open);
  }

  async summary(): Promise<Collection> {
    await this.refresh();
    const documents = { open: this.drops.waiting, charts: 0, "no-charts": 0, failed: 0 };
    for (const document of this.#catalogue.documents.values()) documents[statusOf(document)]++;
    const busy = this.#scanning !== undefined || documents.open > 0;
    return { id: FOLDER, name: basename(this.#root), kind: "folder", busy, documents, ...countsOf(this.#items()) };
  }

  async queue(query: QueueQuery): Promise<Page<QueueItem>> {
    return queueOf(this.#items(), query);
  }

  async #listed(key: string): Promise<ListedChart | undefined> {
    const find = (): ListedChart | undefined => this.#catalogue.charts.get(this.#finished.get(key) ?? key);
    return find() ?? this.#scanning?.then(find);
  }

  async chart(asked: string): Promise<Held | undefined> {
    const open = this.#finished.has(asked) ? undefined : this.drops.open.get(asked);
    if (open) {
      const origin = { file: open.file, page: 1, figure: 1, whole: true };
      return { key: asked, document: "", status: "open", origin, interim: open.interim };
    }
    const listed = await this.#listed(asked);
    const result = listed && (await resultFileAt(this.#root, listed.name))?.result;
    if (!result) return undefined;
    const latest = await this.review.readingBehind(result);
    const charts = this.#catalogue
      .chartsOf(this.#catalogue.documents.get(listed.document)!)
      .filter(({ item }) => !item.fields);
    const neighbours = neighboursOf(
      result.origin,
      charts.map(({ origin }) => origin),
    );
    return {
      key: listed.item.key,
      document: listed.document,
      status: "done",
      origin: result.origin,
      latest,
      neighbours,
    };
  }

  async documents(query: DocumentsQuery): Promise<Page<ReviewDocument>> {
    const all = [...this.#catalogue.documents].filter(([, document]) => statusOf(document) === query.status);
    const { total, items } = pageOf(all, query);
    return {
      total,
      items: items.map(([key, { file, errors, charts }]) => ({ key, file, errors, charts: charts.size })),
    };
  }

  async document(key: string): Promise<Source | undefined> {
    if (!this.#catalogue.documents.has(key)) await this.#scanning;
    const document = this.#catalogue.documents.get(key);
    if (!document?.hash) return undefined;
    const { file, hash } = document;
    const listed = this.#catalogue.chartsOf(document).filter(({ item }) => !item.fields);
    const starts = [...(await this.review.runs()).map(({ cwd }) => cwd), ".", dirname(this.#root), this.#root];
    return {
      file,
      hash,
      charts: listed.map(({ item, origin }) => ({ key: item.key, origin })),
      canBox: true,
      withFile: (use) => withOriginal(document, starts, use),
    };
  }

  async trustedCounts(): Promise<[string, number][]> {
    await this.#scanning;
    return this.#items().map(({ key, trusted }) => [key, trusted]);
  }

  async *#exported(): AsyncGenerator<Exported> {
    for (const { item } of [...this.#catalogue.charts.values()].sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const result = item.fields ? undefined : await this.#current(item.key);
      if (result) yield { inputId: result.origin.file, metadata: {}, result };
    }
  }

  async exported(): Promise<{ charts: AsyncIterable<Exported> }> {
    await this.refresh();
    await this.#scanning;
    return { charts: this.#exported() };
  }

  async #storedPicture(hash: string): Promise<Uint8Array | undefined> {
    for (const data of [join(this.#root, DATA_FOLDER), ...(await this.review.runs()).map((run) => run.data)]) {
      const bytes = /^[0-9a-f]{64}$/.test(hash) && (await folderStorage(data).get(keys.file(hash)));
      if (bytes) return bytes;
    }
    return undefined;
  }

  /** A folder that was sent on without its hidden data still has its crops. */
  async picture(key: string, hash: string): Promise<Uint8Array | undefined> {
    const stored = await this.#storedPicture(hash);
    const name = this.#catalogue.charts.get(key)?.name;
    const crop = stored || !name ? undefined : await readFile(join(this.#root, `${name}.png`)).catch(ifMissing);
    return crop && hashOf(crop) === hash ? crop : stored;
  }

  async keepPicture(image: Image): Promise<void> {
    await storeImage(image, folderStorage(join(this.#root, DATA_FOLDER)));
  }

  async correcting(_: string, { hash, page }: Origin, write: () => Promise<void>): Promise<void> {
    await write();
    const copies = [...this.#catalogue.documents.values()].filter((document) => document.hash === hash);
    await this.#rewrite(hash, copies, page);
  }
}
