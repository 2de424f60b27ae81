import type { Box, Colour } from "@unchart/table";
import { wholePixels } from "@unchart/table";
import { blend, chroma, colourAt, distance, distanceFromBlend, medianColour } from "../../pixels/colour.ts";
import { ruleWidth } from "../../pixels/ink.ts";
import type { Scene } from "../../scene.ts";

/** One row or column of the pixels of an axis, a grid line or a reference line. */
export interface Rule {
  colour: Colour;
  contrast: number;
  solid: boolean;
}

interface Candidate extends Rule {
  line: number;
  tick?: number;
  spans: boolean;
}

/** A row or column as pixel numbers: `start + step * along`. `aside` leads to its neighbours, unless it is 0. */
interface Course {
  start: number;
  along: number;
  aside: number;
  from: number;
  to: number;
}

const STRETCHES = 12;
const LEAST_STEP = 6;

/**
 * The rules by row, or by column when `upright`. A rule is thin, and runs evenly from one side of the plot to the
 * other.
 */
export function findRules(scene: Scene, contrast: Uint8Array, area: Box, upright: boolean): (Rule | undefined)[] {
  const { raster } = scene;
  const plot = wholePixels(raster, scene.plot);
  const [first, last] = upright ? [area.left, area.right] : [area.top, area.bottom];
  const [from, to] = upright ? [plot.top, plot.bottom] : [plot.left, plot.right];
  const [across, along] = upright ? [1, raster.width] : [raster.width, 1];
  const aside = (ruleWidth(scene) + 1) * across;
  const edges = upright ? [plot.left, plot.right] : [plot.top, plot.bottom];
  const axes = upright ? [scene.axes.bottom, scene.axes.top] : [scene.axes.left, scene.axes.right];
  const ticks = axes.flatMap((axis) => (axis ? [...axis.tickMarks, ...axis.ticks.map(({ pixel }) => pixel)] : []));
  const candidates: Candidate[] = [];
  for (let line = first; line < last; line++) {
    const isNear = (pixel: number): boolean => Math.abs(pixel - line - 0.5) <= ruleWidth(scene) + 0.5;
    const atEdge = edges.some(isNear);
    const tick = ticks.find(isNear);
    const course = { start: line * across, along, aside: atEdge ? 0 : aside, from, to };
    const steps = evenSteps(contrast, course, atEdge || tick !== undefined ? STRETCHES / 2 : 2);
    if (!steps) continue;
    const colours = steps
      .filter((_, index) => index % Math.ceil(steps.length / 40) === 0)
      .map((step) => (upright ? colourAt(raster, line, step) : colourAt(raster, step, line)));
    const margin = Math.max(steps[0]! - from, to - steps.at(-1)!);
    const spans = margin < Math.min(scene.textHeight, 0.025 * (to - from)) + ruleWidth(scene);
    candidates.push({ ...describe(scene, colours, steps.length / (to - from)), line, tick, spans: spans || atEdge });
  }
  const rules = new Array<Rule | undefined>(last).fill(undefined);
  for (const candidate of candidates) if (isRule(scene, candidate, candidates)) rules[candidate.line] = candidate;
  return rules;
}

/**
 * A level series is told from a rule by its colour, by stopping short of the edges, and by having no like at other
 * ticks.
 */
function isRule(scene: Scene, rule: Candidate, all: Candidate[]): boolean {
  const isLike = ({ tick, colour, contrast }: Candidate): boolean =>
    tick !== undefined &&
    contrast > 0.6 * rule.contrast &&
    distanceFromBlend(colour, scene.background, blend(scene.background, rule.colour, 3)) < 20;
  const isInGrid =
    rule.tick !== undefined && (rule.contrast < 40 || new Set(all.filter(isLike).map(({ tick }) => tick)).size >= 3);
  return isSeriesColour(scene, rule) ? isInGrid && rule.spans : isInGrid || rule.spans;
}

/** The steps of a row or column that stand out from those beside it, unless over `mostEmpty` stretches lack them. */
function evenSteps(
  contrast: Uint8Array,
  { start, along, aside, from, to }: Course,
  mostEmpty: number,
): number[] | undefined {
  const steps: number[] = [];
  const length = (to - from) / STRETCHES;
  for (let stretch = 0, empty = 0; stretch < STRETCHES; stretch++) {
    const before = steps.length;
    const end = Math.round(from + (stretch + 1) * length);
    for (let step = Math.round(from + stretch * length); step < end; step++) {
      const at = start + step * along;
      const excess = contrast[at]! - LEAST_STEP;
      if (excess >= 0 && (aside === 0 || !(contrast[at - aside]! > excess || contrast[at + aside]! > excess)))
        steps.push(step);
    }
    if (steps.length - before <= 0.1 * length && ++empty > mostEmpty) return undefined;
  }
  return steps;
}

function describe({ background }: Scene, colours: Colour[], share: number): Rule {
  const byContrast = colours.toSorted((a, b) => distance(a, background) - distance(b, background));
  const solid = share > 0.8;
  // The dots of a dotted rule fade in and out, so its colour is that of the darker ones.
  const colour = medianColour(solid ? colours : byContrast.slice(Math.floor(0.6 * colours.length)));
  return { colour, contrast: distance(colour, background), solid };
}

function isSeriesColour({ legend, background }: Scene, { colour }: Rule): boolean {
  if (chroma(colour) < chroma(background) + 25) return false;
  return legend.length === 0 || legend.some((entry) => distanceFromBlend(colour, background, entry.colour) < 30);
}
