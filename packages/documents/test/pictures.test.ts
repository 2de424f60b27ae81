import { basename } from "node:path";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { formatOf, openDocument } from "../src/index.ts";
import { onPage, saved } from "./drawing.ts";

const svgOf = (body, size = 'width="120" height="80"') =>
  Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 80" ${size}>${body}</svg>`);
const BARS = '<path d="M16 32h24v48H16z" fill="#4878a8"/><path d="M56 16h24v64H56z" fill="#c86848"/>';
const clear = () => sharp(svgOf(BARS));
const clean = () => clear().flatten({ background: "white" });

function pixelsOn(open) {
  const { width, height, draw } = open.page();
  return draw([1, 0, 0, 1, 0, 0], width, height);
}

const rasterIn = (bytes) => onPage(bytes, pixelsOn);
const storedFormOf = (bytes) => onPage(bytes, (open) => open.encode());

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
    const bytes = await encode().toBuffer();
    const { width, height, rgb } = await rasterIn(bytes);
    expect([width, height]).toEqual([120, 80]);
    const difference = expected.reduce((total, value, at) => total + Math.abs(value - rgb[at]), 0);
    expect(difference / expected.length).toBeLessThanOrEqual(tolerance);
    const stored = await storedFormOf(bytes);
    expect((await sharp(stored.bytes).raw().toBuffer()).equals(rgb)).toBe(true);
  });

  test.each([
    ["image/png", () => clean().ensureAlpha().png()],
    ["image/jpeg", () => clean().jpeg()],
  ])("keeps its own bytes when it is a plain %s", async (mediaType, encode) => {
    const bytes = await encode().toBuffer();
    expect(await storedFormOf(bytes)).toEqual({ bytes, mediaType });
  });

  test("is corrupt when it is cut short", async () => {
    const png = await clean().png().toBuffer();
    await expect(rasterIn(png.subarray(0, png.length - 60))).rejects.toMatchObject({
      code: "corrupt",
      message: expect.stringContaining("PNG"),
    });
    await expect(rasterIn(Buffer.alloc(0))).rejects.toMatchObject({ code: "corrupt" });
  });

  test("is refused by the size in its header", async () => {
    const png = await clean().png().toBuffer();
    png.writeUInt32BE(50_000, 16);
    png.writeUInt32BE(50_000, 20);
    png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
    await expect(rasterIn(png)).rejects.toMatchObject({
      code: "too-large",
      message: expect.stringContaining("2,500,000,000 pixels"),
    });
  });
});

describe("an SVG", () => {
  test.each(['width="120" height="80"', 'width="6in" height="4in"', 'width="90000" height="60000"', ""])(
    "of size '%s' is drawn large enough to read",
    async (size) => {
      const raster = await rasterIn(svgOf(BARS, size));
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
    expect((await document.withPage(1, pixelsOn)).rgb.every((value) => value === 255)).toBe(true);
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
    await expect(rasterIn(Buffer.from(head, "latin1"))).rejects.toMatchObject(refusal);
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
