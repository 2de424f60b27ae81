import { PDFName } from "pdf-lib";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { openDocument } from "../src/index.ts";
import { bytesOf } from "../src/pdf/damage.ts";
import { openPdfFile } from "../src/pdf/file.ts";
import { loadPdfium } from "../src/pdf/pdfium.ts";
import { mayHoldChart } from "../src/pdf/screen.ts";
import { BLUE, onPage, pdfOf, report, saved } from "./drawing.ts";

const wordsOn = (open) => open.page().words.map(({ text }) => text);
const wordsIn = (pdf, options = {}) => onPage(pdf, wordsOn, 1, options);

async function locked(userPassword) {
  const pdfium = await loadPdfium();
  const file = openPdfFile(pdfium, saved(await pdfOf(report)), undefined);
  pdfium.runtime.ccall(
    "EPDF_SetEncryption",
    "boolean",
    ["number", "string", "string", "number"],
    [file.handle, userPassword, "owner", 0],
  );
  const bytes = bytesOf(pdfium, file.handle);
  file.close();
  return bytes;
}

describe("a locked PDF", () => {
  test("opens with its password, and says what is wrong without it", async () => {
    const pdf = await locked("sésame");
    expect(await wordsIn(pdf, { password: "sésame" })).toContain("2010");
    await expect(wordsIn(pdf)).rejects.toMatchObject({
      code: "locked",
      message: "The PDF is locked and needs a password",
    });
    await expect(wordsIn(pdf, { password: "no" })).rejects.toThrow("the password is wrong");
  });

  test("opens when only its owner has a password, whatever password is given for other files", async () => {
    const pdf = await locked("");
    expect(pdf.includes("/Encrypt")).toBe(true);
    expect(await wordsIn(pdf)).toContain("2010");
    expect(await wordsIn(pdf, { password: "another file's" })).toContain("2010");
  });
});

describe("a damaged PDF", () => {
  test("is corrupt when it is cut short", async () => {
    await expect(wordsIn((await pdfOf(report)).subarray(0, 300))).rejects.toMatchObject({ code: "corrupt" });
  });

  test("fails on the page whose content is broken, but not on a blank page or the next", async () => {
    const broken = ({ pdf: { context }, page }) =>
      page.node.set(
        PDFName.of("Contents"),
        context.register(context.stream("x\x9c no deflate stream", { Filter: "FlateDecode" })),
      );
    const document = await openDocument(saved(await pdfOf(broken, (pen) => pen.text("", 0, 0), report)));
    await expect(document.withPage(1, wordsOn)).rejects.toMatchObject({
      code: "corrupt",
      message: expect.stringContaining("page 1"),
    });
    expect(await document.withPage(2, wordsOn)).toEqual([]);
    expect(await document.withPage(3, wordsOn)).toContain("2010");

    document.close();
  });

  const scanOf = async () => {
    const jpeg = await sharp({ create: { width: 601, height: 801, channels: 3, background: "#888" } })
      .jpeg()
      .toBuffer();
    return pdfOf(async (pen) => pen.image(await pen.pdf.embedJpg(new Uint8Array(jpeg)), 0, 0, 595, 842));
  };

  test("fails on a scan that cannot be decoded", async () => {
    const pdf = await scanOf();
    const check = (open) => open.checkPictures();
    await expect(onPage(pdf, check)).resolves.toBeUndefined();
    const start = pdf.indexOf(Buffer.of(0xff, 0xd8));
    await expect(onPage(pdf.fill(7, start, start + 600), check)).rejects.toMatchObject({ code: "corrupt" });
  });

  test("refuses an image of too many pixels before drawing it", async () => {
    const text = (await scanOf()).toString("latin1").replace("/Width 601\n/Height 801", "/Width 60001\n/Height 80001");
    await expect(wordsIn(Buffer.from(text, "latin1"))).rejects.toMatchObject({ code: "too-large" });
  });
});

test("a long PDF is read to its end, with all its pages asked for at once", async () => {
  const pages = Array.from({ length: 230 }, (_, index) => (index % 110 === 5 ? report : (pen) => pen.paragraph(70, 1)));
  const document = await openDocument(saved(await pdfOf(...pages)));
  const found = await Promise.all(pages.map((_, index) => document.withPage(index + 1, (open) => open.mayHoldChart())));
  document.close();
  expect(found.flatMap((mayHold, index) => (mayHold ? [index] : []))).toEqual([5, 115, 225]);
});

test("a table's rules and shaded cells do not make a page worth rendering, but bars do", () => {
  const rectangle = (left, top, right, bottom) => ({
    vertices: [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
    ],
    closed: true,
    curved: false,
  });
  const rows = [0, 1, 2, 3];
  const cells = rows.flatMap((row) =>
    [100, 180, 300].map((left) => rectangle(left, 200 + 20 * row, left * 1.5, 220 + 20 * row)),
  );
  const logo = { left: 20, top: 20, right: 150, bottom: 80 };
  expect(mayHoldChart(842, [logo], () => cells)).toBe(false);
  expect(
    mayHoldChart(842, [], () => rows.map((row) => rectangle(100, 200 + 20 * row, 150 + 30 * row, 215 + 20 * row))),
  ).toBe(true);
});

describe("a page that draws only rectangles", () => {
  const barsOf = (heights, isHanging) => (pen) => {
    for (const [index, height] of heights.entries())
      pen.box(100 + 8 * index, isHanging ? 300 : 300 - height, 6, height, BLUE);
  };

  test.each([
    ["many bars of few heights", Array.from({ length: 40 }, (_, index) => 10 * (1 + (index % 6))), false],
    ["bars that all hang down", [30, 70, 45, 90], true],
  ])("may hold a chart of %s", async (_, heights, isHanging) => {
    expect(await onPage(await pdfOf(barsOf(heights, isHanging)), (open) => open.mayHoldChart())).toBe(true);
  });
});

test("an exponent that is written apart from its ten is joined to it", async () => {
  const pdf = await pdfOf((pen) => {
    for (const y of [200, 240]) pen.text("10", 100, y, 1, 10);
    for (const [exponent, y] of [
      ["-1", 200],
      ["-2", 240],
    ])
      pen.text(exponent, 100.5, y - 6, 0, 7);
  });
  expect((await wordsIn(pdf)).sort()).toEqual(["10^-1", "10^-2"]);
});
