import {
  applyTransform,
  areaOf,
  type Box,
  boxAround,
  centreOf,
  chain,
  encloses,
  gapBetween,
  grow,
  heightOf,
  holds,
  intersectionOf,
  invert,
  type Raster,
  type Transform,
  transformBox,
  type VectorPath,
  type Word,
  widthOf,
} from "@unchart/table";
import type { Figure } from "./document.ts";
import { extentOf, type Layout } from "./find/layout.ts";
import type { Cutting } from "./find/sharing.ts";
import type { Inset, Page } from "./page.ts";
import { blankRaster, colourAt, encodePng, fillBox, paste } from "./raster.ts";
import { moveWord, type View } from "./view.ts";

/** In pixels, for what is drawn from vectors. */
const DIGIT_HEIGHT = 16;
const LONG_SIDE = { least: 800, most: 2400 };

/** A font that does not say which characters it draws leaves its text to OCR. */
const UNKNOWN = /[\p{Cc}\p{Co}\ufffd]/u;

function insetUnder({ plot }: Layout, page: Page, { toSheet }: View): Inset | undefined {
  const box = transformBox(invert(toSheet), plot.box);
  const covering = page.insets.filter((inset) => areaOf(intersectionOf(inset.box, box)) > 0.8 * areaOf(box));
  // A scan may be a coarse layer of colour under a fine one of ink.
  return covering.sort((a, b) => b.scale - a.scale)[0];
}

/** True when the chart's labels are text. A chart that is a picture has at most a title. */
function hasTextLayer({ plot, box }: Layout, { sheet }: View): boolean {
  const written = sheet.labels.filter((label) => label.word && encloses(box, label.box));
  const ticks = plot.axes.flatMap(({ rungs }) => rungs).filter(({ word }) => word);
  return (plot.axes.length > 0 ? ticks : written).length >= 2;
}

/** From the sheet to the figure. A picture keeps its own pixels: resampling would only blur them. */
function placementOf(layout: Layout, view: View, inset: Inset | undefined): Transform {
  const extent = extentOf(layout);
  const side = Math.max(widthOf(extent), heightOf(extent));
  const own = inset ? inset.scale / Math.hypot(view.toSheet[0], view.toSheet[1]) : 0;
  const wanted = inset ? own : Math.max(DIGIT_HEIGHT / layout.plot.size, LONG_SIDE.least / side);
  const scale = Math.min(wanted, LONG_SIDE.most / side);
  const [x, y] = inset ? applyTransform(view.toSheet, [inset.box.left, inset.box.top]) : [extent.left, extent.top];
  return [
    scale,
    0,
    0,
    scale,
    Math.round((x - extent.left) * scale) - x * scale,
    Math.round((y - extent.top) * scale) - y * scale,
  ];
}

function wholePixels({ left, top, right, bottom }: Box): Box {
  return { left: Math.round(left), top: Math.round(top), right: Math.round(right), bottom: Math.round(bottom) };
}

async function drawInto(raster: Raster, page: Page, toFigure: Transform, target: Box): Promise<Raster> {
  const box = wholePixels(target);
  const toPart = chain(toFigure, [1, 0, 0, 1, -box.left, -box.top]);
  const part = await page.draw(toPart, Math.max(1, widthOf(box)), Math.max(1, heightOf(box)));
  paste(raster, part, box.left, box.top);
  return part;
}

/** What is left of a stray once the plot is cut out of it, so that a shared frame stays whole. */
function beyond(stray: Box, plot: Box): Box {
  const [x, y] = centreOf(stray);
  if (gapBetween(stray, plot) >= 0) return stray;
  if (y > plot.bottom) return { ...stray, top: plot.bottom };
  if (y < plot.top) return { ...stray, bottom: plot.top };
  return x > plot.right ? { ...stray, left: plot.right } : { ...stray, right: plot.left };
}

export async function cropOf(layout: Layout, page: Page, view: View): Promise<Figure> {
  const { plot, box, strays, borrowed, caption } = layout;
  const written = hasTextLayer(layout, view);
  const inset = insetUnder(layout, page, view);
  const placement = placementOf(layout, view, written ? undefined : inset);
  const size = wholePixels(transformBox(placement, extentOf(layout)));
  const ground = colourAt(view.sheet.raster, box.left + 3, box.top + 3);
  const raster = blankRaster(Math.max(1, size.right), Math.max(1, size.bottom), ground);
  const words: Word[] = [];
  const paths: VectorPath[] = [];
  const own: Cutting = { box, shift: [0, 0] };
  for (const cutting of [own, ...borrowed]) {
    const fromSheet = chain([1, 0, 0, 1, ...cutting.shift], placement);
    const fromPage = chain(view.toSheet, fromSheet);
    const erased = cutting === own ? strays.map((stray) => beyond(grow(stray, 2), grow(plot.box, 2))) : [];
    await drawInto(raster, page, fromPage, transformBox(fromSheet, cutting.box));
    for (const stray of erased) fillBox(raster, wholePixels(transformBox(fromSheet, stray)), ground);
    const isKept = (item: Box): boolean =>
      holds(cutting.box, centreOf(item)) && !erased.some((stray) => holds(stray, centreOf(item)));
    for (const { word } of view.sheet.labels)
      if (word && isKept(word.box) && !UNKNOWN.test(word.text)) words.push(moveWord(word, fromSheet));
    for (const path of page.paths()) {
      const bounds = transformBox(view.toSheet, boxAround(path.vertices));
      // A curve may run on far beyond the plot that clips it.
      if (isKept(bounds) || (cutting === own && gapBetween(bounds, grow(plot.box, -plot.size)) < 0)) {
        paths.push({ ...path, vertices: path.vertices.map((vertex) => applyTransform(fromPage, vertex)) });
      }
    }
  }
  return {
    box: intersectionOf(transformBox(invert(view.toSheet), box), {
      left: 0,
      top: 0,
      right: page.width,
      bottom: page.height,
    }),
    wholeImage: false,
    caption: caption?.text,
    raster,
    words: written ? words : undefined,
    paths: paths.length > 0 && (written || !inset) ? paths : undefined,
    encode: () => encodePng(raster),
  };
}
