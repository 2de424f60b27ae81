import {
  type Box,
  gapX,
  gapY,
  listOf,
  median,
  parseNumber,
  pixelOf,
  quantile,
  type Raster,
  type Scale,
  widthOf,
} from "@unchart/table";
import type { Shape } from "../drawing/shapes.ts";
import { type Fit, fitScale, leastSquares, missOf } from "../fit.ts";
import { drawnMarksOf } from "../perceive/drawn-ticks.ts";
import type { Rule, Rules } from "../perceive/rules.ts";
import { areNudged, type Marks, marksOf, nearestTo, snap } from "../perceive/tick-marks.ts";
import { chroma, colourAt, medianColour } from "../pixels/colour.ts";
import { NUDGE } from "../pixels/snapping.ts";
import type { Axis, Tick } from "../scene.ts";
import { gapsOf, orient, type Side, unevenness } from "../spans.ts";
import type { TimeContext } from "../time/axis.ts";
import { isConvincing, strays, sureMisfits, unfolded } from "./misfits.ts";
import { type Placing, placeLabels } from "./placing.ts";
import type { Run, TickLabel } from "./tick-run.ts";
import { expectedValue, type Numbers, numbersOf, slackOf, valuesOf } from "./tick-values.ts";
import { unevenScale } from "./uneven-scale.ts";

/** What an axis is calibrated against. */
export interface Backdrop {
  raster: Raster;
  rules: Rules;
  plot: Box;
  shapes: readonly Shape[];
}

const ZERO = /^[0oO](?= |\p{Ll}?$)/u;
/** What coordinates of seven digits, or of two decimals, can promise, in pixels. */
export const LEAST_ERROR = 0.05;

/** Half the width of the 90% interval of a fit, in pixels, at its ends. */
function errorOf({ inliers, scatter }: Fit, isSnapped: boolean): number {
  const spread = Math.max(scatter * Math.sqrt(inliers.length / Math.max(1, inliers.length - 2)), isSnapped ? 0.2 : 0.4);
  return (1.65 * 1.7 * spread) / Math.sqrt(inliers.length);
}

