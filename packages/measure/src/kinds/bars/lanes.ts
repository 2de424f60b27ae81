import { type Colour, listOf, mean, median, quantile, sum } from "@unchart/table";
import { distance, meanColour } from "../../pixels/colour.ts";
import { piecesOf } from "../../pixels/profile.ts";
import { colourOn, type Ground } from "../ground.ts";
import { skylineOf } from "./skyline.ts";

/** The columns that one bar, or one stack of bars, stands in. */
export interface Lane {
  ground: Ground;
  left: number;
  right: number;
  /** To the nearest pixel or two. */
  height: number;
}

export const middleOfLane = ({ left, right }: Lane): number => (left + right) / 2;
export const widthOfLane = ({ left, right }: Lane): number => right - left;

const OTHER_FILL = 20;
const MOST_SAMPLES = 24;

/** Finds the bars on these grounds, from left to right. Bars share one width, which sorts them from all else. */
export function findLanes(grounds: readonly Ground[]): Lane[] {
  const runs = grounds.filter(hasFeet).map((ground) => splitNeighbours(bridgeSpikes(levelRuns(ground))));
  const width = usualWidth(runs.flat());
  const lanes = runs.flatMap((side) => joinShreds(side, width)).flatMap((run) => cutToWidth(run, width));
  return lanes.sort((a, b) => a.left - b.left);
}

/** A quick look for anything that rises from the baseline, which spares most line charts the rest. */
function hasFeet(ground: Ground): boolean {
  const { plot, rule, background } = ground.canvas;
  let count = 0;
  for (let x = plot.left + rule + 1; x < plot.right - rule - 1; x++) {
    if (
      [rule + 1, 2 * rule + 1, 3 * rule + 1].every(
        (level) => distance(colourOn(ground, x, level), background) > 2 * OTHER_FILL,
      )
    )
      count++;
    else if (distance(colourOn(ground, x, rule + 1), background) > OTHER_FILL) count += 0.25;
  }
  return count >= 3;
}

/** Stretches where the skyline is level. */
function levelRuns(ground: Ground): Lane[] {
  const { plot, rule } = ground.canvas;
  const skyline = skylineOf(ground);
  const axisLine = quantile(skyline.subarray(plot.left, plot.right), 0.1);
  const floor = axisLine <= 2 * rule ? Math.max(rule, axisLine + 1) : rule;
  const runs: Lane[] = [];
  for (let left = plot.left, right = left + 1; right <= plot.right; right++) {
    if (
      right < plot.right &&
      Math.abs(skyline[right]! - skyline[Math.min((left + right) >> 1, right - 1, left + 2)]!) <= 1
    )
      continue;
    const height = median(skyline.subarray(left, right));
    // A strip at the side that runs on past the top is the page round a tinted plot.
    const isSide =
      (left <= plot.left + rule || right >= plot.right - rule) &&
      height >= ground.levels - 1 &&
      distance(colourOn(ground, left, height / 2), colourOn(ground, left, height + rule + 2)) < OTHER_FILL;
    if (height > floor && !isSide) runs.push({ ground, left, right, height });
    left = right;
  }
  return runs;
}

/** Colours from all along a column of the lane. */
function samplesOf({ ground, height }: Lane, x: number): Colour[] {
  const rim = Math.min(ground.canvas.rule, height / 3);
  const span = height - 2 * rim;
  // The golden ratio keeps the samples out of step with any pattern.
  const levelOf = (n: number): number => Math.floor(rim + span * ((n * 0.618 + 0.5) % 1));
  return listOf(Math.min(MOST_SAMPLES, Math.ceil(span)), (n) => colourOn(ground, x, levelOf(n)));
}

/** Whether a spike is only a label that sits on the run's own fill. */
function isLabelOn(run: Lane, spike: Lane): boolean {
  const { ground, height } = run;
  const fill = colourOn(ground, middleOfLane(run), height - ground.canvas.rule - 1);
  const isFill = (level: number): boolean => distance(colourOn(ground, middleOfLane(spike), level), fill) < OTHER_FILL;
  return (
    spike.height < height + 8 * ground.canvas.rule &&
    isFill(height - ground.canvas.rule - 1) &&
    !isFill(height + 1) &&
    !isFill(height + 2)
  );
}

