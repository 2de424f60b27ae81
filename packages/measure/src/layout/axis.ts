import { gapX, gapY } from "@unchart/ocr";
import { type Box, listOf, mean, parseNumber, pixelOf, quantile, type Scale, widthOf } from "@unchart/table";
import { orient } from "../marks/canvas.ts";
import { chroma, colourAt } from "../pixels/colour.ts";
import { NUDGE } from "../pixels/snapping.ts";
import type { Axis, Side, Tick } from "../scene.ts";
import { isYear, parseDate } from "./dates.ts";
import { type Fit, fitScale, leastSquares, missOf } from "./fit.ts";
import { middleOf, unevenness } from "./lattice.ts";
import { isMirrored, mayBeNudged, sureMisfits, unfolded } from "./misfits.ts";
import { colourOfText, type Page } from "./page.ts";
import type { Rule, Rules } from "./rules.ts";
import { slackOf } from "./scaled-runs.ts";
import {
  heightOfRun,
  isSlanted,
  linesOfRun,
  type Run,
  reachOf,
  slantAnchorsOf,
  spanOf,
  type TickLabel,
} from "./sides.ts";
import { areNudged, type Marks, marksOf, nearestTo, type Snapped, snap } from "./tick-marks.ts";
import { expectedValue, type Numbers } from "./tick-values.ts";

const ZERO = /^[0oO](?= |\p{Ll}?$)/u;

/** The labels' places by each way of anchoring them. Only slanted labels have more than one. */
function anchorings({ labels }: Run): number[][] {
  if (!isSlanted(labels[0]!.lines[0]!)) return [labels.map(({ pixel }) => pixel)];
  return [0, 1, 2].map((way) => labels.map(({ lines }) => mean(lines.map((line) => slantAnchorsOf(line)[way]!))));
}

/** Each label's place on the axis, and the tick marks or grid lines that vouch for it. */
interface Placing {
  pixels: number[];
  snapped?: Snapped;
}

function placeLabels(run: Run, marks: Marks, plot: Box): Placing {
  const height = heightOfRun(run);
  const ways = anchorings(run);
  const [from, to] = reachOf(run);
  const pitch = (to - from) / Math.max(1, run.labels.length - 1);
  // Labels are centred on tick marks, but may sit above a grid line.
  const reachTo = (found: number[]): number =>
    Math.min(
      (found === marks.grid && run.numbers && run.upright ? 1.3 : run.upright ? 0.35 : 0.7) * height + 1,
      0.35 * pitch,
    );
  // Some charts put their tick marks between the categories. The last may be lost in a frame.
  const [start, end] = spanOf(plot, run.upright);
  const isTurned = isSlanted(run.labels[0]!.lines[0]!);
  const isFromCorner = !run.numbers && Math.abs(marks.outer[0]! - start) < 2;
  const fences = isFromCorner && marks.outer.length === run.labels.length ? [...marks.outer, end] : marks.outer;
  if (fences.length === run.labels.length + 1 && (!run.numbers || isTurned) && unevenness(fences) < 1) {
    const middles = fences.slice(1).map((mark, i) => (mark + fences[i]!) / 2);
    const isMet = ways.some((places) => snap(places, middles, reachTo(middles), 0.3 * height + 1));
    if (isMet || (isTurned && isFromCorner && Math.abs(fences.at(-1)! - end) < 2)) return { pixels: middles };
  }
  const options = ways.flatMap((places) =>
    [marks.outer, marks.major, marks.grid, marks.inner].flatMap((found, rank) => {
      const snapped = snap(places, found, reachTo(found), 1.2 + 0.1 * height);
      if (!snapped) return [];
      const share = snapped.places.filter((place) => place !== undefined).length / places.length;
      // A frame and a legend's edge may lie as far from two labels as grid lines under them would.
      if (run.upright && Math.abs(snapped.shift) > 0.35 * height + 1 && share < 0.7) return [];
      return { places, snapped, merit: share - (0.3 * Math.abs(snapped.shift)) / height - 0.05 * rank };
    }),
  );
  const [best] = options.sort((a, b) => b.merit - a.merit);
  if (best)
    return {
      pixels: best.places.map((place, i) => best.snapped.places[i] ?? place + best.snapped.shift),
      snapped: best.snapped,
    };
  const middle = middleOf(spanOf(plot, run.upright));
  const cost = (places: number[]): number =>
    4 * (unevenness(places) || 0) + Math.abs(middleOf([places[0]!, places.at(-1)!]) - middle);
  return { pixels: ways.sort((a, b) => cost(a) - cost(b))[0]! };
}

