import {
  type Box,
  centreOf,
  chain,
  heightOf,
  holds,
  intersectionOf,
  invert,
  type Page,
  type Raster,
  runsBy,
  shiftBy,
  sum,
  type Transform,
  transformBox,
  widthOf,
} from "@unchart/table";
import { notesOf } from "./compose/captions.ts";
import { type Cutting, cutOut } from "./compose/cutting.ts";
import type { Setting } from "./compose/index.ts";
import { type Panel, panelsOf } from "./compose/panels.ts";
import { withProseSetAside } from "./compose/prose.ts";
import { withTouchingParted } from "./compose/touching-plots.ts";
import { shapesOf } from "./drawing/shapes.ts";
import { movePath, moveText } from "./perceive/elements.ts";
import { type Glance, glanceAt, type Region, regionsOf } from "./perceive/index.ts";
import { moveLayerWord } from "./perceive/texts.ts";
import { yearsIn } from "./time/axis.ts";

/** One chart, or one panel of a chart. */
export interface Figure extends Setting {
  /** On the page, in its units. */
  box: Box;
  /** True when the figure is a lone picture, taken as it came. */
  isWhole: boolean;
  /** The picture to store and to show to a model. Positions in a measurement refer to it. */
  raster: Raster;
  /** Its letter or number among the panels of a figure. */
  panel?: string | undefined;
  caption?: string | undefined;
  sourceNote?: string | undefined;
  /** From 0 to 1: how surely it holds a plot. A picture taken whole has 1, or 0 if none was found. */
  plotScore: number;
  cutting: Cutting;
}

interface Composed {
  region: Region;
  panels: Panel[];
  cut(panel: Panel, isWhole: boolean): Cutting;
}

const SAME: Transform = [1, 0, 0, 1, 0, 0];
/** A picture with more lines of running text than this is a page. */
const MOST_PROSE_LINES = 14;
/** In pixels, for a box that a person drew. */
const BOX_SIDE = { drawn: 1200, most: 2400 };

function isPrintedPage({ lines }: Glance): boolean {
  return (
    lines.filter(({ role, extent }) => role === "prose" && widthOf(extent) > 20 * heightOf(extent)).length >
    MOST_PROSE_LINES
  );
}

/** A plot is a chart if it has a scale, or prints its values. A sketch, a photograph or a table has neither. */
function isChart({ ticks, lenders, texts, legends, borrowed, plot, table }: Panel): boolean {
  const numbers = Math.max(
    ...[{ ticks }, ...Object.values(lenders)].flatMap((each) =>
      Object.values(each.ticks).map(
        (lines) => lines.filter(({ text, number }) => number ?? /^\P{L}*\d/u.test(text)).length,
      ),
    ),
    0,
  );
  const values = texts.filter(({ role, text }) => /\d/.test(text) && (role === "value" || plot.look === "pie")).length;
  return (
    numbers >= 2 ||
    values >= 2 ||
    table.length > 5 ||
    (plot.look === "pie" &&
      (legends.length > 0 || borrowed !== undefined || texts.filter(({ role }) => role === "mark-name").length > 1))
  );
}

function compose(seen: Region): Composed {
  const { raster, others } = seen;
  const texts = withProseSetAside(seen.texts);
  const plots = withTouchingParted(seen.plots, texts, raster);
  const region = { ...seen, texts, plots };
  const shapes = shapesOf(region.paths, texts);
  const all = panelsOf(raster, { ...region, plots: [...plots, ...others] }, shapes);
  const panels = all.slice(0, plots.length).filter(isChart);
  const kept = [...panels, ...all.slice(plots.length)];
  return {
    region,
    panels,
    cut: (panel, isWhole) => cutOut(panel, { raster, panels: kept, texts, shapes, masks: region.maps.masks }, isWhole),
  };
}