/** Rejoins the halves of a bar that an error bar, a line or a grid line parts. */
function bridgeSpikes(runs: readonly Lane[]): Lane[] {
  const joined: Lane[] = [];
  for (const run of runs) {
    const { rule } = run.ground.canvas;
    let start = joined.length - 1;
    let partner = -1;
    for (
      let edge = run.left;
      start >= 0 && joined[start]!.right === edge && partner < 0;
      edge = joined[start--]!.left
    ) {
      const other = joined[start]!;
      const between = run.left - other.right;
      const narrower = Math.min(widthOfLane(run), widthOfLane(other));
      if (other.height < run.height - 1) break;
      const isLow = joined
        .slice(start + 1)
        .every(
          (spike) => spike.height < run.height + 3 * rule || widthOfLane(spike) <= rule + 1 || isLabelOn(run, spike),
        );
      if (other.height <= run.height + 1 && between > 0 && (between <= rule + 2 || (isLow && between < 4 * narrower)))
        partner = start;
    }
    if (partner < 0) joined.push(run);
    else joined.splice(partner, joined.length, { ...run, left: joined[partner]!.left });
  }
  return joined;
}

/** Neighbours are seldom of one height. Where that is the rule and no legend names them, they are one bar's shades. */
function splitNeighbours(runs: readonly Lane[]): Lane[] {
  const parts = runs.map(splitByFill);
  const split = runs.filter((_, index) => parts[index]!.length > 1);
  const isShaded = sum(split.map(widthOfLane)) > 0.3 * sum(runs.map(widthOfLane)) && !runs[0]!.ground.canvas.legend;
  return isShaded ? [...runs] : parts.flat();
}

/** Parts neighbours of one height but different fills. */
function splitByFill(run: Lane): Lane[] {
  const { rule } = run.ground.canvas;
  const columns = listOf(widthOfLane(run), (step) => samplesOf(run, run.left + step));
  const means = columns.map(meanColour);
  // Shading, an error bar or a label's box is the same on both sides of one bar.
  if (
    quantile(
      means.map((colour, step) => distance(colour, means.at(-1 - step)!)),
      0.75,
    ) < OTHER_FILL
  )
    return [run];
  const pieces = piecesOf(means, 2);
  const widest = Math.max(0, ...pieces.map(({ from, to }) => to - from));
  const bodies = pieces.filter(({ from, to }) => to - from > Math.min(widest / 2, rule + 1));
  const cuts = bodies.slice(1).flatMap((after, index) => {
    const before = bodies[index]!;
    const [left, right] = [columns[before.to - 1]!, columns[after.from]!];
    const steps = left.map((colour, n) => distance(colour, right[n]!));
    const isUnlike = steps.filter((step) => step > OTHER_FILL).length > 0.8 * steps.length;
    // Across hatching the steps are large too, but they cancel out.
    const isSteady = distance(before.colour, after.colour) > Math.max(OTHER_FILL, 0.6 * mean(steps));
    const isWall = after.from - before.to <= 2 * rule + 2 && isUnlike && isSteady;
    return isWall ? [run.left + (before.to + after.from) / 2] : [];
  });
  const edges = [run.left, ...cuts, run.right];
  return edges.slice(1).map((right, index) => ({ ...run, left: edges[index]!, right }));
}

function usualWidth(runs: readonly Lane[]): number {
  const weightOf = (run: Lane): number =>
    Math.sqrt(run.height) * Math.max(0.1, Math.min(widthOfLane(run) - 1, 4 * run.ground.canvas.rule));
  const like = (width: number): Lane[] => runs.filter((run) => Math.abs(widthOfLane(run) - width) <= 1 + width / 10);
  const widths = [...new Set(runs.map(widthOfLane))];
  const votes = widths.map((width) => sum(like(width).map(weightOf)) * Math.sqrt(width));
  return median(like(widths[votes.indexOf(Math.max(...votes))] ?? 0).map(widthOfLane));
}

/** Joins touching runs that are each too narrow for a bar, as where a line or an error bar lies on its end. These only add height. */
function joinShreds(runs: readonly Lane[], width: number): Lane[] {
  const heaps: Lane[][] = [];
  for (const run of runs) {
    const heap = heaps.at(-1);
    const isShred = (each: Lane): boolean => widthOfLane(each) < 0.75 * width - 1;
    const joins =
      heap &&
      heap.at(-1)!.right === run.left &&
      isShred(run) &&
      heap.every(isShred) &&
      run.right - heap[0]!.left <= 1.1 * width + 2;
    if (joins) heap.push(run);
    else heaps.push([run]);
  }
  return heaps.map((heap) => {
    const heights = heap.flatMap((run) => Array.from({ length: Math.ceil(widthOfLane(run)) }, () => run.height));
    return { ...heap[0]!, right: heap.at(-1)!.right, height: Math.round(quantile(heights, 0.25)) };
  });
}

function cutToWidth(run: Lane, width: number): Lane[] {
  const span = widthOfLane(run);
  if (span < Math.max(1.5, 0.5 * width)) return [];
  const count = span > 1.4 * width + 2 ? Math.round(span / width) : 1;
  const edge = (index: number): number => run.left + (span * index) / count;
  return listOf(count, (index) => ({ ...run, left: edge(index), right: edge(index + 1) }));
}