/** Labels that miss the scale but are sure and in order were printed so: uneven steps, or a break in the axis. */
function strays({ labels, numbers, upright }: Run): TickLabel[] {
  const { inliers, scale } = numbers!;
  return labels.filter((label) => {
    const value = numbers!.dateUnit && !isYear(label.text) ? parseDate(label.text)?.value : parseNumber(label.text);
    if (value === undefined || label.confidence < 0.85 || inliers.some((inlier) => inlier.label === label))
      return false;
    // The outer labels of a level axis may be nudged inward to fit the picture.
    const isOuter = !upright && (label === labels[0] || label === labels.at(-1));
    if (isOuter && mayBeNudged(label, value, scale)) return false;
    return inliers.every((inlier) => (value - inlier.value) * (label.pixel - inlier.pixel) * scale.slope > 0);
  });
}

/** Half the width of the 90% interval of a fit, in pixels, at its ends. */
function errorOf({ inliers, scatter }: Fit, isSnapped: boolean): number {
  const spread = Math.max(scatter * Math.sqrt(inliers.length / Math.max(1, inliers.length - 2)), isSnapped ? 0.2 : 0.4);
  return (1.65 * 1.7 * spread) / Math.sqrt(inliers.length);
}

/** Marks without ticks or grid lines still stand on zero, which shows how far off centre the labels are set. */
function shiftToZero({ raster }: Page, rules: Rules, { upright }: Run, scale: Scale, height: number): Scale {
  const zero = pixelOf(scale, 0);
  // A series that lies close to zero makes a rule too, but a coloured one.
  const isGrey = ({ at, from, to }: Rule): boolean =>
    listOf(24, (n) => from + ((n + 0.5) * (to - from)) / 24).filter((along) =>
      [-1, 0, 1].every((step) => chroma(colourAt(raster, ...orient([along, at + step], !upright))) < 25),
    ).length > 2;
  const near = (upright ? rules.level : rules.upright).filter(
    (rule) => Math.abs(rule.at - zero) < height && isGrey(rule),
  );
  const edge = nearestTo(
    near.map(({ at }) => at),
    zero,
  );
  return Math.abs(edge - zero) <= 0.2 * height + 0.5 ? { ...scale, offset: -scale.slope * edge } : scale;
}

/** The scale through the labels' final places, going by those on tick marks or grid lines if most are. */
function refit({ labels }: Run, numbers: Numbers, { pixels, snapped }: Placing): { fit: Fit; isSnapped: boolean } {
  const anchors = numbers.inliers.map(({ label, value }) => {
    const index = labels.indexOf(label);
    return { value, pixel: pixels[index]!, isMarked: snapped?.places[index] !== undefined };
  });
  const marked = anchors.filter(({ isMarked }) => isMarked);
  const isSnapped = marked.length >= Math.max(2, 0.5 * anchors.length);
  const chosen = isSnapped ? marked : anchors;
  const close = fitScale(chosen, 1)?.inliers ?? [];
  return {
    fit: leastSquares(close.length >= Math.max(3, 0.7 * chosen.length) ? close : chosen, numbers.scale.log),
    isSnapped,
  };
}

/** The tick of a label that misses the scale: moved back if it was only nudged, or given the value that its place has. */
function repaired(tick: Tick, label: TickLabel, run: Run, numbers: Numbers, odd: readonly TickLabel[]): Tick {
  const isName =
    /\p{L}{5}/u.test(label.text) || (label.confidence > 0.9 && /\p{L}{3}|^[<>≤≥]|^[MTWXY]+$/u.test(label.text));
  if (isName || (numbers.dateUnit ?? "year") !== "year" || (odd.length > 1 && odd.includes(label))) return tick;
  if (numbers.scale.log && ZERO.test(label.text)) return { ...tick, label: label.text.replace(ZERO, "0") };
  const printed = parseNumber(label.text);
  const isNudged =
    !run.upright &&
    printed !== undefined &&
    !odd.includes(label) &&
    missOf(numbers.scale, { pixel: label.pixel, value: printed }) <= widthOf(label.box);
  if (isNudged) return { ...tick, pixel: pixelOf(numbers.scale, printed) };
  return { ...tick, label: String(expectedValue(numbers, tick.pixel, slackOf(heightOfRun(run))) ?? tick.label) };
}

