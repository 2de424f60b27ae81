import { type Box, type Colour, grow, heightOf, holds, median, widthOf } from "@unchart/table";
import { chroma, coloursIn, distance, medianColour } from "../pixels/colour.ts";
import { wholePixels } from "../pixels/mask.ts";
import { coloursAlong, outwards, SIDES } from "../pixels/sides.ts";
import type { Side } from "../scene.ts";
import { hullOf, overlapOf, type Span } from "./lattice.ts";
import { colourOfText, looksLikeText, type Page } from "./page.ts";
import { difference, type Rules } from "./rules.ts";
import { spineOf } from "./runs.ts";
import { isUpright, type Run, type Runs, reachOf, spanOf } from "./sides.ts";

const SAME_GROUND = 10;

/** How far the labels say that the plot reaches at the least: half a step past the outer categories. */
function leastReach(run: Run): Span {
  const [from, to] = reachOf(run);
  const pad = run.numbers || run.labels.length < 2 ? 0 : (0.5 * (to - from)) / (run.labels.length - 1);
  return [from - pad, to + pad];
}

/** One direction of the plot: the runs that lie along it, and the sides at its two ends. */
interface Way {
  upright: boolean;
  along: Side[];
  ends: [Side, Side];
  size: number;
}

/** The labels at each end keep the plot out, unless their axis crosses the middle of it. */
function limitsOf(runs: Runs, { upright, along, ends, size }: Way, height: number): Span {
  const [first, last] = hullOf(along.map((side) => reachOf(runs[side]!)));
  const [before, after] = ends.map(
    (side, index) => runs[side] && median(runs[side].labels.map(({ box }) => spanOf(box, upright)[1 - index]!)),
  );
  return [
    before !== undefined && before < first + 2 * height ? before : 0,
    after !== undefined && after > last - 2 * height ? after : size,
  ];
}

/** How far the axis lines, or else the grid lines and the labels, reach. */
function ruledSpan(rules: Rules, runs: Runs, way: Way, limits: Span, across: Span, height: number): Span {
  const [first, last] = hullOf(way.along.map((side) => reachOf(runs[side]!)));
  const spines = way.along.flatMap((side) => spineOf(rules, runs[side]!, side) ?? []);
  const inner = (way.upright ? rules.upright : rules.level).filter(
    ({ at, from, to }) =>
      at > across[0] - height &&
      at < across[1] + height &&
      from > limits[0] - height &&
      to < limits[1] + height &&
      (way.along.length === 0 || Math.min(to, last) - Math.max(from, first) > 0.3 * (last - first)),
  );
  const ruled = (spines.length > 0 ? spines : inner).map(({ from, to }): Span => [from, to]);
  if (way.along.length === 0) return ruled.length > 0 ? hullOf(ruled) : limits;
  const [from, to] = hullOf(ruled);
  return from < first + height && to > last - height
    ? [from, to]
    : hullOf([...ruled, ...way.along.map((side) => leastReach(runs[side]!))]);
}

/** The last place with marks on the way from `end` to `limit`, passing no blank longer than `patience`. */
function lastInk(page: Page, [end, limit]: Span, across: Span, upright: boolean, patience: number): number {
  const { width, height, rgb } = page.raster;
  const [length, breadth, step, stride] = upright ? [height, width, width, 1] : [width, height, 1, width];
  const [first, last] = [Math.max(1, Math.floor(across[0])), Math.min(breadth, across[1])];
  const words = page.lines
    .filter((line) => line.glyphs.length >= 3 && looksLikeText(page, line))
    // A string of small coloured markers passes for text.
    .filter((line) => heightOf(line.extent) > 0.9 * page.letterHeight || chroma(colourOfText([line])) < 60)
    .map(({ box }) => grow(box, 2));
  const direction = Math.sign(limit - end);
  let reached = end;
  for (
    let at = Math.floor(end);
    direction * (limit - at) > 0 && at >= 0 && at < length && Math.abs(at - reached) <= patience;
    at += direction
  ) {
    const met = words.filter(
      (box) =>
        spanOf(box, upright)[0] <= at &&
        spanOf(box, upright)[1] > at &&
        overlapOf(spanOf(box, !upright), across) > (upright ? 2 * page.letterHeight : 0),
    );
    if (met.length > 0 && Math.abs(at - reached) > 3) break;
    for (let i = first; i < last; i++) {
      const pixel = at * step + i * stride;
      if (difference(rgb, pixel, pixel - stride) < 25 || met.some((box) => holds(box, upright ? [i, at] : [at, i])))
        continue;
      reached = direction > 0 ? at + 1 : at;
      break;
    }
  }
  return reached;
}