/** How many legible numbers stand level on the axes of panels that have labels both on the left and below. */
function uprightness(composed: readonly Composed[]): number {
  const axes = composed.flatMap(({ panels }) =>
    panels.flatMap(({ ticks: { left, bottom } }) => (left && bottom ? [left, bottom] : [])),
  );
  const counts = axes.map(
    (labels) => labels.filter(({ angle, confidence, number }) => angle === 0 && confidence > 0.8 && number).length,
  );
  // A long row of years that stand on end must not outvote the value axis.
  return sum(counts.map((count) => Math.min(count, 8)));
}

/** The quarter turns that would level most of the text, if most of it is not level. */
function turnsToTry({ lines }: Glance): number[] {
  const lengthAt = (angles: number[]): number =>
    sum(lines.map(({ angle, extent }) => (angles.includes(angle) ? widthOf(extent) : 0)));
  const [level, sideways, inverted] = [lengthAt([0]), lengthAt([90, -90]), lengthAt([180])];
  return sideways > 1.5 * level && sideways > inverted ? [90, -90] : inverted > level ? [180] : [];
}

async function composeUpright(
  page: Page,
  isPicture: boolean,
): Promise<{ composed: Composed[]; glance: Glance; isAlone: boolean }> {
  const composeAt = async (turn: number): ReturnType<typeof composeUpright> => {
    const glance = await glanceAt(page, turn);
    const isAlone = isPicture && !isPrintedPage(glance);
    return { composed: (await regionsOf(page, glance, isAlone)).map(compose), glance, isAlone };
  };
  let best = await composeAt(0);
  const ticks = best.composed.flatMap(({ panels }) => panels.map((panel) => panel.ticks));
  // A scan that is upside down has its labels on the far sides, if they can be read at all.
  const mayBeInverted =
    page.words.length === 0 &&
    best.glance.plots.some(({ look }) => look !== "pie") &&
    ticks.every(({ left, bottom }) => !left && !bottom);
  for (const turn of new Set([...turnsToTry(best.glance), ...(mayBeInverted ? [180] : [])])) {
    const other = await composeAt(turn);
    if (uprightness(other.composed) > 2 * uprightness(best.composed) + 2) best = other;
  }
  return best;
}

function letterOf({ texts }: Cutting): string | undefined {
  const letter = texts.find(({ role }) => role === "panel-letter")?.text ?? "";
  const heading = texts
    .filter(({ role }) => role === "title")
    .map(({ text }) => /^\(?([a-z]|\d\d?)[.)] /i.exec(text)?.[1]);
  // A bare number is more often that of the page.
  return /^\(?([a-z]|\d\d?(?=[.):]))[.):]?$/i.exec(letter)?.[1] ?? heading.find(Boolean);
}

function yearsOn(page: Page, { texts }: Region): number[] {
  return yearsIn([...page.words, ...page.hiddenWords, ...texts].map(({ text }) => text).join(" "));
}

/** All of the page as one figure, whose chart is its largest panel. `zoom` gives the size of its picture. */
async function wholeFigure(page: Page, { region, panels, cut }: Composed, zoom: number): Promise<Figure> {
  const size = ({ plot }: Panel): number => widthOf(plot.box) * heightOf(plot.box);
  const [panel = panelsOf(region.raster, region, [])[0]!] = panels.toSorted((a, b) => size(b) - size(a));
  const toPicture: Transform = [zoom, 0, 0, zoom, 0, 0];
  const isAsDrawn = region.fromPage.every((entry, index) => entry === toPicture[index]);
  const [width, height] = [page.width, page.height].map((side) => Math.max(1, Math.round(side * zoom)));
  const cutting = cut(panel, true);
  return {
    box: { left: 0, top: 0, right: page.width, bottom: page.height },
    isWhole: true,
    raster: isAsDrawn ? region.raster : await page.draw(toPicture, width!, height!),
    ...notesOf([cutting.plot], region.texts)[0],
    plotScore: panels.length > 0 ? 1 : 0,
    cutting,
    toFigure: chain(invert(region.fromPage), toPicture),
    years: yearsOn(page, region),
  };
}

