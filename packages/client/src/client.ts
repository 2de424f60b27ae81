import type {
  Changes,
  ChartsQuery,
  DeleteQuery,
  ExportQuery,
  InputsQuery,
  PageQuery,
  SubmitOptions,
} from "./requests.ts";
import type {
  Batch,
  BatchChart,
  BatchInput,
  Chart,
  ChartStatus,
  ChartSummary,
  FieldsReport,
  Page,
  Removal,
} from "./responses.ts";

const LONG_POLL_SECONDS = 50;

/** A problem document from the server, or status 0 when there was no answer. */
export class ApiError extends Error {
  override name = "ApiError";
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, detail: string) {
    super(detail);
    this.status = status;
    this.code = code;
  }
}

export interface ClientOptions {
  url?: string;
  apiKey?: string | undefined;
}

export interface Submission extends SubmitOptions {
  /** Uploaded under their names. */
  files?: Iterable<{ name: string; content: Blob }>;
  /** A CSV or JSON Lines file, or its rows. Fields besides `source` and `id` are metadata. */
  manifest?: Blob | readonly { source: string; id?: string; [field: string]: unknown }[];
  /** Submitting again with the same key gives the same batch. */
  idempotencyKey?: string | undefined;
}

export interface Export {
  body: ReadableStream<Uint8Array>;
  /** As `after`, it gives only what has finished or changed since. */
  cursor: number;
}

interface Call {
  query?: object;
  json?: object;
  body?: Blob | FormData | undefined;
  headers?: Record<string, string>;
  signal?: AbortSignal | undefined;
}

function formOf({ files = [], manifest }: Submission): FormData | undefined {
  const form = new FormData();
  for (const { name, content } of files) form.append("file", content, name);
  if (manifest) {
    const lines =
      manifest instanceof Blob ? manifest : new Blob([manifest.map((row) => JSON.stringify(row)).join("\n")]);
    form.append("manifest", lines, "manifest");
  }
  return form.has("file") || manifest ? form : undefined;
}

async function errorOf(response: Response): Promise<ApiError> {
  const problem = (await response.json().catch(() => ({}))) as { code?: string; detail?: string };
  return new ApiError(
    response.status,
    problem.code ?? "bad-answer",
    problem.detail ?? `the server answered ${response.status}`,
  );
}

/** Talks to `unchart serve`, from Node or a browser. */
export class Client {
  readonly #url: string;
  readonly #headers: Record<string, string>;

  constructor({ url = "http://127.0.0.1:8080", apiKey }: ClientOptions = {}) {
    this.#url = url.replace(/\/$/, "");
    this.#headers = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  }

  /** Any route. It throws an `ApiError` unless the answer is a success. */
  async send(method: string, path: string, { query = {}, json, body, headers, signal }: Call = {}): Promise<Response> {
    const given = Object.entries(query).flatMap(([name, value]) =>
      [value ?? []].flat().map((each): [string, string] => [name, String(each)]),
    );
    const search = given.length > 0 ? `?${new URLSearchParams(given)}` : "";
    const response = await fetch(this.#url + path + search, {
      method,
      headers: { ...this.#headers, ...headers, ...(json && { "content-type": "application/json" }) },
      body: json ? JSON.stringify(json) : body,
      signal,
      // To be able to follow a redirect, fetch would keep a whole upload in memory.
      redirect: "error",
    }).catch((error: Error) => {
      signal?.throwIfAborted();
      const { message } = error.cause instanceof Error && error.cause.message ? error.cause : error;
      throw new ApiError(0, "unreachable", `cannot reach ${this.#url}: ${message}`);
    });
    if (!response.ok) throw await errorOf(response);
    return response;
  }

  /** Any route that answers with JSON. */
  async json<T>(method: string, path: string, call?: Call): Promise<T> {
    return (await this.send(method, path, call)).json() as Promise<T>;
  }

  #ofBatch<T>(method: string, id: string, path = "", call?: Call): Promise<T> {
    return this.json(method, `/v1/batches/${encodeURIComponent(id)}${path}`, call);
  }

