import type { Page } from "@unchart/table";
import { sceneOf } from "./compose/index.ts";
import { type Figure, likelyFigures } from "./figures.ts";
import { measureScene } from "./measure.ts";

const SURELY_A_PLOT = 0.92;

/** A form, a map or a logo may look a little like a plot and have numbers near it, but has no axes and no marks to read. */
function isChart(figure: Figure): boolean {
  if (figure.isWhole || figure.plotScore > SURELY_A_PLOT) return true;
  const scene = sceneOf(figure.cutting, figure);
  const axes = Object.values(scene.axes).filter(({ ticks }) => ticks.length > 2);
  const shares = scene.words.filter(({ role, text }) => role === "value" && text.endsWith("%"));
  return axes.length > 1 || axes.some(({ scale }) => scale) || shares.length > 1 || !measureScene(scene).unread;
}

/** The charts on a page in reading order, a figure for each panel. A page that `isPicture` is one figure unless it has several panels or is a page of print. */
export async function findFigures(page: Page, isPicture: boolean): Promise<Figure[]> {
  const figures = await likelyFigures(page, isPicture);
  const charts = figures.filter(isChart);
  // A picture that was handed over as a chart is never passed over in silence.
  return isPicture && charts.length === 0 ? figures : charts;
}
