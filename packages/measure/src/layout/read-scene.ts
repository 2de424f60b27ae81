import type { Line, Ocr } from "@unchart/ocr";
import { type Box, heightOf, invert, type Raster, sum, transformBox, type Word, widthOf } from "@unchart/table";
import type { Axis, Scene, Side } from "../scene.ts";
import { buildAxis } from "./axis.ts";
import { applyMultiplier, axisTitle, chartTitle } from "./captions.ts";
import { findLegend } from "./legend.ts";
import { type Label, looksLikeText, openPage, type Page, without } from "./page.ts";
import { backgroundOf, findPlot } from "./plot.ts";
import { findRules } from "./rules.ts";
import { findRuns } from "./runs.ts";
import { boxOfRun, heightOfRun, isSlanted, isUpright, linesOfRun } from "./sides.ts";
import { skewOf, turnedView, type View, workableView } from "./straighten.ts";
import { leftoverWords } from "./words.ts";

async function sceneOf(page: Page, { toFigure }: View): Promise<Scene> {
  const rules = findRules(page.raster);
  const runs = await findRuns(page, rules);
  const sides = Object.keys(runs) as Side[];
  const plot = findPlot(page, rules, runs);
  const taken = sides.flatMap((side) => linesOfRun(runs[side]!));
  const free = (): Line[] => without(page.lines, taken).filter((line) => looksLikeText(page, line));
  const textHeight =
    sides.length > 0
      ? heightOfRun(sides.map((side) => runs[side]!).find(({ numbers }) => numbers)!)
      : page.letterHeight;
  const axes: Scene["axes"] = {};
  for (const side of sides) {
    axes[side] = buildAxis(page, rules, runs[side]!, side, plot);
    taken.push(...(await applyMultiplier(page, axes[side], plot, free())));
  }
  const legend = await findLegend(page, free(), plot, sides.length > 0);
  taken.push(...legend.lines);
  for (const side of sides) {
    const title = await axisTitle(page, side, boxOfRun(runs[side]!), plot, free());
    axes[side]!.title = title?.text;
    taken.push(...(title?.lines ?? []));
  }
  const title = await chartTitle(page, plot, sides.length > 0, free());
  taken.push(...(title?.lines ?? []));
  const { words, notes } = await leftoverWords(page, free(), plot, textHeight);
  const covered = [...taken.flatMap((line): { box: Box }[] => (isSlanted(line) ? line.glyphs : [line])), ...words].map(
    ({ box }) => box,
  );
  return {
    raster: page.raster,
    toFigure,
    background: backgroundOf(page, plot),
    textHeight,
    plot,
    axes,
    legend: legend.entries,
    words,
    covered: [...covered, ...legend.boxes, ...notes],
    title: title?.text,
  };
}

/** The quarter turn that would set a sideways picture upright, or 0. Upright charts have level text, however much else is turned. */
async function quarterTurnOf(page: Page): Promise<number> {
  const words = page.lines.filter((line) => line.glyphs.length >= 2 && looksLikeText(page, line));
  const [level, upright] = [0, 90].map((angle) => words.filter((line) => line.angle === angle)) as [Line[], Line[]];
  if (upright.length < 4 || level.length > 0.5 * upright.length) return 0;
  const sample = async (lines: Line[]): Promise<Label[]> => {
    const labels: Label[] = [];
    for (const line of [...lines].sort((a, b) => b.glyphs.length - a.glyphs.length).slice(0, 5))
      labels.push(await page.read(line));
    return labels.filter(({ confidence, text }) => confidence > 0.9 && text.length >= 2);
  };
  if ((await sample(level)).length >= 2) return 0;
  const angles = (await sample(upright)).map(({ line }) => line.angle);
  return angles.length >= 2 ? 90 * Math.sign(sum(angles)) : 0;
}

function scaledAxes({ axes }: Scene): Axis[] {
  return Object.values(axes).filter(({ scale }) => scale);
}

/**
 * Finds all that a chart shows besides its marks. `words` are a PDF's own text, in the figure's pixels;
 * text that they do not cover is read by OCR.
 */
export async function readScene(figure: Raster, ocr: Ocr, words: readonly Word[] = []): Promise<Scene> {
  const open = ({ raster, toFigure }: View, turn: number): Page => {
    const layer = words.map((word) => ({
      ...word,
      box: transformBox(invert(toFigure), word.box),
      angle: word.angle - turn,
    }));
    return openPage(raster, ocr, layer);
  };
  const sized = await workableView(figure);
  const skew = skewOf(sized.raster);
  const view = skew === 0 ? sized : await turnedView(sized, -skew);
  const page = open(view, -skew);
  const turn = await quarterTurnOf(page);
  const scene = await sceneOf(page, view);
  const hasLevelScale = scaledAxes(scene).some(
    ({ side, ticks }) => isUpright(side) && ticks.some(({ box }) => widthOf(box) > 1.2 * heightOf(box)),
  );
  if (turn === 0 || hasLevelScale) return scene;
  const upright = await turnedView(sized, turn - skew);
  const other = await sceneOf(open(upright, turn - skew), upright);
  const usualAxes = ({ axes }: Scene): number => [axes.left, axes.bottom].filter(Boolean).length;
  return usualAxes(other) >= Math.max(1, usualAxes(scene)) ? other : scene;
}
