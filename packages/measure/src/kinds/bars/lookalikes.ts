import { type Colour, clustersOf, listOf, median, quantile } from "@unchart/table";
import { distance } from "../../pixels/colour.ts";
import { gapsOf } from "../../spans.ts";
import { colourOn } from "../ground.ts";
import { type Key, SAME_SERIES } from "../keys.ts";
import { type Bar, coreOf } from "./bar.ts";
import { type Lane, middleOfLane, widthOfLane } from "./lanes.ts";
import { skylineOf } from "./skyline.ts";

/** Whether the lanes are only stretches of an area's edge. */
export function isArea(lanes: readonly Lane[], ticks: readonly number[]): boolean {
  const width = median(lanes.map(widthOfLane));
  if (width > 1.5 * median(gapsOf(ticks))) return true;
  const footColour = (lane: Lane): Colour => colourOn(lane.ground, middleOfLane(lane), lane.ground.canvas.rule + 1);
  const bySide = lanes.toSorted((a, b) => a.ground.direction - b.ground.direction);
  const flush = bySide.slice(1).flatMap((lane, index) => {
    const before = bySide[index]!;
    const isFlush = lane.ground === before.ground && lane.left - before.right < Math.min(2, width / 4);
    const isAlike = distance(footColour(lane), footColour(before)) < SAME_SERIES;
    return isFlush ? [{ isAlike, step: Math.abs(lane.height - before.height) }] : [];
  });
  const isUnbroken =
    flush.length > 0.9 * lanes.length || flush.filter(({ isAlike }) => isAlike).length > lanes.length / 2;
  return (
    isUnbroken &&
    (width < 5 || median(flush.map(({ step }) => step)) <= 3 || lanes.filter(isSloped).length > lanes.length / 3)
  );
}

/** Joins lanes that touch and are alike, where that leaves one bar to each label: what lay on the bars had parted them. */
export function withPartsJoined(lanes: readonly Lane[], ticks: readonly number[]): Lane[] {
  const coloursOf = (lane: Lane): Colour[] =>
    [0.2, 0.5, 0.8].map((share) => colourOn(lane.ground, middleOfLane(lane), share * lane.height));
  const areParts = (a: Lane, b: Lane): boolean =>
    a.ground === b.ground &&
    Math.max(a.left, b.left) - Math.min(a.right, b.right) < 2 * a.ground.canvas.rule + 2 &&
    Math.abs(a.height - b.height) < Math.max(3, 0.05 * a.height) &&
    coloursOf(a).every(
      (colour, index) => distance(colour, coloursOf({ ...b, height: a.height })[index]!) < SAME_SERIES,
    );
  if (lanes.length > 8 * ticks.length) return [...lanes];
  const joined = clustersOf(lanes, areParts).map((parts) => ({
    ...parts[0]!,
    left: Math.min(...parts.map(({ left }) => left)),
    right: Math.max(...parts.map(({ right }) => right)),
    height: Math.round(median(parts.map(({ height }) => height))),
  }));
  const isAtLabel = (lane: Lane): boolean =>
    widthOfLane(lane) < median(gapsOf(ticks)) &&
    ticks.some((tick) => Math.abs(tick - middleOfLane(lane)) < widthOfLane(lane) / 6);
  return joined.length < 0.7 * lanes.length && joined.every(isAtLabel)
    ? joined.sort((a, b) => a.left - b.left)
    : [...lanes];
}

function isSloped(lane: Lane): boolean {
  const { left, right } = coreOf(lane);
  const heights = skylineOf(lane.ground).subarray(left, right);
  return quantile(heights, 0.5) - quantile(heights, 0.05) > 1;
}

/**
 * Leaves out the blank spaces that a line shuts in: those with no walls, unlabelled gaps between labelled bars, and all
 * of them if the legend has nothing as pale.
 */
export function withoutSpaces(bars: readonly Bar[], ticks: readonly number[], keys: readonly Key[]): Bar[] {
  const isInk = ({ ground }: Bar, colour: Colour): boolean => distance(colour, ground.canvas.background) > SAME_SERIES;
  const hasWall = (bar: Bar, edge: number): boolean =>
    [0.25, 0.6].every((share) =>
      [-2, -1, 0, 1, 2].some((step) => isInk(bar, colourOn(bar.ground, edge + step, Math.floor(share * bar.height)))),
    );
  const isLabelled = (bar: Bar): boolean =>
    ticks.some((tick) => Math.abs(tick - middleOfLane(bar)) < widthOfLane(bar) / 3);
  const filled = bars.filter((bar) => isInk(bar, bar.look.colour));
  const isKeyedInInk = (bar: Bar): boolean =>
    keys.length > 1 &&
    bar.look.grain === 0 &&
    keys.every(({ look }) => look.grain === 0 && distance(look.colour, bar.look.colour) > 2 * SAME_SERIES);
  const isOneALabel = filled.length >= bars.length / 2 && filled.every(isLabelled);
  return bars.filter(
    (bar) =>
      filled.includes(bar) ||
      (hasWall(bar, bar.left) &&
        hasWall(bar, bar.right - 1) &&
        !isKeyedInInk(bar) &&
        (!isOneALabel || isLabelled(bar))),
  );
}

/** Whether the skyline slopes steadily beside the lane, as the top of a block drawn in perspective does. */
export function hasBevel({ ground, left, right, height }: Lane): boolean {
  const skyline = skylineOf(ground);
  const length = ground.canvas.rule + 3;
  return [-1, 1].some((step) => {
    const heights = listOf(length, (n) => skyline[Math.round(step < 0 ? left - 1 : right) + step * n] ?? 0);
    const drops = heights.map((each, n) => (heights[n - 1] ?? height) - each);
    // A soft shadow slopes too, but is far paler than the side of a block.
    const contrastAt = (x: number): number => distance(colourOn(ground, x, height / 2), ground.canvas.background);
    const isSolid =
      contrastAt((step < 0 ? left - 1 : right) + step * (length - 2)) > 0.6 * contrastAt((left + right) / 2);
    return (
      isSolid &&
      drops.slice(1).every((drop) => drop >= 0 && drop <= 2) &&
      drops.filter((drop) => drop > 0).length >= length / 2 &&
      Math.abs(drops[0]!) <= 3
    );
  });
}
