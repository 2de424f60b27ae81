import { grow } from "@unchart/table";
import sharp from "sharp";
import { expect, test } from "vitest";
import { onPage, pdfOf, report } from "../../documents/test/drawing.ts";
import { figureIn } from "../src/index.ts";
import { figuresIn, linesOf } from "./support/reading.ts";

const boxed = (bytes, box) => onPage(bytes, (open) => figureIn(open.page(), box));

test("a box on a PDF page keeps the chart's own text and paths, and nothing beyond it", async () => {
  const pdf = await pdfOf(report);
  const [found] = await figuresIn(pdf);
  const figure = await boxed(pdf, grow(found.box, 1));
  const textOf = (each) =>
    linesOf(each)
      .map(({ text }) => text)
      .sort();
  expect(textOf(figure)).toEqual(textOf(found));
  expect(figure.cutting.shapes).toHaveLength(found.cutting.shapes.length);
});

test("a box on a picture keeps its pixels, and ends at its edge", async () => {
  const raw = { width: 40, height: 30, channels: 3 };
  const pixels = Uint8Array.from({ length: 40 * 30 * 3 }, (_, index) => index % 251);
  const picture = sharp(pixels, { raw });
  const { raster } = await boxed(await picture.png().toBuffer(), { left: 10, top: 5, right: 99, bottom: 25 });
  const expected = await picture.extract({ left: 10, top: 5, width: 30, height: 20 }).raw().toBuffer();
  expect([raster.width, raster.height, Buffer.from(raster.rgb)]).toEqual([30, 20, expected]);
});
