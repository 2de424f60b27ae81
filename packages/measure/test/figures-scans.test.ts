import { openDocument } from "@unchart/documents";
import { encloses } from "@unchart/table";
import { drawObject, popGraphicsState, pushGraphicsState, scale } from "pdf-lib";
import sharp from "sharp";
import { beforeAll, expect, test } from "vitest";
import { sharpOf } from "../../documents/src/raster.ts";
import { pdfOf, report, saved } from "../../documents/test/drawing.ts";
import { figuresIn, figuresOn } from "./support/reading.ts";

const [WIDTH, HEIGHT] = [1240, 1754];
const PLOT = { left: 100, top: 200, right: 400, bottom: 360 };
let chartPage: Buffer;
let textPage: Buffer;

beforeAll(async () => {
  const document = await openDocument(saved(await pdfOf(report, (pen) => pen.paragraph(70, 50))));
  const scan = async (page) =>
    sharpOf((await document.wholePage(page)).raster)
      .resize(WIDTH, HEIGHT, { fit: "fill" })
      .greyscale()
      .png()
      .toBuffer();
  [chartPage, textPage] = [await scan(1), await scan(2)];
  document.close();
});

function holdsPlot({ box }, unit) {
  const inPoints = Object.fromEntries(Object.entries(box).map(([side, place]) => [side, place / unit]));
  return encloses(inPoints, PLOT) && encloses({ left: 60, top: 170, right: 440, bottom: 430 }, inPoints);
}

test("a lone picture of a page gives its chart, and a page of text gives none", async () => {
  const figures = await figuresIn(chartPage);
  expect(figures.map((figure) => [figure.isWhole, holdsPlot(figure, WIDTH / 595)])).toEqual([[false, true]]);
  expect(await figuresIn(textPage)).toEqual([]);
});

test("each page of a TIFF is searched", async () => {
  const tiff = await sharp([textPage, chartPage], { join: { animated: true } })
    .tiff({ compression: "lzw" })
    .toBuffer();
  const document = await openDocument(saved(tiff));
  expect(document).toMatchObject({ format: "TIFF", pages: 2 });
  expect([(await document.withPage(1, figuresOn)).length, (await document.withPage(2, figuresOn)).length]).toEqual([
    0, 1,
  ]);
});

test.each([1.5, 180])("a scan that is turned by %f degrees comes out level", async (angle) => {
  const turned = await sharp(chartPage).rotate(angle, { background: "white" }).jpeg({ quality: 70 }).toBuffer();
  const [{ raster }, ...more] = await figuresIn(
    await pdfOf(async (pen) => pen.image(await pen.pdf.embedJpg(new Uint8Array(turned)), 0, 0, 595, 842)),
  );
  const darkInRow = (y) =>
    raster.rgb.subarray(3 * y * raster.width, 3 * (y + 1) * raster.width).filter((value) => value < 170).length / 3;
  const rules = Array.from({ length: raster.height }, (_, y) => y).filter((y) => darkInRow(y) > 0.8 * raster.width);
  expect(more).toEqual([]);
  // The labels are below the frame.
  expect(rules[0]).toBeLessThan(raster.height - rules.at(-1));
  expect(rules.at(-1) - rules[0]).toBeGreaterThan(300);
});

/** The page in fax coding, from a TIFF of one strip. */
async function faxOf(png) {
  const options = { compression: "ccittfax4", bitdepth: 1, miniswhite: true, tileHeight: 2048 } as const;
  const tiff = await sharp(png).threshold(170).toColourspace("b-w").tiff(options).toBuffer();
  return tiff.subarray(8, tiff.readUInt32LE(4));
}

/** A page and one generic region that holds fax coding. */
function jbig2Of(fax) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const segment = (number, type, ...parts) => {
    const data = Buffer.concat(parts);
    return Buffer.concat([words(number), Buffer.of(type, 0, 1), words(data.length), data]);
  };
  const size = words(WIDTH, HEIGHT, 0, 0);
  return Buffer.concat([segment(0, 48, size, Buffer.of(0, 0, 0)), segment(1, 38, size, Buffer.of(0, 1), fax)]);
}

test.each([
  ["CCITTFaxDecode", (fax) => fax, { K: -1, Columns: WIDTH, Rows: HEIGHT }],
  ["JBIG2Decode", jbig2Of, {}],
])("a scan in %s gives its chart", async (Filter, encode, DecodeParms) => {
  const data = encode(await faxOf(chartPage));
  const pdf = await pdfOf(({ pdf: { context }, page }) => {
    const kind = { Type: "XObject", Subtype: "Image", ColorSpace: "DeviceGray", BitsPerComponent: 1 };
    const image = context.register(
      context.stream(data, { ...kind, Width: WIDTH, Height: HEIGHT, Filter, DecodeParms }),
    );
    page.pushOperators(
      pushGraphicsState(),
      scale(595, 842),
      drawObject(page.node.newXObject("Scan", image)),
      popGraphicsState(),
    );
  });
  expect((await figuresIn(pdf)).map((figure) => holdsPlot(figure, 1))).toEqual([true]);
});