/** Doses and times such as "Baseline, 3, 6, 12" fit a scale in part, and only the marks can show that they are names. */
function namesOf(run: Run, ticks: readonly Tick[]): Tick[] | undefined {
  const { labels, numbers, inLine = labels } = run;
  const isWord = (label: TickLabel): boolean =>
    label.confidence > 0.85 && /\p{L}{2}/u.test(label.text) && numbers!.inliers.every((one) => one.label !== label);
  const odd = [...strays({ ...run, labels: inLine }), ...inLine.filter(isWord)];
  if (odd.length === 0) return undefined;
  return inLine.map((label) => {
    const tick = ticks[labels.indexOf(label)];
    return tick && !odd.includes(label) ? tick : { label: label.text, pixel: label.pixel, box: label.box };
  });
}

export function buildAxis(page: Page, rules: Rules, run: Run, side: Side, plot: Box): Axis {
  const { labels, numbers, upright } = run;
  const height = heightOfRun(run);
  const room = quantile(
    labels.map(({ box }) => (upright ? gapX(box, plot) : gapY(box, plot))),
    0.3,
  );
  const marks = marksOf(page.raster, plot, side, height, room);
  const placing = placeLabels(run, marks, plot);
  const axis: Axis = {
    side,
    ticks: labels.map(({ text, box, isUnsure }, i) => ({
      label: text,
      pixel: placing.pixels[i]!,
      box,
      ...(isUnsure && !numbers && { isUnsure }),
    })),
    tickMarks: marks.outer.length >= 2 ? marks.outer : (placing.snapped?.marks ?? []),
    error: placing.snapped ? 0.5 : 0.2 * height,
    colour: colourOfText(linesOfRun(run)),
  };
  if (!numbers) return axis;
  if (isMirrored(run)) return { ...buildAxis(page, rules, unfolded(run), side, plot), isMirrored: true };
  const odd = strays(run);
  // Years at uneven steps, or sizes such as 1, 2, 5, 10, only name their places.
  // So do doses or times that start from zero, which no log scale can hold.
  const isFromZero = numbers.scale.log && !upright && ZERO.test(labels[0]!.text);
  if (isFromZero) axis.ticks[0]!.label = labels[0]!.text.replace(ZERO, "0");
  const areNames =
    isFromZero || sureMisfits(run).length > 1 || odd.length > (numbers.dateUnit || labels.length < 6 ? 0 : 1);
  if (!upright && areNames && unevenness(placing.pixels) < 0.3 * height) return axis;
  const { fit, isSnapped } = refit(run, numbers, placing);
  const scale = isSnapped || fit.scale.log ? fit.scale : shiftToZero(page, rules, run, fit.scale, height);
  const ticks = axis.ticks.map((tick, i) =>
    numbers.inliers.some(({ label }) => label === labels[i])
      ? tick
      : repaired(tick, labels[i]!, run, { ...numbers, scale }, odd),
  );
  // Fonts set their digits a little off centre, which no fit through the labels alone can show.
  const bias = isSnapped ? 0 : upright && scale === fit.scale ? Math.max(0.5, 0.1 * height) : 0.5;
  const { dateUnit, unit } = numbers;
  const isNudged = isSnapped && areNudged(page.raster, plot, side, placing.pixels);
  return {
    ...axis,
    ticks,
    scale: isNudged ? { ...scale, offset: scale.offset + NUDGE * scale.slope } : scale,
    ...(isNudged && { isNudged }),
    names: namesOf(run, ticks),
    dateUnit,
    unit,
    error: bias + errorOf(fit, isSnapped),
    isDoubtful: isDoubtful(run, odd, fit),
  };
}

/** True for an axis that is broken, has only two labels, or fits its labels badly. */
function isDoubtful({ labels, numbers }: Run, odd: readonly TickLabel[], fit: Fit): boolean {
  const count = numbers!.inliers.length;
  const isBroken = odd.length > 1 || odd.some((label) => label === labels[0] || label === labels.at(-1));
  return isBroken || count < 3 || count < 0.7 * labels.length || fit.scatter > 1.5;
}
