import { basename } from "node:path";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { formatOf, openDocument } from "../src/index.ts";
import { figuresIn, saved } from "./drawing.ts";

const svgOf = (body, size = 'width="120" height="80"') =>
  Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 80" ${size}>${body}</svg>`);
const BARS = '<path d="M16 32h24v48H16z" fill="#4878a8"/><path d="M56 16h24v64H56z" fill="#c86848"/>';
const clear = () => sharp(svgOf(BARS));
const clean = () => clear().flatten({ background: "white" });

describe("a lone picture", () => {
  test.each([
    ["16-bit", () => clean().toColourspace("rgb16").png(), 0.5],
    ["palette", () => clean().png({ palette: true }), 0.5],
    ["transparent", () => clear().png(), 0],
    ["CMYK", () => clean().withIccProfile("cmyk").jpeg({ quality: 100, chromaSubsampling: "4:4:4" }), 4],
    ["wide-gamut", () => clean().withIccProfile("p3").png(), 1],
    [
      "EXIF-rotated",
      () => clean().rotate(270).withMetadata({ orientation: 6 }).jpeg({ quality: 100, chromaSubsampling: "4:4:4" }),
      1,
    ],
    ["WebP", () => clear().webp({ lossless: true }), 0],
    ["GIF", () => clear().gif(), 0.5],
    ["TIFF", () => clean().tiff({ compression: "lzw" }), 0],
  ])("gives the same pixels when it is %s, and is stored as those pixels", async (_, encode, tolerance) => {
    const expected = await clean().raw().toBuffer();
    const [figure] = await figuresIn(await encode().toBuffer());
    expect(figure).toMatchObject({ wholeImage: true, raster: { width: 120, height: 80 } });
    const difference = expected.reduce((total, value, at) => total + Math.abs(value - figure.raster.rgb[at]), 0);
    expect(difference / expected.length).toBeLessThanOrEqual(tolerance);
    expect(
      (
        await sharp((await figure.encode()).bytes)
          .raw()
          .toBuffer()
      ).equals(figure.raster.rgb),
    ).toBe(true);
  });

  test.each([
    ["image/png", () => clean().ensureAlpha().png()],
    ["image/jpeg", () => clean().jpeg()],
  ])("keeps its own bytes when it is a plain %s", async (mediaType, encode) => {
    const bytes = await encode().toBuffer();
    expect(await (await figuresIn(bytes))[0].encode()).toEqual({ bytes, mediaType });
  });

  test.each([
    [1, 1],
    [10000, 20],
    [20, 10000],
    [700, 990],
  ])("of %i by %i pixels of noise is one figure", async (width, height) => {
    const pixels = Buffer.from(Uint32Array.from({ length: width * height }, (_, at) => crc32(String(at))));
    const png = await sharp(pixels, { raw: { width, height, channels: 1 } })
      .png()
      .toBuffer();
    expect(await figuresIn(png)).toMatchObject([{ wholeImage: true, box: { right: width, bottom: height } }]);
  });

  test("is corrupt when it is cut short", async () => {
    const png = await clean().png().toBuffer();
    await expect(figuresIn(png.subarray(0, png.length - 60))).rejects.toMatchObject({
      code: "corrupt",
      message: expect.stringContaining("PNG"),
    });
    await expect(figuresIn(Buffer.alloc(0))).rejects.toMatchObject({ code: "corrupt" });
  });

  test("is refused by the size in its header", async () => {
    const png = await clean().png().toBuffer();
    png.writeUInt32BE(50_000, 16);
    png.writeUInt32BE(50_000, 20);
    png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
    await expect(figuresIn(png)).rejects.toMatchObject({
      code: "too-large",
      message: expect.stringContaining("2,500,000,000 pixels"),
    });
  });
});

describe("an SVG", () => {
  test.each(['width="120" height="80"', 'width="6in" height="4in"', 'width="90000" height="60000"', ""])(
    "of size '%s' is drawn large enough to read",
    async (size) => {
      const [{ raster }] = await figuresIn(svgOf(BARS, size));
      expect(raster.width).toBeGreaterThan(1500);
      expect(raster.width).toBeLessThan(3100);
    },
  );

  test("cannot show a file that lies beside it", async () => {
    const path = saved(await clean().png().toBuffer(), "neighbour.png");
    const images = [basename(path), path, `file://${path}`].map(
      (href) => `<image href="${href}" width="120" height="80"/>`,
    );
    const document = await openDocument(saved(svgOf(images.join("")), "outward.svg"));
    expect((await document.figuresOn(1))[0].raster.rgb.every((value) => value === 255)).toBe(true);
  });
});

describe("formats", () => {
  test.each([
    ["BMP", "BM\x46\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0"],
    ["JPEG 2000", "\0\0\0\x0cjP  \r\n\x87\n\0\0\0\x14ftypjp2 \0\0\0\0jp2 "],
    ["HEIC", "\0\0\0\x18ftypheic\0\0\0\0mif1heic"],
    ["DjVu", "AT&TFORM\0\0\0\0DJVU"],
    ["PostScript", "%!PS-Adobe-3.0\n"],
  ])("%s is refused by name", async (format, head) => {
    const refusal = { code: "unsupported", message: expect.stringContaining(format) };
    await expect(figuresIn(Buffer.from(head, "latin1"))).rejects.toMatchObject(refusal);
  });

  test.each([
    ["BMI,Age\n24.1,30\n27.9,41\n22.0,35\n", undefined],
    ["PKG-INFO lists the package", undefined],
    ["<!doctype html><html><svg></svg></html>", undefined],
    ['<?xml version="1.0"?><!-- <a> --><!DOCTYPE svg><svg/>', "SVG"],
    ["Content-Type: application/pdf\r\n\r\n%PDF-1.4\n", "PDF"],
  ])("%j is %s", async (head, format) => {
    expect(await formatOf(Buffer.from(head))).toBe(format);
  });

  test("no start of a file makes the check throw", async () => {
    const starts = fc.constantFrom("", "PK\x03\x04", "\x89PNG\r\n\x1a\n", "II*\0", "ID3", "\x1f\x8b\x08");
    const isAnswered = async (start, rest) => {
      expect(["string", "undefined"]).toContain(
        typeof (await formatOf(Buffer.concat([Buffer.from(start, "latin1"), rest]))),
      );
    };
    await fc.assert(fc.asyncProperty(starts, fc.uint8Array({ maxLength: 80 }), isAnswered), { seed: 6 });
  });
});
