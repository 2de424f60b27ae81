import { boxOfExtent } from "@unchart/ocr";
import {
  areaOf,
  type Box,
  boxAround,
  centreOf,
  chain,
  gapBetween,
  groupBy,
  grow,
  heightOf,
  holds,
  intersectionOf,
  invert,
  median,
  type Page,
  padded,
  type Raster,
  shareIn,
  shiftBy,
  sum,
  type Transform,
  transformBox,
  turned,
  unionOf,
  widthOf,
  zoomOf,
} from "@unchart/table";
import { linesIn, type SeenLine, swatchesIn } from "./bands.ts";
import { type Elements, movePath, type Plot } from "./elements.ts";
import { type Maps, mapsOf } from "./network.ts";
import { merged, plotsIn } from "./plots.ts";
import { skewOf } from "./skew.ts";
import { withSlantedLabels } from "./slanted-labels.ts";
import { moveLayerWord, textsIn } from "./texts.ts";
import { withWholeTicks } from "./tick-rows.ts";

/** A part of a page that holds plots, drawn upright and at a size that suits their text. */
export interface Region extends Elements {
  raster: Raster;
  fromPage: Transform;
  maps: Maps;
  /** Plots that show here but are read in another region. Their text is theirs. */
  others: Plot[];
}

/** A first look at a whole page. */
export interface Glance {
  /** Degrees by which the page was turned clockwise. */
  turn: number;
  raster: Raster;
  fromPage: Transform;
  maps: Maps;
  lines: SeenLine[];
  plots: Plot[];
}

/** A plot must fit the network's field of view, and one in a lone figure is a larger part of the picture. */
const GLANCE_PIXELS = { page: 480_000, figure: 260_000 };
/** Heights of capitals, in pixels: as the network sees them best, as drawings are rendered, and the most that is kept of a picture's. */
const TEXT = { seen: 7.5, drawn: 13, most: 26 };
const MOST_PIXELS = { seen: 2_000_000, onePlot: 3_000_000, region: 9_000_000 };

function wholeOf({ width, height }: Pick<Page, "width" | "height">): Box {
  return { left: 0, top: 0, right: width, bottom: height };
}

function turning(degreesClockwise: number, zoom: number): Transform {
  // Rounding makes quarter turns exact.
  const [cos, sin] = turned([1, 0], degreesClockwise).map((ratio) => (zoom * Math.round(ratio * 1e9)) / 1e9 + 0);
  return [cos!, sin!, -sin! + 0, cos!, 0, 0];
}

/** Draws a box of the page. `anchor` lands on a whole pixel, so that a picture that starts there keeps its own pixels. */
async function drawn(
  page: Page,
  box: Box,
  turn: number,
  zoom: number,
  anchor = box,
): Promise<Pick<Region, "raster" | "fromPage">> {
  const [bounds, start] = [box, anchor].map((each) => transformBox(turning(turn, zoom), each)) as [Box, Box];
  const shift = shiftBy([
    Math.round(start.left - bounds.left) - start.left,
    Math.round(start.top - bounds.top) - start.top,
  ]);
  const fromPage = chain(turning(turn, zoom), shift);
  const [width, height] = [widthOf(bounds), heightOf(bounds)].map((side) => Math.max(1, Math.round(side)));
  return { raster: await page.draw(fromPage, width!, height!), fromPage };
}

export async function glanceAt(page: Page, turn: number): Promise<Glance> {
  const [picture] = page.pictures;
  const isOnlyPicture = picture && page.words.length === 0 && areaOf(picture.box) > 0.99 * areaOf(wholeOf(page));
  const zoom = Math.min(
    Math.sqrt(
      GLANCE_PIXELS[isOnlyPicture && page.height < 1.2 * page.width ? "figure" : "page"] / areaOf(wholeOf(page)),
    ),
    isOnlyPicture ? picture.scale : Infinity,
  );
  const view = await drawn(page, wholeOf(page), turn, zoom);
  const maps = await mapsOf(view.raster, 1);
  return { ...view, turn, maps, lines: linesIn(maps), plots: plotsIn(maps.plots) };
}

/** The height of the labels round these boxes. */
function textHeightNear(lines: readonly SeenLine[], boxes: readonly Box[]): number {
  const isNear = ({ extent, angle }: SeenLine): boolean =>
    boxes.some((box) => gapBetween(box, boxOfExtent(extent, angle)) < 6 * heightOf(extent));
  const near = lines.filter(isNear);
  const labels = near.filter(({ role }) => ["x-tick", "y-tick", "value", "legend-label", "mark-name"].includes(role));
  return median((labels.length >= 3 ? labels : near).map(({ extent }) => heightOf(extent))) || TEXT.seen;
}

