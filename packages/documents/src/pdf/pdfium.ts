import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";

type Wrapped = Omit<WrappedPdfiumModule, "pdfium">;

/** PDFium's C functions. Pointers, handles and truth values are all numbers. */
export type Api = Record<keyof Wrapped | "malloc" | "free", (...args: number[]) => number>;

export interface Pdfium {
  api: Api;
  runtime: WrappedPdfiumModule["pdfium"];
  /** Views of PDFium's memory. Each is replaced when the memory grows, so none may be kept. */
  heap: { HEAPU8: Uint8Array; HEAPU32: Uint32Array; HEAPF32: Float32Array; HEAPF64: Float64Array };
  /** 64 bytes for a call's small arguments and results. */
  scratch: number;
}

let loading: Promise<Pdfium> | undefined;

async function load(): Promise<Pdfium> {
  const wasmBinary = await readFile(createRequire(import.meta.url).resolve("@embedpdf/pdfium/pdfium.wasm"));
  const wrapped = await init({ wasmBinary } as object);
  wrapped.PDFiumExt_Init();
  const runtime = wrapped.pdfium;
  // The package's wrappers cost more than the calls themselves, and a chart takes one per vertex.
  const api = runtime.wasmExports as Api;
  return { api, runtime, heap: runtime as unknown as Pdfium["heap"], scratch: api.malloc(64) };
}

export function loadPdfium(): Promise<Pdfium> {
  loading ??= load();
  return loading;
}

/** After a trap its memory cannot be relied on, so the next document gets a new PDFium. */
export function discardPdfium(): void {
  loading = undefined;
}

/** The numbers that the last call left in the scratch space. */
export function results({ heap, scratch }: Pdfium, kind: "HEAPU32" | "HEAPF32" | "HEAPF64", count: number): number[] {
  const view = heap[kind];
  const start = scratch / view.BYTES_PER_ELEMENT;
  const numbers: number[] = [];
  for (let index = 0; index < count; index++) numbers.push(view[start + index]!);
  return numbers;
}
