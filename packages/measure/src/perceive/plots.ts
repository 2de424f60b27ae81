import {
  areaOf,
  type Box,
  clustersOf,
  gapBetween,
  heightOf,
  holds,
  overlapShare,
  PLOT_LOOKS,
  type Position,
  shareIn,
  sum,
  transformBox,
  unionOf,
  widthOf,
} from "@unchart/table";
import { outwards, SIDES } from "../pixels/sides.ts";
import type { Side } from "../spans.ts";
import type { Plot } from "./elements.ts";
import { meanSoftmax, type Planes, plane, sigmoid } from "./network.ts";

/** What one cell of the map says of the plot that it lies in. Lengths are in cells. */
interface Vote {
  cell: number;
  at: Position;
  box: Box;
  weight: number;
}

const EDGES = ["left", "top", "right", "bottom"] as const;
const LEAST_SCORE = 0.45;
const LEAST_CELLS = 3;
/** In the network's pixels. */
const FIELD_OF_VIEW = 480;

function votesOf(planes: Planes): Vote[] {
  const votes: Vote[] = [];
  const [inside, ...distances] = [0, 1, 2, 3, 4].map((index) => plane(planes, index));
  for (let cell = 0; cell < inside!.length; cell++) {
    if (inside![cell]! < -0.5) continue;
    const [x, y] = [(cell % planes.width) + 0.5, Math.floor(cell / planes.width) + 0.5];
    const [left, top, right, bottom] = distances.map(
      (side) => (16 * Math.expm1(Math.max(0, side[cell]!))) / planes.stride,
    );
    const box = { left: x - left!, top: y - top!, right: x + right!, bottom: y + bottom! };
    votes.push({ cell, at: [x, y], box, weight: sigmoid(inside![cell]!) });
  }
  return votes;
}

/** A cell knows best the sides that are near it. */
function agreedBox(votes: readonly Vote[]): Box {
  const sides = EDGES.map((side, index) => {
    const weighed = votes
      .map(({ box, at, weight }) => ({ place: box[side], weight: weight / (1 + (box[side] - at[index % 2]!) ** 2) }))
      .sort((a, b) => a.place - b.place);
    let left = sum(weighed.map(({ weight }) => weight)) / 2;
    const isMiddle = ({ weight }: { weight: number }): boolean => {
      left -= weight;
      return left <= 0;
    };
    return [side, weighed.find(isMiddle)!.place];
  });
  return Object.fromEntries(sides);
}

function centredness({ at: [x, y], box, weight }: Vote): number {
  const balance = (before: number, after: number): number => Math.min(before, after) / (Math.max(before, after) || 1);
  return weight * balance(x - box.left, box.right - x) * balance(y - box.top, box.bottom - y);
}

/** The plots that the map shows, the surest first. */
export function plotsIn(planes: Planes): Plot[] {
  let votes = votesOf(planes).sort((a, b) => centredness(b) - centredness(a));
  const plots: Plot[] = [];
  while (votes.length >= LEAST_CELLS ** 2) {
    const all = votes;
    const backing = (box: Box): Vote[] => all.filter((vote) => overlapShare(vote.box, box) > 0.4);
    const first = backing(votes[0]!.box);
    const members = first.length > 0 ? backing(agreedBox(first)) : [];
    const taken = new Set([votes[0], ...first, ...members]);
    votes = votes.filter((vote) => !taken.has(vote));
    if (members.length < LEAST_CELLS ** 2) continue;
    const box = agreedBox(members);
    const score = Math.min(1, sum(members.map(({ at, weight }) => (holds(box, at) ? weight : 0))) / areaOf(box));
    if (score < LEAST_SCORE || Math.min(widthOf(box), heightOf(box)) < LEAST_CELLS - 1) continue;
    const looks = meanSoftmax(
      planes,
      5,
      PLOT_LOOKS.length,
      members.map(({ cell }) => cell),
    );
    plots.push({
      box: transformBox(planes.toPicture, box),
      score,
      look: PLOT_LOOKS[looks.indexOf(Math.max(...looks))]!,
    });
  }
  return withoutTwins(plots);
}

/** An inset stands clear of three sides of its parent, where a piece of a plot shares them. */
function isInset(inner: Box, outer: Box): boolean {
  const margin = 0.04 * Math.min(widthOf(outer), heightOf(outer));
  return (
    shareIn(inner, outer) > 0.8 &&
    areaOf(inner) < 0.5 * areaOf(outer) &&
    SIDES.filter((side) => Math.abs(inner[side] - outer[side]) > margin).length >= 3
  );
}

/** Of plots that cover much the same place, only the surest. */
function withoutTwins(plots: readonly Plot[]): Plot[] {
  const kept: Plot[] = [];
  for (const plot of plots.toSorted((a, b) => b.score - a.score)) {
    const isTwin = ({ box }: Plot): boolean =>
      Math.max(shareIn(box, plot.box), shareIn(plot.box, box)) > 0.4 &&
      !isInset(box, plot.box) &&
      !isInset(plot.box, box);
    if (!kept.some(isTwin)) kept.push(plot);
  }
  return kept;
}

/** A box with each side as a closer look places it, unless that saw only a part. */
function sharpened(box: Box, closer: Box): Box {
  const reach = 0.07 * Math.max(widthOf(box), heightOf(box));
  const sideOf = (side: Side): number => (outwards(side) * (box[side] - closer[side]) > reach ? box : closer)[side];
  return { left: sideOf("left"), top: sideOf("top"), right: sideOf("right"), bottom: sideOf("bottom") };
}

/**
 * The plots of a glance and of a closer look, in which one of the network's pixels was `pixel` wide. The closer look
 * places sides better and sees small plots, but cannot take in a large one.
 */
export function merged(glanced: readonly Plot[], closer: readonly Plot[], pixel: number): Plot[] {
  const isTakenIn = ({ box }: Plot): boolean => Math.max(widthOf(box), heightOf(box)) < FIELD_OF_VIEW * pixel;
  const refined = glanced.map((plot): Plot => {
    const twin = closer.find(({ box }) => overlapShare(box, plot.box) > 0.7);
    if (twin)
      return {
        ...(isTakenIn(twin) && isTakenIn(plot) ? twin : plot),
        box: isTakenIn(plot) ? twin.box : sharpened(plot.box, twin.box),
        score: Math.max(twin.score, plot.score),
      };
    return { ...plot, score: plot.score * (isTakenIn(plot) ? 0.7 : 1.1) };
  });
  const plots = withoutTwins([
    ...refined,
    ...closer.filter(isTakenIn).map((plot) => ({ ...plot, score: 0.95 * plot.score })),
  ]);
  // Plots that run into each other are pieces of one.
  const arePieces = (a: Plot, b: Plot): boolean =>
    gapBetween(a.box, b.box) < -8 * pixel &&
    !isInset(a.box, b.box) &&
    !isInset(b.box, a.box) &&
    a.look !== "pie" &&
    b.look !== "pie";
  return clustersOf(plots, arePieces).map((pieces) => ({ ...pieces[0]!, box: unionOf(pieces.map(({ box }) => box)) }));
}