/** Marks without ticks or grid lines still stand on zero, which shows how far off centre the labels are set. */
function shiftToZero(raster: Raster, rules: Rules, { upright, height }: Run, scale: Scale): Scale {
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
function refit(
  { labels }: Run,
  numbers: Numbers,
  { pixels, snapped }: Placing,
  slacks: readonly number[],
): { fit: Fit; isSnapped: boolean } {
  const anchors = numbers.inliers.map(({ label, value }) => {
    const index = labels.indexOf(label);
    return { value, pixel: pixels[index]!, isMarked: snapped?.places[index] !== undefined };
  });
  const marked = anchors.filter(({ isMarked }) => isMarked);
  const isSnapped = marked.length >= Math.max(2, 0.5 * anchors.length);
  const chosen = isSnapped ? marked : anchors;
  const close = slacks
    .map((slack) => fitScale(chosen, slack)?.inliers ?? [])
    .find(({ length }) => length >= Math.max(3, 0.7 * chosen.length));
  return { fit: leastSquares(close ?? chosen, numbers.scale.log), isSnapped };
}

/** The tick of a label that misses the scale: moved back if it was only nudged, or given the value that its place has. */
function repaired(tick: Tick, label: TickLabel, run: Run, numbers: Numbers, odd: readonly TickLabel[]): Tick {
  const isName =
    label.confidence === 1 ||
    /\p{L}{5}/u.test(label.text) ||
    (label.confidence > 0.9 && /\p{L}{3}|^[<>≤≥]|^[MTWXY]+$/u.test(label.text));
  if (isName || (numbers.calendar?.unit ?? "year") !== "year" || (odd.length > 1 && odd.includes(label))) return tick;
  if (numbers.scale.log && ZERO.test(label.text)) return { ...tick, label: label.text.replace(ZERO, "0") };
  const printed = parseNumber(label.text);
  const isNudged =
    !run.upright &&
    printed !== undefined &&
    !odd.includes(label) &&
    missOf(numbers.scale, { pixel: label.pixel, value: printed }) <= widthOf(label.box);
  if (isNudged) return { ...tick, pixel: pixelOf(numbers.scale, printed) };
  return { ...tick, label: String(expectedValue(numbers, tick.pixel, slackOf(run.height)) ?? tick.label) };
}

/** Doses and times such as "Baseline, 3, 6, 12" fit a scale in part, and only the marks can show that they are names. */
function namesOf(run: Run, numbers: Numbers, printed: readonly Tick[], ticks: readonly Tick[]): Tick[] | undefined {
  const isWord = (label: TickLabel): boolean =>
    label.confidence > 0.85 && /\p{L}{2}/u.test(label.text) && numbers.inliers.every((one) => one.label !== label);
  const odd = [...strays(run, numbers), ...run.labels.filter(isWord)];
  return odd.length === 0
    ? undefined
    : run.labels.map((label, index) => (odd.includes(label) ? printed : ticks)[index]!);
}

/** Years or months may be written between the tick marks that part them. Each then starts at the mark before its label. */
function fencedStarts({ labels, height }: Run, { calendar, scale }: Numbers, marks: Marks): Placing | undefined {
  const perYear = { year: 1, quarter: 4, month: 12 }[calendar?.unit as "year"];
  if (!perYear) return undefined;
  const half = 0.5 / perYear / scale.slope;
  const [pixels, reach] = [labels.map(({ pixel }) => pixel), Math.min(0.5 * height + 1, 0.3 * half)];
  const fences = [marks.major, marks.outer, marks.inner, marks.grid].find(
    (found) => Math.abs(median(gapsOf(found)) / half - 2) < 0.2,
  );
  const snapped =
    fences &&
    snap(
      pixels.map((pixel) => pixel - half),
      fences,
      reach,
      1.2 + 0.2 * height,
    );
  return (
    snapped && { pixels: pixels.map((pixel, index) => snapped.places[index] ?? pixel - half + snapped.shift), snapped }
  );
}

function marksBeside(
  { raster, plot, shapes }: Backdrop,
  { labels, upright, height }: Run,
  side: Side,
): Marks & { isExact: boolean } {
  const room = quantile(
    labels.map(({ box }) => (upright ? gapX(box, plot) : gapY(box, plot))),
    0.3,
  );
  const drawn = drawnMarksOf(shapes, plot, side, height);
  const isExact = Math.max(drawn.outer.length, drawn.inner.length, drawn.grid.length) >= 2;
  return { ...(isExact ? drawn : marksOf(raster, plot, side, height, room)), isExact };
}

/** The axis with a scale through each of its labels, if they are plainly numbers and fit no even one. */
function unevenAxis(
  axis: Axis,
  run: Run,
  even: Numbers | undefined,
  { pixels }: Placing,
  holdsValues: boolean,
): Axis | undefined {
  const values = valuesOf(run);
  // A word that runs on from one label moves its middle.
  const hasWord = ({ text }: TickLabel): boolean => /\p{L}{3}/u.test(text);
  const isPlain = (label: TickLabel): boolean => !hasWord(label) || run.labels.filter(hasWord).length > 1;
  const anchors = values.flatMap((value, index) =>
    value !== undefined && run.labels[index]!.confidence > 0.85 && isPlain(run.labels[index]!)
      ? { value, pixel: pixels[index]! }
      : [],
  );
  const misfits = anchors.filter((anchor) => !even || !(missOf(even.scale, anchor) < 2 * slackOf(run.height)));
  // A lone misfit among others was more likely misread. Rows at even steps only go by their numbers.
  const isMisread = misfits.length === 1 && misfits[0] !== anchors[0] && misfits[0] !== anchors.at(-1);
  const areNames = !holdsValues && unevenness(pixels) < 0.3 * run.height;
  if (misfits.length === 0 || isMisread || areNames || even?.calendar || anchors.length < run.labels.length - 1)
    return undefined;
  const found = unevenScale(anchors);
  const isSure = misfits.length > 1 && run.labels.every(({ confidence }) => confidence > 0.95);
  return found && { ...axis, ...found, unit: even?.unit, error: Math.max(1, axis.error), isDoubtful: !isSure };
}

/** Places an axis's labels on its tick marks, and fits a scale to them if they are numbers or dates. */
export function buildAxis(backdrop: Backdrop, run: Run, side: Side, holdsValues: boolean, context?: TimeContext): Axis {
  const { labels, upright, height } = run;
  const marks = marksBeside(backdrop, run, side);
  const rough = numbersOf(run, context);
  const placing = placeLabels(run, marks, backdrop.plot, rough !== undefined && isConvincing(run, rough));
  // Labels that were set by hand may stray from their tick marks too far to fit a scale.
  const closer =
    placing.snapped &&
    numbersOf(
      { ...run, labels: labels.map((label, index) => ({ ...label, pixel: placing.pixels[index]!, index })) },
      context,
    );
  const found =
    closer && closer.inliers.length > (rough?.inliers.length ?? 0)
      ? {
          ...closer,
          inliers: closer.inliers.map((anchor) => ({
            ...anchor,
            label: labels[(anchor.label as TickLabel & { index: number }).index]!,
          })),
        }
      : rough;
  const repeats = new Set(labels.map(({ text }) => text)).size < labels.length;
  const axis: Axis = {
    side,
    ticks: labels.map(({ text, group, box, isUnsure }, index) => ({
      label: group && repeats ? `${group} ${text}` : text,
      pixel: placing.pixels[index]!,
      box,
      isUnsure,
    })),
    tickMarks: marks.outer.length >= 2 ? marks.outer : (placing.snapped?.marks ?? []),
    error: placing.snapped ? 0.5 : 0.2 * height,
    colour: medianColour(labels.map(({ lines }) => lines[0]!.colour)),
  };
  const mirrored = found && unfolded(run, found);
  const numbers = mirrored ?? found;
  const uneven = unevenAxis(axis, run, numbers, placing, holdsValues);
  if (uneven) return uneven;
  if (!numbers || !isConvincing(run, numbers)) return axis;
  const odd = strays(run, numbers);
  const printed = axis.ticks.map((tick, index) => {
    const text = numbers.inliers.find(({ label }) => label === labels[index])?.text;
    return text === undefined || (repeats && labels[index]!.group) ? tick : { ...tick, label: text, isUnsure: false };
  });
  // Years at uneven steps, or sizes such as 1, 2, 5, 10, only name their places.
  // So do doses or times that start from zero, which no log scale can hold, unless its decades are ruled.
  const isRuledBetween = Math.max(marks.grid.length, marks.outer.length, marks.inner.length) > 3 * labels.length;
  const isFromZero = numbers.scale.log && !upright && ZERO.test(labels[0]!.text) && !isRuledBetween;
  if (isFromZero) printed[0]!.label = labels[0]!.text.replace(ZERO, "0");
  const areNames =
    isFromZero || sureMisfits(run, numbers).length > 1 || odd.length > (numbers.calendar || labels.length < 6 ? 0 : 1);
  if (!upright && areNames && unevenness(placing.pixels) < 0.3 * height)
    return { ...axis, ticks: printed, between: numbers.calendar ? undefined : numbers.scale };
  const starts = fencedStarts(run, numbers, marks);
  const { fit, isSnapped } = refit(run, numbers, starts ?? placing, marks.isExact ? [0.1, 0.6, 1] : [1]);
  const scale = isSnapped || fit.scale.log ? fit.scale : shiftToZero(backdrop.raster, backdrop.rules, run, fit.scale);
  const ticks = printed.map((tick, index) =>
    numbers.inliers.some(({ label }) => label === labels[index])
      ? tick
      : repaired(tick, labels[index]!, run, { ...numbers, scale }, odd),
  );
  // Fonts set their digits a little off centre, which no fit through the labels alone can show.
  const bias = isSnapped ? 0 : upright && scale === fit.scale ? Math.max(0.5, 0.1 * height) : 0.5;
  const isNudged = isSnapped && !marks.isExact && areNudged(backdrop.raster, backdrop.plot, side, placing.pixels);
  const isBroken = odd.length > 1 || odd.some((label) => label === labels[0] || label === labels.at(-1));
  const loosest = isSnapped ? Math.max(1.5, 0.12 * height) : Math.max(1.5, 0.18 * height);
  return {
    ...axis,
    ticks,
    scale: isNudged ? { ...scale, offset: scale.offset + NUDGE * scale.slope } : scale,
    isNudged,
    isMirrored: mirrored !== undefined,
    names: namesOf(run, numbers, printed, ticks),
    calendar: numbers.calendar && { ...numbers.calendar, isFenced: starts !== undefined },
    unit: numbers.unit,
    error: isSnapped && marks.isExact ? Math.max(LEAST_ERROR, 4 * fit.scatter) : bias + errorOf(fit, isSnapped),
    isDoubtful:
      isBroken ||
      numbers.inliers.length <
        Math.max(
          labels.every(({ confidence, number }) => confidence === 1 || number?.includes("^")) ? 2 : 3,
          0.7 * labels.length,
        ) ||
      fit.scatter > loosest,
  };
}