/** The picture that a plot is part of, unless its labels are in the text layer. */
function pictureUnder(page: Page, plot: Box): Page["pictures"][number] | undefined {
  const covering = page.pictures.filter(({ box }) => shareIn(plot, box) > 0.01);
  const around = grow(plot, 0.1 * Math.min(widthOf(plot), heightOf(plot)));
  const isWritten =
    page.words.filter(({ text, centre }) => text.length < 12 && /\d/.test(text) && holds(around, centre)).length >= 3;
  // A scan may be a coarse layer of colour under a fine one of ink, and some writers cut a picture into strips.
  return !isWritten && sum(covering.map(({ box }) => shareIn(plot, box))) > 0.8
    ? covering.sort((a, b) => b.scale - a.scale)[0]
    : undefined;
}

async function regionOf(page: Page, glance: Glance, own: readonly Plot[], isAlone: boolean): Promise<Region> {
  const toPage = invert(glance.fromPage);
  const glanced = textHeightNear(
    glance.lines,
    own.map(({ box }) => box),
  );
  // The names of a forest plot's studies stand far off, beyond several columns of numbers.
  const reachOf = ({ box, look }: Plot, size: number): Box =>
    padded(box, (look === "forest" ? 110 : 32) * size, 20 * size);
  const reach = transformBox(toPage, unionOf(own.map((plot) => reachOf(plot, glanced))));

  const textHeight = glanced * zoomOf(toPage);
  const picture = pictureUnder(page, transformBox(toPage, own[0]!.box));
  const wide = picture
    ? { ...reach, left: Math.min(reach.left, picture.box.left), right: Math.max(reach.right, picture.box.right) }
    : reach;
  const box = isAlone ? wholeOf(page) : intersectionOf(wide, wholeOf(page));
  const most = Math.sqrt((own.length > 1 || !isAlone ? MOST_PIXELS.region : MOST_PIXELS.onePlot) / areaOf(box));
  const wanted = Math.min(most, (picture ? TEXT.most : TEXT.drawn) / textHeight);
  const zoom = picture && wanted > 0.9 * picture.scale ? picture.scale : wanted;
  const level = await drawn(page, box, glance.turn, zoom, picture?.box);
  const skew = picture ? skewOf(level.raster) : 0;
  const { raster, fromPage } = skew === 0 ? level : await drawn(page, box, glance.turn - skew, zoom);
  const fromGlance = chain(toPage, fromPage);
  const isSeen =
    skew === 0 &&
    raster.width === glance.raster.width &&
    raster.height === glance.raster.height &&
    Math.abs(Math.log(glanced / TEXT.seen)) < 0.2;
  const seenZoom = Math.min(
    TEXT.seen / (textHeight * zoom),
    Math.sqrt(MOST_PIXELS.seen / (raster.width * raster.height)),
  );
  const maps = isSeen ? glance.maps : await mapsOf(raster, seenZoom);
  const moved = (plot: Plot): Plot => ({ ...plot, box: transformBox(fromGlance, plot.box) });
  const others = glance.plots.filter((plot) => !own.includes(plot)).map(moved);
  const isWhole = (plot: Plot): boolean =>
    isAlone || gapBetween(transformBox(invert(fromPage), plot.box), grow(box, -2 * textHeight)) < 0;

  const closer = plotsIn(maps.plots).filter(
    (plot) => isWhole(plot) && others.every((other) => shareIn(plot.box, other.box) < 0.3),
  );
  const plots = merged(own.map(moved), closer, zoomOf(maps.plots.toPicture) / maps.plots.stride);
  const near = plots.map((plot) => (isAlone ? wholeOf(raster) : reachOf(plot, textHeight * zoom)));
  const layer = page.words
    .filter(({ box: word }) => holds(box, centreOf(word)))
    .map((word) => moveLayerWord(word, fromPage));
  const paths = picture ? [] : page.paths().filter(({ vertices }) => gapBetween(boxAround(vertices), box) <= 0);
  return {
    raster,
    fromPage,
    maps,
    plots,
    others,
    texts: await textsIn(
      raster,
      maps,
      withWholeTicks(withSlantedLabels(raster, isSeen ? glance.lines : linesIn(maps), plots)),
      layer,
      near,
      plots,
    ),
    swatches: swatchesIn(maps),
    paths: paths.map((path) => movePath(path, fromPage)),
  };
}

/** The regions that hold the plots seen at a glance. A page that `isAlone` is one figure, and has a region even with no plot. */
export async function regionsOf(page: Page, glance: Glance, isAlone: boolean): Promise<Region[]> {
  const assumed: Plot = {
    box: grow(wholeOf(glance.raster), -0.1 * Math.min(glance.raster.width, glance.raster.height)),
    score: 0,
    look: "bars",
  };
  if (isAlone) return [await regionOf(page, glance, glance.plots.length > 0 ? glance.plots : [assumed], true)];
  const regions: Region[] = [];
  const sourceOf = ({ box }: Plot): unknown =>
    pictureUnder(page, transformBox(invert(glance.fromPage), box))?.scale.toPrecision(2);
  for (const plots of groupBy(glance.plots, sourceOf)) regions.push(await regionOf(page, glance, plots, false));
  return regions;
}
