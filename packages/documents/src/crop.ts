import {
  applyTransform,
  areaOf,
  type Box,
  boxAround,
  type Colour,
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
import { type Inset, isGarbled, type Page } from "./page.ts";
import { blankRaster, colourAt, encodePng, fillBox, paste } from "./raster.ts";
import { moveWord, type View } from "./view.ts";

/** In pixels, for what is drawn from vectors. */
const DIGIT_HEIGHT = 16;
const LONG_SIDE = { least: 800, most: 2400 };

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

/** What is left of a stray once the plot is cut out of it, so that a shared frame stays whole. */
function beyond(stray: Box, plot: Box): Box {
  const [x, y] = centreOf(stray);
  if (gapBetween(stray, plot) >= 0) return stray;
  if (y > plot.bottom) return { ...stray, top: plot.bottom };
  if (y < plot.top) return { ...stray, bottom: plot.top };
  return x > plot.right ? { ...stray, left: plot.right } : { ...stray, right: plot.left };
}

/** A cutting on its way into the figure. */
interface Part {
  box: Box;
  fromSheet: Transform;
  fromPage: Transform;
  erased: Box[];
}

function partsOf({ plot, box, strays, borrowed }: Layout, { toSheet }: View, placement: Transform): Part[] {
  const partOf = ({ box, shift }: Cutting, erased: Box[]): Part => {
    const fromSheet = chain([1, 0, 0, 1, ...shift], placement);
    return { box, fromSheet, fromPage: chain(toSheet, fromSheet), erased };
  };
  const erased = strays.map((stray) => beyond(grow(stray, 2), grow(plot.box, 2)));
  return [partOf({ box, shift: [0, 0] }, erased), ...borrowed.map((cutting) => partOf(cutting, []))];
}

function keeps({ box, erased }: Part, item: Box): boolean {
  return holds(box, centreOf(item)) && !erased.some((stray) => holds(stray, centreOf(item)));
}

async function compose(parts: readonly Part[], page: Page, size: Box, ground: Colour): Promise<Raster> {
  const raster = blankRaster(Math.max(1, size.right), Math.max(1, size.bottom), ground);
  for (const { box, fromSheet, fromPage, erased } of parts) {
    const target = wholePixels(transformBox(fromSheet, box));
    const toPart = chain(fromPage, [1, 0, 0, 1, -target.left, -target.top]);
    const drawn = await page.draw(toPart, Math.max(1, widthOf(target)), Math.max(1, heightOf(target)));
    paste(raster, drawn, target.left, target.top);
    for (const stray of erased) fillBox(raster, wholePixels(transformBox(fromSheet, stray)), ground);
  }
  return raster;
}

function wordsIn(part: Part, { sheet }: View): Word[] {
  return sheet.labels.flatMap(({ word }) =>
    word && keeps(part, word.box) && !isGarbled(word) ? [moveWord(word, part.fromSheet)] : [],
  );
}

function pathsIn(part: Part, { plot }: Layout, page: Page, { toSheet }: View): VectorPath[] {
  // A curve may run on far beyond the plot that clips it.
  const inside = grow(plot.box, -plot.size);
  return page.paths().flatMap((path) => {
    const box = transformBox(toSheet, boxAround(path.vertices));
    if (!keeps(part, box) && !(holds(part.box, centreOf(plot.box)) && gapBetween(box, inside) < 0)) return [];
    return [{ ...path, vertices: path.vertices.map((vertex) => applyTransform(part.fromPage, vertex)) }];
  });
}

export async function cropOf(layout: Layout, page: Page, view: View): Promise<Figure> {
  const isWritten = hasTextLayer(layout, view);
  const picture = isWritten ? undefined : insetUnder(layout, page, view);
  const placement = placementOf(layout, view, picture);
  const parts = partsOf(layout, view, placement);
  const ground = colourAt(view.sheet.raster, layout.box.left + 3, layout.box.top + 3);
  const raster = await compose(parts, page, wholePixels(transformBox(placement, extentOf(layout))), ground);
  const paths = picture ? [] : parts.flatMap((part) => pathsIn(part, layout, page, view));
  const wholePage = { left: 0, top: 0, right: page.width, bottom: page.height };
  return {
    box: intersectionOf(transformBox(invert(view.toSheet), layout.box), wholePage),
    wholeImage: false,
    caption: layout.caption?.text,
    raster,
    words: isWritten ? parts.flatMap((part) => wordsIn(part, view)) : undefined,
    paths: paths.length > 0 ? paths : undefined,
    encode: () => encodePng(raster),
  };
}