  /** The first request only cancels what is under way. */
  async #erase(path: string, query: DeleteQuery | undefined): Promise<void> {
    const { status } = await this.json<Removal>("DELETE", path, { query });
    if (status !== "deleted") await this.#erase(path, query);
  }

  submitChart(image: Blob, name?: string): Promise<ChartStatus> {
    return this.json("POST", "/v1/charts", { body: image, query: { name } });
  }

  chart(id: string): Promise<Chart> {
    return this.json("GET", `/v1/charts/${encodeURIComponent(id)}`);
  }

  cancelChart(id: string): Promise<ChartStatus> {
    return this.json("POST", `/v1/charts/${encodeURIComponent(id)}/cancel`);
  }

  /** Erases a chart, whether or not it has ended. */
  deleteChart(id: string, query?: DeleteQuery): Promise<void> {
    return this.#erase(`/v1/charts/${encodeURIComponent(id)}`, query);
  }

  /** `lines` is your own OCR, as a .json or .txt file. */
  submitFields(document: File, keys: readonly string[], lines?: File): Promise<ChartStatus> {
    const body = new FormData();
    for (const file of lines ? [document, lines] : [document]) body.append("file", file);
    return this.json("POST", "/v1/fields", { body, query: { field: keys } });
  }

  fields(id: string): Promise<FieldsReport> {
    return this.json("GET", `/v1/fields/${encodeURIComponent(id)}`);
  }

  cancelFields(id: string): Promise<ChartStatus> {
    return this.json("POST", `/v1/fields/${encodeURIComponent(id)}/cancel`);
  }

  deleteFields(id: string, query?: DeleteQuery): Promise<void> {
    return this.#erase(`/v1/fields/${encodeURIComponent(id)}`, query);
  }

  submit({ files, manifest, idempotencyKey, ...query }: Submission): Promise<Batch> {
    const headers = idempotencyKey === undefined ? undefined : { "idempotency-key": idempotencyKey };
    return this.json("POST", "/v1/batches", { query, headers, body: formOf({ files, manifest }) });
  }

  /** The newest first. */
  batches(query?: PageQuery): Promise<Page<Batch>> {
    return this.json("GET", "/v1/batches", { query });
  }

  status(id: string): Promise<Batch> {
    return this.#ofBatch("GET", id);
  }

  /** Until the batch is done, paused or cancelled. It outlasts a restart of the server; `signal` gives up. */
  async wait(id: string, signal?: AbortSignal): Promise<Batch> {
    let batch = await this.status(id);
    while (batch.status === "running" || batch.restoring) {
      try {
        batch = await this.#ofBatch("GET", id, "", { query: { wait: LONG_POLL_SECONDS }, signal });
      } catch (error) {
        if (!(error instanceof ApiError) || ![0, 502, 503, 504].includes(error.status)) throw error;
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
    }
    return batch;
  }

  change(id: string, changes: Changes): Promise<Batch> {
    return this.#ofBatch("PATCH", id, "", { json: changes });
  }

  pause(id: string): Promise<Batch> {
    return this.#ofBatch("POST", id, "/pause");
  }

  resume(id: string, changes: Changes = {}): Promise<Batch> {
    return this.#ofBatch("POST", id, "/resume", { json: changes });
  }

  cancel(id: string): Promise<Batch> {
    return this.#ofBatch("POST", id, "/cancel");
  }

  retry(id: string, codes?: readonly string[]): Promise<Batch> {
    return this.#ofBatch("POST", id, "/retry", { json: { codes } });
  }

  async delete(id: string, query?: DeleteQuery): Promise<void> {
    await this.#ofBatch("DELETE", id, "", { query });
  }

  inputs(id: string, query?: InputsQuery): Promise<Page<BatchInput>> {
    return this.#ofBatch("GET", id, "/inputs", { query });
  }

  /** The most doubtful first. */
  charts(id: string, query?: ChartsQuery): Promise<Page<ChartSummary>> {
    return this.#ofBatch("GET", id, "/charts", { query });
  }

  batchChart(id: string, key: string): Promise<BatchChart> {
    return this.#ofBatch("GET", id, `/charts/${encodeURIComponent(key)}`);
  }

  async figure(id: string, key: string): Promise<Blob> {
    return (
      await this.send("GET", `/v1/batches/${encodeURIComponent(id)}/charts/${encodeURIComponent(key)}/figure`)
    ).blob();
  }

  async export(id: string, query?: ExportQuery): Promise<Export> {
    const { body, headers } = await this.send("GET", `/v1/batches/${encodeURIComponent(id)}/export`, { query });
    return { body: body!, cursor: Number(headers.get("unchart-cursor")) };
  }
}
