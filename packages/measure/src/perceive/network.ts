// The layout network. tools/networks trains it, and says what its maps hold.

import { readFile } from "node:fs/promises";
import { networkFrom } from "@unchart/ocr";
import type { Raster, Transform } from "@unchart/table";
import { listOf } from "@unchart/table";
import sharp from "sharp";

/** Planes of numbers over a picture, one for each `stride` by `stride` of the pixels that the network saw. */
export interface Planes {
  width: number;
  height: number;
  values: Float32Array;
  /** From these cells to the picture. */
  toPicture: Transform;
  stride: number;
}

export interface Maps {
  masks: Planes;
  texts: Planes;
  plots: Planes;
}

export const MASKS = ["line", "block", "swatch", "curve", "marker", "bar"] as const;

const GRAIN = 32;
const MARGIN = 8;

const network = networkFrom(() => readFile(new URL("./layout.onnx", import.meta.url)));

export function plane({ width, height, values }: Planes, index: number): Float32Array {
  return values.subarray(index * width * height, (index + 1) * width * height);
}

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

/** The probabilities that `count` planes of logits, from `first` on, give at these cells together. */
export function meanSoftmax(
  { width, height, values }: Planes,
  first: number,
  count: number,
  cells: readonly number[],
): number[] {
  const totals = new Array<number>(count).fill(0);
  const odds = new Float64Array(count);
  for (const cell of cells) {
    let whole = 0;
    for (let i = 0; i < count; i++) {
      odds[i] = Math.exp(values[(first + i) * width * height + cell]!);
      whole += odds[i]!;
    }
    for (let i = 0; i < count; i++) totals[i]! += odds[i]! / whole / cells.length;
  }
  return totals;
}

/** Whether a picture is light on dark. The network knows the other way better, and is shown the negative. */
function isDark(rgb: Uint8Array, columns: number, rows: number): boolean {
  const places = listOf(100, (step) => (step + 0.5) / 100);
  const rim = places.flatMap((along) =>
    [0.02, 0.98].flatMap((side) => [
      [along, side],
      [side, along],
    ]),
  );
  return (
    rim.filter(([x, y]) => rgb[3 * (Math.floor(y! * rows) * columns + Math.floor(x! * columns)) + 1]! < 100).length >
    0.6 * rim.length
  );
}

/** Runs the network on the picture at `zoom` times its size. */
export async function mapsOf(raster: Raster, zoom: number): Promise<Maps> {
  const [columns, rows] = [raster.width, raster.height].map((side) => Math.max(1, Math.round(side * zoom))) as [
    number,
    number,
  ];
  const [width, height] = [columns, rows].map((side) => GRAIN * Math.ceil((side + 1.5 * MARGIN) / GRAIN)) as [
    number,
    number,
  ];
  const raw = { width: raster.width, height: raster.height, channels: 3 } as const;
  const isSameSize = columns === raster.width && rows === raster.height;
  const rgb = isSameSize
    ? raster.rgb
    : await sharp(raster.rgb, { raw }).resize(columns, rows, { fit: "fill", kernel: "linear" }).raw().toBuffer();
  const colours = new Float32Array(3 * width * height);
  const [white, step] = isDark(rgb, columns, rows) ? [0, 1 / 255] : [1, -1 / 255];
  for (let channel = 0; channel < 3; channel++) {
    const start = channel * width * height;
    colours.fill(white + step * rgb[channel]!, start, start + width * height);
    for (let y = 0, from = channel; y < rows; y++)
      for (let to = start + (y + MARGIN) * width + MARGIN, end = to + columns; to < end; to++, from += 3)
        colours[to] = white + step * rgb[from]!;
  }
  const [across, down] = [raster.width / columns, raster.height / rows];
  const [masks, texts, plots] = (await network(colours, width, height)).map((values, index): Planes => {
    const stride = 2 << index;
    const toPicture: Transform = [stride * across, 0, 0, stride * down, -MARGIN * across, -MARGIN * down];
    return { width: width / stride, height: height / stride, values, toPicture, stride };
  });
  return { masks: masks!, texts: texts!, plots: plots! };
}