/** What may be the charts on a page, in reading order. */
export async function likelyFigures(page: Page, isPicture: boolean): Promise<Figure[]> {
  const { composed, glance, isAlone } = await composeUpright(page, isPicture);
  if (isAlone && composed[0]!.panels.length <= 1) return [await wholeFigure(page, composed[0]!, 1)];
  const found = composed.flatMap(({ region, panels, cut }) =>
    panels.map((panel) => {
      const cutting = cut(panel, false);
      const toView = chain(invert(region.fromPage), glance.fromPage);
      return {
        region,
        cutting,
        plotScore: panel.plot.score,
        seen: transformBox(toView, cutting.extent),
        plot: transformBox(toView, panel.plot.box),
      };
    }),
  );
  const rowGap = 0.4 * Math.min(...found.map(({ plot }) => heightOf(plot)));
  const ordered = runsBy(found, ({ plot }) => centreOf(plot)[1], rowGap).flatMap((row) =>
    row.sort((a, b) => a.plot.left - b.plot.left),
  );
  const layer = [...page.words, ...page.hiddenWords].map((word) => moveLayerWord(word, glance.fromPage));
  const read = composed.flatMap(({ region }) =>
    region.texts
      .filter(({ confidence }) => confidence < 1)
      .map((text) => moveText(text, chain(invert(region.fromPage), glance.fromPage))),
  );
  const notes = notesOf(
    ordered.map(({ seen }) => seen),
    page.hiddenWords.length > 0 ? layer : [...layer, ...read],
  );
  return ordered.map(({ region, cutting, plotScore }, index) => ({
    box: intersectionOf(transformBox(invert(region.fromPage), cutting.extent), {
      left: 0,
      top: 0,
      right: page.width,
      bottom: page.height,
    }),
    isWhole: false,
    raster: cutting.raster,
    panel: letterOf(cutting),
    ...notes[index],
    plotScore,
    cutting,
    toFigure: SAME,
    years: yearsOn(page, region),
  }));
}

function partOf(page: Page, box: Box): Page {
  const shift = shiftBy([-box.left, -box.top]);
  const within = (words: Page["words"]): Page["words"] =>
    words.filter(({ centre }) => holds(box, centre)).map((word) => moveLayerWord(word, shift));
  return {
    width: widthOf(box),
    height: heightOf(box),
    words: within(page.words),
    hiddenWords: within(page.hiddenWords),
    pictures: page.pictures.map((picture) => ({ ...picture, box: transformBox(shift, picture.box) })),
    paths: () => page.paths().map((path) => movePath(path, shift)),
    draw: (toPixels, width, height) => page.draw(chain(shift, toPixels), width, height),
  };
}

/** What lies in a box that a person drew, taken as one figure. */
export async function figureIn(page: Page, given: Box): Promise<Figure> {
  const inside = intersectionOf(given, { left: 0, top: 0, right: page.width, bottom: page.height });
  const box = {
    left: Math.round(inside.left),
    top: Math.round(inside.top),
    right: Math.max(Math.round(inside.right), Math.round(inside.left) + 1),
    bottom: Math.max(Math.round(inside.bottom), Math.round(inside.top) + 1),
  };
  const part = partOf(page, box);
  const [region] = await regionsOf(part, await glanceAt(part, 0), true);
  const side = Math.max(part.width, part.height);
  const isPicture = region!.paths.length === 0 && part.pictures.length > 0;
  const zoom = isPicture
    ? Math.min(Math.max(...part.pictures.map(({ scale }) => scale)), Math.max(1, BOX_SIDE.most / side))
    : BOX_SIDE.drawn / side;
  return { ...(await wholeFigure(part, compose(region!), zoom)), box, isWhole: false };
}
