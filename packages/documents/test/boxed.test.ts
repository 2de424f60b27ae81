import { grow } from "@unchart/table";
import sharp from "sharp";
import { expect, test } from "vitest";
import { openDocument } from "../src/index.ts";
import { figuresIn, pdfOf, report, saved } from "./drawing.ts";

async function boxed(bytes, box) {
  const document = await openDocument(saved(bytes));
  return document.figureIn(1, box).finally(() => document.close());
}

test("a box on a PDF page keeps the chart's own text and paths, and nothing beyond it", async () => {
  const pdf = await pdfOf(report);
  const [found] = await figuresIn(pdf);
  const figure = await boxed(pdf, grow(found.box, 1));
  const textOf = ({ words }) => words.map(({ text }) => text).sort();
  expect(textOf(figure)).toEqual(textOf(found));
  expect(figure.paths).toHaveLength(found.paths.length);
});

test("a box on a picture keeps its pixels, and ends at its edge", async () => {
  const raw = { width: 40, height: 30, channels: 3 };
  const pixels = Uint8Array.from({ length: 40 * 30 * 3 }, (_, index) => index % 251);
  const picture = sharp(pixels, { raw });
  const { raster } = await boxed(await picture.png().toBuffer(), { left: 10, top: 5, right: 99, bottom: 25 });
  const expected = await picture.extract({ left: 10, top: 5, width: 30, height: 20 }).raw().toBuffer();
  expect([raster.width, raster.height, Buffer.from(raster.rgb)]).toEqual([30, 20, expected]);
});
