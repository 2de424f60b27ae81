import {
  areaOf,
  type Box,
  boxAround,
  centreOf,
  grow,
  heightOf,
  mean,
  quantile,
  type Raster,
  turned,
  type Word,
  widthOf,
} from "@unchart/table";
import sharp from "sharp";
import { blobsOf } from "./blobs.ts";
import { cropOf, type Grey, type Patch } from "./crop.ts";
import { decode } from "./decode.ts";
import { detect, PADDLE_HEIGHT, recognise } from "./paddle.ts";
import { spell } from "./spelling.ts";

/** Where the detector sees a line of text. */
export interface Region {
  box: Box;
  angle: number;
  /** The box in the text's own frame. */
  extent: Box;
}

const WITHIN_TEXT = 0.3 * 255;
const SURELY_TEXT = 0.55 * 255;
const MOST_REGIONS = 1500;

async function scoresOf(raster: Raster, longSide: number): Promise<Grey> {
  const zoom = Math.min(2, longSide / Math.max(raster.width, raster.height));
  const [width, height] = [raster.width, raster.height].map((side) => 32 * Math.max(1, Math.round((side * zoom) / 32)));
  const rgb = await sharp(raster.rgb, { raw: { width: raster.width, height: raster.height, channels: 3 } })
    .resize(width, height, { fit: "fill" })
    .raw()
    .toBuffer();
  return detect({ width: width!, height: height!, rgb });
}

function textBlobsOf(scores: Grey): number[][] {
  return blobsOf(scores, WITHIN_TEXT)
    .filter((blob) => blob.length >= 12 && mean(blob.map((at) => scores.values[at]!)) >= SURELY_TEXT)
    .slice(0, MOST_REGIONS);
}

/** The tightest of a few turned boxes round the points, widened because the detector marks only a line's core. */
function regionOf(points: [number, number][]): Region {
  const level = boxAround(points);
  const angles = widthOf(level) > 4 * heightOf(level) ? [0, -4, -2, -1, 1, 2, 4] : [0, -45, -30, 30, 45, 60];
  const tried = angles.map((angle) => ({ angle, core: boxAround(points.map((point) => turned(point, angle))) }));
  const cost = ({ angle, core }: (typeof tried)[number]): number =>
    areaOf(grow(core, 0.5)) * (Math.abs(angle) > 10 ? 1.5 : angle ? 1.1 : 1);
  let { angle, core } = tried.sort((a, b) => cost(a) - cost(b))[0]!;
  if (angle === 0 && heightOf(core) > 1.8 * widthOf(core))
    [angle, core] = [90, boxAround(points.map((point) => turned(point, 90)))];
  const margin = 0.5 + (0.8 * areaOf(grow(core, 0.5))) / (widthOf(core) + heightOf(core) + 2);
  return { angle, extent: grow(core, margin), box: grow(level, 0.7 * margin) };
}

export async function detectRegions(raster: Raster, longSide: number): Promise<Region[]> {
  const scores = await scoresOf(raster, longSide);
  const [zoomX, zoomY] = [raster.width / scores.width, raster.height / scores.height];
  return textBlobsOf(scores).map((blob) =>
    regionOf(blob.map((at) => [((at % scores.width) + 0.5) * zoomX, (Math.floor(at / scores.width) + 0.5) * zoomY])),
  );
}

/** The region's brightness, stretched so that its ground is 0 and its ink 255, whichever of them is the darker. */
function patchAround({ width: stride, height: rows, rgb }: Raster, { box, extent }: Region): Patch {
  const around = grow(box, 0.4 * heightOf(extent));
  const [left, top] = [Math.max(0, Math.floor(around.left)), Math.max(0, Math.floor(around.top))];
  const [width, height] = [
    Math.min(stride, Math.ceil(around.right)) - left,
    Math.min(rows, Math.ceil(around.bottom)) - top,
  ];
  const light = new Uint8Array(width * height).map((_, i) => {
    const at = 3 * ((top + Math.floor(i / width)) * stride + left + (i % width));
    return (77 * rgb[at]! + 150 * rgb[at + 1]! + 29 * rgb[at + 2]!) >> 8;
  });
  const sample = light.filter((_, i) => i % 3 === 0);
  const [darkest, ground, lightest] = [0.01, 0.5, 0.99].map((share) => quantile(sample, share)) as [
    number,
    number,
    number,
  ];
  const span =
    ground - darkest >= lightest - ground ? Math.min(darkest - ground, -30) : Math.max(lightest - ground, 30);
  const values = light.map((value) => Math.min(255, Math.max(0, (255 * (value - ground)) / span)));
  return { left, top, width, height, values };
}

/** Reads a region as it stands in the picture; upright text is tried both ways. */
export async function readRegion(raster: Raster, region: Region): Promise<Word> {
  const patch = patchAround(raster, region);
  const read = async (angle: number, extent: Box): Promise<Word> => {
    const steps = await recognise(cropOf(patch, extent, angle, PADDLE_HEIGHT));
    const { text, confidence } = spell(decode(steps), steps);
    return { text, confidence, box: region.box, angle };
  };
  const word = await read(region.angle, region.extent);
  if (region.angle !== 90 || word.confidence > 0.9) return word;
  const { left, top, right, bottom } = region.extent;
  const flipped = await read(-90, { left: -right, top: -bottom, right: -left, bottom: -top });
  return flipped.confidence > word.confidence ? flipped : word;
}

/** From top to bottom, and from left to right within a row. */
export function inReadingOrder(words: readonly Word[]): Word[] {
  const rows: Word[][] = [];
  for (const word of [...words].sort((a, b) => centreOf(a.box)[1] - centreOf(b.box)[1])) {
    const first = rows.at(-1)?.[0];
    if (first && centreOf(word.box)[1] < Math.min(first.box.bottom, centreOf(first.box)[1] + heightOf(word.box) / 2)) {
      rows.at(-1)!.push(word);
    } else rows.push([word]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box.left - b.box.left));
}