/** Where the plot starts and ends one way: at an axis line or a frame, else as far as marks carry on past the last tick. */
function extentOfPlot(page: Page, rules: Rules, runs: Runs, way: Way): Span {
  const height = page.letterHeight;
  const crossRuns = way.ends.flatMap((side) => runs[side] ?? []);
  const across: Span =
    crossRuns.length > 0
      ? hullOf(crossRuns.map(leastReach))
      : [0, way.upright ? page.raster.width : page.raster.height];
  const limits = limitsOf(runs, way, height);
  const span = ruledSpan(rules, runs, way, limits, across, height);
  const hasSpine = way.along.some((side) => spineOf(rules, runs[side]!, side));
  const steps = way.along
    .map((side) => runs[side]!)
    .map((run) => (reachOf(run)[1] - reachOf(run)[0]) / run.labels.length);
  const named = way.along.map((side) => runs[side]!).filter(({ numbers, labels }) => !numbers && labels.length > 1);
  const ticked = hullOf(way.along.map((side) => reachOf(runs[side]!)));
  // Text at the end of an axis line can make it seem longer than it is.
  const isNearEnd = (at: number, end: number, index: number): boolean =>
    Math.abs(at - end) < (hasSpine && Math.abs(at - end) < Math.abs(ticked[index]! - end) - 2 ? 1.8 : 0.7) * height;
  const [from, to] = way.ends.map((side, index) => {
    const [end, limit] = [span[index]!, limits[index]!];
    const isLabelled = limit !== [0, way.size][index];
    const spine = isLabelled ? spineOf(rules, runs[side]!, side) : undefined;
    if (spine) return spine.at;
    const border = (way.upright ? rules.level : rules.upright).find(
      (rule) => isNearEnd(rule.at, end, index) && rule.to - rule.from > 0.9 * (across[1] - across[0]),
    );
    if (border && hasSpine) return border.at;
    // Categories have no marks beyond their own axis line, so what stands there is a legend or a note.
    if (hasSpine && named.some((run) => Math.abs(leastReach(run)[index]! - end) < 0.5 * height)) return end;
    const patience = way.upright && !hasSpine ? Math.max(height, 0.7 * (steps[0] ?? 0)) : 0.6 * height;
    const reached = lastInk(
      page,
      [end, limit],
      [across[0] - (crossRuns.length > 0 && way.upright ? 0 : height), across[1] + height],
      way.upright,
      patience,
    );
    // A short reach towards the labels is only their tick marks.
    if (Math.abs(reached - end) < (isLabelled ? 0.9 * height : 2)) return border?.at ?? end;
    return reached + Math.sign(reached - end);
  });
  return [Math.max(from!, limits[0]), Math.min(to!, limits[1])];
}

/** The plot less the page that it takes in round a tinted panel. The panel's edge is where the tint begins all at once. */
function withinPanel({ raster }: Page, plot: Box, runs: Runs): Box {
  const inside = coloursIn(raster, plot).filter((colour) => Math.min(...colour) > 150);
  const box = wholePixels(raster, plot);
  const shareOf = (colours: Colour[], colour: Colour): number =>
    colours.filter((other) => distance(colour, other) < SAME_GROUND).length / colours.length;
  const panel = { ...plot };
  for (const side of SIDES) {
    const page = medianColour(coloursAlong(raster, box, side, 3));
    const tinted = inside.filter((colour) => distance(colour, page) > 2 * SAME_GROUND);
    if (tinted.length < 0.5 * inside.length) continue;
    const tint = medianColour(tinted);
    const ticks = Object.values(runs).flatMap((run) => (run.upright === isUpright(side) ? [] : reachOf(run)));
    const room = Math.min(...ticks.map((tick) => outwards(side) * (box[side] - tick))) + 2;
    const tintAt = (depth: number): number => shareOf(coloursAlong(raster, box, side, -depth), tint);
    let depth = 1;
    while (depth < Math.min(room, 0.4 * widthOf(box)) && tintAt(depth) < 0.1) depth++;
    if (depth > 4 && Math.max(tintAt(depth + 1), tintAt(depth + 2)) > 0.75) panel[side] -= outwards(side) * (depth - 1);
  }
  return panel;
}

/** Where marks may lie. */
export function findPlot(page: Page, rules: Rules, runs: Runs): Box {
  const { width, height } = page.raster;
  const whole = { left: 0, top: 0, right: width, bottom: height };
  if (Object.keys(runs).length === 0) return whole;
  const present = (...sides: Side[]): Side[] => sides.filter((side) => runs[side]);
  const [left, right] = extentOfPlot(page, rules, runs, {
    upright: false,
    along: present("bottom", "top"),
    ends: ["left", "right"],
    size: width,
  });
  const [top, bottom] = extentOfPlot(page, rules, runs, {
    upright: true,
    along: present("left", "right"),
    ends: ["top", "bottom"],
    size: height,
  });
  return right > left && bottom > top ? withinPanel(page, { left, top, right, bottom }, runs) : whole;
}
