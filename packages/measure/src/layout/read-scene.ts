import type { Line, Ocr } from "@unchart/ocr";
import { type Box, type GivenAxes, invert, type Raster, transformBox, type Word } from "@unchart/table";
import { backgroundOf } from "../background.ts";
import type { Axis, Scene, Side } from "../scene.ts";
import { buildAxis } from "./axis.ts";
import { applyMultiplier, axisTitle, chartTitle } from "./captions.ts";
import { detectedPage, hasCorner } from "./detected-page.ts";
import { layoutRound, resetAxis, setAxesOf } from "./given-axes.ts";
import { findLegend } from "./legend.ts";
import { turnOf } from "./orientation.ts";
import { looksLikeText, openPage, type Page, without } from "./page.ts";
import { findPlot } from "./plot.ts";
import { findRules, type Rules } from "./rules.ts";
import { findRuns } from "./runs.ts";
import { boxOfRun, heightOfRun, isSlanted, linesOfRun } from "./sides.ts";
import { withSlottedLabels } from "./slotted-runs.ts";
import { skewOf, turnedView, type View, workableView } from "./straighten.ts";
import { leftoverWords } from "./words.ts";

async function sceneOf(page: Page, rules: Rules, { toFigure }: View, given: GivenAxes): Promise<Scene> {
  const rough = await findRuns(page, rules);
  const roughPlot = findPlot(page, rules, rough);
  const found = await withSlottedLabels(page, rough, roughPlot);
  const set = setAxesOf(given, toFigure, found);
  const { plot, runs } =
    set.length > 0 && set.every(({ side }) => !found[side])
      ? await layoutRound(page, rules, set)
      : { plot: found === rough ? roughPlot : findPlot(page, rules, found), runs: found };
  const sides = Object.keys(runs) as Side[];
  const hasAxes = sides.length + set.length > 0;
  const taken = sides.flatMap((side) => [...linesOfRun(runs[side]!), ...(runs[side]!.groupLines ?? [])]);
  const free = (): Line[] => without(page.lines, taken).filter((line) => looksLikeText(page, line));
  const scaled = Object.values(runs).find(({ numbers }) => numbers);
  const textHeight = scaled ? heightOfRun(scaled) : page.letterHeight;
  const axes: Scene["axes"] = {};
  for (const side of sides) {
    axes[side] = buildAxis(page, rules, runs[side]!, side, plot);
    taken.push(...(await applyMultiplier(page, axes[side], plot, free())));
  }
  for (const axis of set) axes[axis.side] = resetAxis(page, axis, axes[axis.side]);
  const legend = await findLegend(page, free(), hasAxes ? plot : undefined);
  taken.push(...legend.lines);
  for (const side of sides) {
    const title = await axisTitle(page, side, boxOfRun(runs[side]!), plot, free());
    axes[side]!.title = title?.text;
    taken.push(...(title?.lines ?? []));
  }
  const title = await chartTitle(page, plot, hasAxes, free());
  taken.push(...(title?.lines ?? []));
  const { words, notes } = await leftoverWords(page, free(), plot, textHeight);
  const covered = [...taken.flatMap((line): { box: Box }[] => (isSlanted(line) ? line.glyphs : [line])), ...words].map(
    ({ box }) => box,
  );
  return {
    raster: page.raster,
    toFigure,
    background: backgroundOf(page.raster, hasAxes ? plot : undefined, legend.entries),
    textHeight,
    plot,
    axes,
    legend: legend.entries,
    words,
    covered: [...covered, ...legend.boxes, ...notes],
    title: title?.text,
  };
}

/** A way to read a picture. */
export interface Way {
  /** Enlarges it first. */
  zoom?: number;
  /** Goes by the shapes of the ink alone, without the legend finder. */
  isBlind?: boolean;
}

/** The axes whose scale rests on more than a pair of labels. */
function scalesOf({ axes }: Scene): Axis[] {
  return Object.values(axes).filter(({ scale, ticks, isGiven }) => isGiven || (scale && ticks.length >= 3));
}

function usualAxesOf({ axes }: Scene): number {
  return [axes.left, axes.bottom].filter(Boolean).length;
}

/**
 * Finds all that a chart shows besides its marks. `words` are a PDF's own text, in the figure's pixels;
 * text that they do not cover is read by OCR. `given` axes replace the scales that are read.
 */
export async function readScene(
  figure: Raster,
  ocr: Ocr,
  words: readonly Word[] = [],
  given: GivenAxes = {},
  { zoom = 1, isBlind = false }: Way = {},
): Promise<Scene> {
  const open = ({ raster, toFigure }: View, turn: number): Promise<Page> => {
    const layer = words.map((word) => ({
      ...word,
      box: transformBox(invert(toFigure), word.box),
      angle: word.angle - turn,
    }));
    return openPage(raster, ocr, layer, isBlind);
  };
  const sized = await workableView(figure, zoom);
  const readAt = async (
    skew: number,
  ): Promise<{ skew: number; view: View; page: Page; rules: Rules; scene: Scene }> => {
    const view = skew === 0 ? sized : await turnedView(sized, -skew);
    const [page, rules] = [await open(view, -skew), findRules(view.raster)];
    return { skew, view, page, rules, scene: await sceneOf(page, rules, view, given) };
  };
  const straightened = await readAt(skewOf(sized.raster));
  // With no rules to go by, a sloping line of data passes for skew.
  const asGiven = straightened.skew !== 0 && usualAxesOf(straightened.scene) < 2 ? await readAt(0) : straightened;
  const { skew, view, page, rules, scene } =
    usualAxesOf(asGiven.scene) > usualAxesOf(straightened.scene) ? asGiven : straightened;
  const turn = await turnOf(page, scene);
  if (turn !== 0) {
    const upright = await turnedView(sized, turn - skew);
    const other = await sceneOf(await open(upright, turn - skew), findRules(upright.raster), upright, given);
    if (usualAxesOf(other) >= usualAxesOf(scene)) return other;
  }
  if (scalesOf(scene).length > 0 || !hasCorner(view.raster, rules)) return scene;
  const detected = await sceneOf(await detectedPage(page, ocr), rules, view, given);
  if (scalesOf(detected).every(({ isDoubtful }) => isDoubtful)) return scene;
  // The detector drops minus signs and flattens powers, and its boxes are too rough to check them by shape.
  for (const axis of Object.values(detected.axes)) axis.isDoubtful = true;
  return detected;
}
