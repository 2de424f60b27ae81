// The child process in which files are decoded and measured, so that a bad one can be killed.
import { type Document, type Figure, openDocument } from "@unchart/documents";
import { measure } from "@unchart/measure";
import { loadOcr } from "@unchart/ocr";
import type { Measurement } from "@unchart/table";
import sharp from "sharp";
import { failureOf, UnchartError } from "../failure.ts";
import { fitForModel, shrinkForModel } from "./model-image.ts";
import { drawResult } from "./overlay.ts";
import { textOfPage } from "./page-text.ts";
import type { DecodedFigure, DocumentFile, Operations, Request, Response } from "./protocol.ts";

// There is a process for each core, and no picture is seen twice.
sharp.concurrency(1);
sharp.cache(false);

/** The codes of a missing module or a failed system call, which say nothing of the picture. */
const MACHINE_FAULT = /^E[A-Z0-9]+$|MODULE|DLOPEN|MEMORY/;
const EVERYTHING = { left: 0, top: 0, right: Infinity, bottom: Infinity };

let opened: { key: string; document: Document } | undefined;
let figures: Figure[] = [];

async function documentAt(file: DocumentFile): Promise<Document> {
  const key = JSON.stringify(file);
  if (opened?.key !== key) {
    opened?.document.close();
    opened = undefined;
    opened = { key, document: await openDocument(file.path, { password: file.password }) };
  }
  return opened.document;
}

async function documentWith(file: DocumentFile, page: number): Promise<Document> {
  const document = await documentAt(file);
  if (page > document.pages) throw new UnchartError("bad-usage", `the last page is ${document.pages}`);
  return document;
}

async function describe(figure: Figure): Promise<DecodedFigure> {
  const { box, wholeImage, caption, raster } = figure;
  const image = await figure.encode();
  const forModel = await shrinkForModel(raster, image);
  return { box, whole: wholeImage, caption, image, forModel, width: raster.width, height: raster.height };
}

const operations: Operations = {
  async open(file) {
    const { format, pages } = await documentAt(file);
    return { format, pages };
  },
  async figures({ file, page }) {
    figures = [];
    figures = await (await documentAt(file)).figuresOn(page);
    return Promise.all(figures.map(describe));
  },
  async text(request) {
    return textOfPage(await (await documentAt(request.file)).wholePage(request.page), request, loadOcr());
  },
  async cut({ file, page, box = EVERYTHING }) {
    figures = [await (await documentWith(file, page)).figureIn(page, box)];
    return describe(figures[0]!);
  },
  async page({ file, page }) {
    const document = await documentWith(file, page);
    const { box, raster } = await document.wholePage(page);
    return { pages: document.pages, box, image: await fitForModel(raster) };
  },
  overlay: ({ picture, result }) => drawResult(picture, result),
  async measure({ index, axes }) {
    const ocr = await loadOcr();
    // A picture that trips the reader would trip it again, and a model may still read it.
    return measure({ ...figures[index]!, axes }, ocr).catch((error: NodeJS.ErrnoException): Measurement => {
      if (MACHINE_FAULT.test(error.code ?? "")) throw error;
      return {
        table: { xName: "", series: [] },
        unread: `measuring broke on this picture: ${failureOf(error).message}`,
        rows: "marks",
        stacked: false,
      };
    });
  },
};

async function respond({ operation, argument }: Request): Promise<Response> {
  try {
    return { value: await operations[operation](argument as never) };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

process.on("message", async (request: Request) => process.send!(await respond(request)));
process.on("disconnect", () => process.exit());
// Ctrl-C reaches the whole group, and the parent decides whether to finish the page first.
process.on("SIGINT", () => {}).on("SIGTERM", () => {});
