import { type Figure, measure, sceneOf } from "@unchart/measure";
import {
  areaOf,
  type Box,
  boxAround,
  type ChartKind,
  kindOfMarks,
  type Measurement,
  type PlotLook,
  type Raster,
  sum,
} from "@unchart/table";
import { missedSwatches, missedWords, strayInk } from "./missed.ts";
import { faultOf } from "./soundness.ts";
import { type LabelledText, textsOf } from "./texts.ts";

/** What tools/networks/layout/pages.py loads for a real picture. */
export interface Labels {
  width: number;
  height: number;
  panels: { plot: Box; look: PlotLook | "?" }[];
  texts: LabelledText[];
  swatches: Box[];
  /** Where there may be text or swatches that are not listed. */
  unknown: Box[];
}

/** As a share of the picture. More unexplained ink than this may be a plot that was not found. */
const MOST_STRAY_INK = 0.05;

const LOOK_OF_KIND: Partial<Record<ChartKind, PlotLook>> = {
  bar: "bars",
  line: "lines",
  area: "areas",
  scatter: "scatter",
  box: "boxes",
  survival: "survival",
  heatmap: "heatmap",
};

function lookOf({ kind, table, frame }: Measurement): PlotLook | "?" {
  const read = kind ?? kindOfMarks(table.series.map(({ mark }) => mark));
  return read === "bar" && frame?.horizontal ? "lying-bars" : ((read && LOOK_OF_KIND[read]) ?? "?");
}

/** A picture's figures as a training example: the straightened picture and its labels, or why there is none. */
export async function selfLabel(
  figures: readonly Figure[],
): Promise<{ raster: Raster; labels: Labels } | { fault: string }> {
  const [figure] = figures;
  if (!figure?.isWhole || figure.plotScore === 0) return { fault: "not one plot" };
  const [scene, measurement] = [sceneOf(figure.cutting, figure), measure(figure)];
  const fault = faultOf(scene, measurement);
  if (fault) return { fault };
  const { raster, plot, legend } = scene;
  const { texts, illegible } = textsOf(figure, scene, measurement);
  const swatches = legend.map(({ swatch }) => swatch);
  const unsure = [...illegible, ...figure.cutting.foreign];
  const known = [...texts.map(({ quad }) => boxAround(quad)), ...swatches, ...unsure];
  const stray = strayInk(scene, known);
  if (sum(stray.map(areaOf)) > MOST_STRAY_INK * raster.width * raster.height)
    return { fault: "much ink outside the plot is unexplained" };
  const unknown = [...unsure, ...stray, ...missedSwatches(scene), ...(await missedWords(scene, known))];
  const { width, height } = raster;
  return { raster, labels: { width, height, panels: [{ plot, look: lookOf(measurement) }], texts, swatches, unknown } };
}
