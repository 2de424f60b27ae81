// A small network that sees a legend's swatches and names. tools/networks trains it.
import { readFile } from "node:fs/promises";
import { mean, median, type Raster } from "@unchart/table";
import sharp from "sharp";
import { blobsOf } from "../blobs.ts";
import type { Grey } from "../crop.ts";
import { networkFrom } from "../runtime.ts";

/** Where a swatch or a level line of text lies, in the picture's pixels. */
export interface Band {
  left: number;
  right: number;
  middle: number;
  /** Of a capital in the text, or in the text beside the swatch. */
  height: number;
  /** From 0 to 1: how surely it is a swatch, or a name that has one. */
  score: number;
}

export interface LegendSight {
  swatches: Band[];
  /** All the level text, be it a name or not. */
  texts: Band[];
}

/** The height of a capital in the pictures that the network was trained on. */
const LETTER_HEIGHT = 8.5;
/** Of a band, as a share of that height. */
const THICKNESS = 0.64;
const MOST_PIXELS = 700_000;
const GRAIN = 16;
const WITHIN = 0.35 * 255;
const MOST_BANDS = 400;

const finder = networkFrom(() => readFile(new URL("./legend-finder.onnx", import.meta.url)));

async function planesOf(raster: Raster, width: number, height: number): Promise<Grey[]> {
  const rgb = await sharp(raster.rgb, { raw: { width: raster.width, height: raster.height, channels: 3 } })
    .resize(width - 2 * GRAIN, height - 2 * GRAIN, { fit: "fill" })
    .extend({ left: GRAIN, right: GRAIN, top: GRAIN, bottom: GRAIN, extendWith: "copy" })
    .raw()
    .toBuffer();
  const size = width * height;
  const colours = new Float32Array(3 * size);
  for (let plane = 0; plane < 3; plane++) {
    for (let i = 0; i < size; i++) colours[plane * size + i] = 1 - rgb[3 * i + plane]! / 255;
  }
  const logits = (await finder(colours, width, height))[0]!;
  const values = new Uint8Array(logits.length);
  for (let i = 0; i < logits.length; i++) if (logits[i]! > -3) values[i] = 255 / (1 + Math.exp(-logits[i]!));
  return [0, 1, 2].map((plane) => ({ width, height, values: values.subarray(plane * size, (plane + 1) * size) }));
}

/** The blobs of a plane, each scored by its brightest few pixels in `scores`. */
function bandsOf(plane: Grey, scores: Grey, raster: Raster): Band[] {
  const { width, height } = plane;
  const [across, down] = [raster.width / (width - 2 * GRAIN), raster.height / (height - 2 * GRAIN)];
  return blobsOf(plane, WITHIN)
    .filter(({ length }) => length >= 6)
    .slice(0, MOST_BANDS)
    .map((blob) => {
      const xs = new Uint32Array(blob.map((at) => at % width)).sort();
      const brightest = [...new Uint8Array(blob.map((at) => scores.values[at]!)).sort().subarray(-12)];
      return {
        left: (xs[0]! - GRAIN) * across,
        right: (xs.at(-1)! + 1 - GRAIN) * across,
        middle: (mean(blob.map((at) => Math.floor(at / width))) + 0.5 - GRAIN) * down,
        height: (down * blob.length) / (xs.at(-1)! + 1 - xs[0]!) / THICKNESS,
        score: mean(brightest) / 255,
      };
    });
}

async function sightAt(raster: Raster, letterHeight: number): Promise<LegendSight> {
  const zoom = Math.min(LETTER_HEIGHT / letterHeight, Math.sqrt(MOST_PIXELS / (raster.width * raster.height)));
  const sideOf = (side: number): number => GRAIN * (2 + Math.max(1, Math.round((side * zoom) / GRAIN)));
  const [swatches, texts, names] = await planesOf(raster, sideOf(raster.width), sideOf(raster.height));
  return { swatches: bandsOf(swatches!, swatches!, raster), texts: bandsOf(texts!, names!, raster) };
}

/** Blur runs letters together and so inflates `letterHeight`. If the text proves far smaller, it is looked at again. */
export async function sightLegend(raster: Raster, letterHeight: number): Promise<LegendSight> {
  const sight = await sightAt(raster, letterHeight);
  const seen = median(
    sight.texts.filter(({ left, right, height }) => right - left > 2 * height).map(({ height }) => height),
  );
  return seen < 0.72 * letterHeight ? sightAt(raster, seen) : sight;
}
