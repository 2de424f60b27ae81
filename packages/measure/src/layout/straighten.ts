import { turned } from "@unchart/ocr";
import { chain, listOf, type Position, type Raster, type Transform } from "@unchart/table";
import sharp, { type Sharp } from "sharp";
import { colourAt, medianColour } from "../pixels/colour.ts";

/** A picture made from the figure, with the way back. */
export interface View {
  raster: Raster;
  toFigure: Transform;
}

const MOST_PIXELS = 3_000_000;
const MOST_SKEW = 8;
const MOST_EDGES = 12_000;

function opened({ width, height, rgb }: Raster): Sharp {
  return sharp(rgb, { raw: { width, height, channels: 3 } });
}

async function rasterOf(image: Sharp): Promise<Raster> {
  const { data, info } = await image.removeAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, rgb: data };
}

/** The picture at `wanted` times its size, or smaller if that has more pixels than measuring can use. */
export async function workableView(figure: Raster, wanted: number): Promise<View> {
  const most = Math.sqrt(MOST_PIXELS / (figure.width * figure.height));
  const zoom = Math.min(wanted, most);
  if (zoom > 0.9 && zoom <= 1) return { raster: figure, toFigure: [1, 0, 0, 1, 0, 0] };
  const [width, height] = [figure.width, figure.height].map((side) => Math.max(1, Math.round(side * zoom)));
  const raster = await rasterOf(opened(figure).resize(width, height, { fit: "fill", kernel: "cubic" }));
  return { raster, toFigure: [figure.width / raster.width, 0, 0, figure.height / raster.height, 0, 0] };
}

/** Turns a view clockwise about its centre, on a canvas that holds all of it. */
export async function turnedView({ raster, toFigure }: View, degrees: number): Promise<View> {
  const corners = [0, raster.width].flatMap((x) => [0, raster.height].map((y) => colourAt(raster, x, y)));
  const [r, g, b] = medianColour(corners);
  const result = await rasterOf(opened(raster).rotate(degrees, { background: { r, g, b } }));
  const [cos, sin] = turned([1, 0], degrees);
  const back = chain(
    [1, 0, 0, 1, -result.width / 2, -result.height / 2],
    [cos, -sin, sin, cos, raster.width / 2, raster.height / 2],
    toFigure,
  );
  return { raster: result, toFigure: back };
}

/** A sample of the places where the picture changes sharply from one row, or one column, to the next. */
function edgesOf({ width, height, rgb }: Raster, upright: boolean): Position[] {
  const [count, length, along, across] = upright ? [width, height, width, 1] : [height, width, 1, width];
  const edges: Position[] = [];
  for (let i = 0; i < length; i += Math.ceil(length / 200)) {
    for (let line = 3; line < count - 3; line++) {
      const at = 3 * (line * across + i * along) + 1;
      if (Math.abs(rgb[at]! - rgb[at - 3 * across]!) > 24) edges.push([i, line]);
    }
  }
  return edges.filter((_, i) => i % Math.ceil(edges.length / MOST_EDGES) === 0);
}

/** How well the edges fall into few lines when seen at this slope. */
function sharpness(edges: readonly Position[], slope: number, size: number): number {
  const bins = new Float32Array(3 * size);
  for (const edge of edges) {
    const place = size + edge[1] - slope * edge[0];
    const bin = Math.floor(place);
    bins[bin]! += 1 - (place - bin);
    bins[bin + 1]! += place - bin;
  }
  let total = 0;
  for (let i = 1; i < bins.length; i++) total += (bins[i]! + bins[i - 1]!) ** 2;
  return total;
}

/** Degrees by which a scan is turned clockwise, or 0. Level and upright edges must agree, so a sloping line cannot sway it. */
export function skewOf(raster: Raster): number {
  const [level, upright] = [edgesOf(raster, false), edgesOf(raster, true)];
  const size = Math.max(raster.width, raster.height);
  const merit = (degrees: number): number => {
    const slope = Math.tan((degrees * Math.PI) / 180);
    return sharpness(level, slope, size) * sharpness(upright, -slope, size);
  };
  const bestOf = (centre: number, step: number, count: number): number =>
    listOf(2 * count + 1, (i) => centre + (i - count) * step)
      .map((degrees) => [degrees, merit(degrees)] as const)
      .reduce((best, one) => (one[1] > best[1] ? one : best))[0];
  if (merit(0) > 3 * Math.max(merit(-0.6), merit(0.6))) return 0;
  const rough = bestOf(0, 0.25, 4 * MOST_SKEW);
  const skew = bestOf(rough, 0.025, 8);
  return Math.abs(skew) >= 0.1 && merit(skew) > 1.15 * merit(0) ? skew : 0;
}
