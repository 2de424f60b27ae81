// The child process in which files are decoded and measured, so that a bad one can be killed.
import { type Document, encodePng, type OpenPage, openDocument } from "@unchart/documents";
import { type Figure, figureIn, findFigures, measure } from "@unchart/measure";
import { loadOcr } from "@unchart/ocr";
import sharp from "sharp";
import { failureOf, UnchartError } from "../failure.ts";
import { fitForModel, shrinkForModel } from "./model-image.ts";
import { drawResult } from "./overlay.ts";
import { textOfPage } from "./page-text.ts";
import type { DecodedFigure, DocumentFile, Operations, Request, Response } from "./protocol.ts";

// There is a process for each core, and no picture is seen twice.
sharp.concurrency(1);
sharp.cache(false);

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

async function describe(figure: Figure, { encode }: OpenPage): Promise<DecodedFigure> {
  const { box, isWhole, caption, panel, sourceNote, raster } = figure;
  const image = await (isWhole && encode ? encode() : encodePng(raster));
  const forModel = await shrinkForModel(raster, image);
  return {
    box,
    whole: isWhole,
    caption,
    panel,
    sourceNote,
    image,
    forModel,
    width: raster.width,
    height: raster.height,
  };
}

const operations: Operations = {
  async open(file) {
    const { format, pages } = await documentAt(file);
    return { format, pages };
  },
  async figures({ file, page }) {
    figures = [];
    return (await documentAt(file)).withPage(page, async (open) => {
      if (!open.mayHoldChart()) return [];
      figures = await findFigures(open.page(), open.encode !== undefined);
      if (figures.length === 0) open.checkPictures();
      return Promise.all(figures.map((figure) => describe(figure, open)));
    });
  },
  async text(request) {
    return textOfPage(await (await documentAt(request.file)).wholePage(request.page), request, loadOcr());
  },
  async cut({ file, page, box = EVERYTHING }) {
    return (await documentWith(file, page)).withPage(page, async (open) => {
      figures = [await figureIn(open.page(), box)];
      return describe(figures[0]!, open);
    });
  },
  async page({ file, page }) {
    const document = await documentWith(file, page);
    const { box, raster } = await document.wholePage(page);
    return { pages: document.pages, box, image: await fitForModel(raster) };
  },
  overlay: ({ picture, result }) => drawResult(picture, result),
  async measure({ index, axes }) {
    try {
      return measure(figures[index]!, axes);
    } catch (error) {
      // A picture that trips the reader would trip it again, and a model may still read it.
      const unread = `measuring broke on this picture: ${failureOf(error).message}`;
      return { table: { xName: "", series: [] }, unread, rows: "marks", stacked: false };
    }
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
