// Names the series that no legend does, from the text that stands at their marks.
import {
  type Box,
  boxAround,
  centreOf,
  distanceBetween,
  gapBetween,
  grow,
  holds,
  leastBy,
  listOf,
  type Position,
  turned,
} from "@unchart/table";
import { assign } from "../assign.ts";
import { chroma, coloursIn, distance, distanceFromBlend, medianColour } from "../pixels/colour.ts";
import type { Remark, Scene } from "../scene.ts";
import { hasRivals, type Reading, type Track } from "./reading.ts";

/** In heights of the text: how far from its marks a name may stand. */
const REACH = 6;
const MOST_POINTS = 600;
/** In letters. A longer note states conditions, and names no series. */
const LONGEST_NOTE = 25;
/** The result of a test or a fit names no series. */
const STATISTIC = /^\(?(?:[pP]|[rR]\^?[2²]?|y|n) ?[=<]|\bCI\b|p[- ]value|\*\*|\bn\.s\b/;
/** Over bars, such letters mark significance. */
const LETTERS = /^\(?[a-h]{1,3}\)?$/i;

/** Points all along a series' marks. */
function outlineOf({ marks, kind }: Track, step: number): Position[] {
  const points = marks.filter((_, index) => index % Math.ceil(marks.length / MOST_POINTS) === 0).map(({ at }) => at);
  if (kind === "point" || kind === "bar") return points;
  return points.flatMap(([x, y], index) => {
    const [nextX, nextY] = points[index + 1] ?? [x, y];
    const count = Math.ceil(Math.hypot(nextX - x, nextY - y) / step) || 1;
    return listOf(count, (part): Position => [x + ((nextX - x) * part) / count, y + ((nextY - y) * part) / count]);
  });
}

/** How far a point lies from a word. The box of slanted text takes in much that is not the text. */
function gapTo({ box, angle, height }: Remark, point: Position): number {
  if (angle % 90 === 0)
    return Math.hypot(
      Math.max(0, box.left - point[0], point[0] - box.right),
      Math.max(0, box.top - point[1], point[1] - box.bottom),
    );
  const [x, y] = centreOf(box);
  const [along, across] = turned([point[0] - x, point[1] - y], angle);
  return Math.hypot(
    Math.max(0, Math.abs(along) - distanceBetween([x, y], [box.left, box.top])),
    Math.max(0, Math.abs(across) - height / 2),
  );
}

/** The far ends of the lines that start at a word. */
function tipsOf(word: Remark, pointers: readonly [Position, Position][], words: readonly Remark[]): Position[] {
  return pointers.flatMap((ends) => {
    const start = leastBy(ends, (end) => gapTo(word, end), 1.5 * word.height);
    const tip = ends.find((end) => end !== start)!;
    return start &&
      leastBy(words, (other) => gapTo(other, start)) === word &&
      gapTo(word, tip) > gapTo(word, start) + word.height / 2
      ? [tip]
      : [];
  });
}

function placeCost(
  scene: Scene,
  word: Remark,
  tips: readonly Position[],
  track: Track,
  outline: readonly Position[],
): number {
  const { box, height } = word;
  const nearest = (gapOf: (point: Position) => number): number =>
    outline.reduce((least, point) => Math.min(least, gapOf(point)), Infinity) / height;
  const bodies: Box[] = track.marks.flatMap(({ body }) => body ?? []);
  if (tips.length > 0)
    return Math.min(
      ...tips.map((tip) =>
        bodies.some((body) => holds(grow(body, 2), tip)) ? 0 : 3 * nearest((point) => distanceBetween(point, tip)),
      ),
    );
  if (track.kind === "area" && distance(medianColour(coloursIn(scene.raster, grow(box, 2))), track.colour) < 25)
    return 0;
  const last = bodies.at(-1);
  const [endX, endY] = last ? [last.right, centreOf(last)[1]] : leastBy(outline, ([x]) => -x)!;
  const toEnd =
    box.left > endX - height ? Math.hypot((box.left - endX) / 4, centreOf(box)[1] - endY) / height : Infinity;
  const toMarks =
    bodies.length > 0
      ? Math.max(0, Math.min(...bodies.map((body) => gapBetween(body, box)))) / height
      : nearest((point) => gapTo(word, point));
  const aside = gapBetween(box, boxAround(outline)) > 0 ? 0.5 : 0;
  // Text stands over its curve a little more often than under it.
  const isUnder = leastBy(outline, (point) => gapTo(word, point))![1] < box.top;
  return Math.min(toEnd, toMarks + 0.5 + aside + (isUnder ? 0.25 : 0));
}

/** A name in its series' colour may stand anywhere, as in a legend with no swatches. One in another series' colour is not this one's. */
function withColour({ background }: Scene, cost: number, word: Remark, track: Track, tracks: readonly Track[]): number {
  const mismatch = ({ colour }: Track): number =>
    Math.min(
      distanceFromBlend(word.colour, background, colour) + distance(word.colour, colour) / 5,
      distanceFromBlend(colour, background, word.colour) + distance(word.colour, colour) / 4,
    );
  const isTinted = chroma(word.colour) > 30 && Math.min(...tracks.map(mismatch)) < 60;
  return isTinted ? Math.min(cost, 9) / 4 + mismatch(track) / 18 : cost;
}

/** Where more points have a name than there are series, each name is that of its point alone. */
function labelsOfPoints(words: readonly Remark[], tracks: readonly Track[]): Remark[] {
  const points = tracks.flatMap((track) => (track.kind === "point" ? outlineOf(track, 0) : []));
  const labels = words.filter((word) => points.some((point) => gapTo(word, point) < 2.5 * word.height));
  return labels.length >= Math.max(3, 2 * tracks.length) ? labels : [];
}

export function withNamesAtMarks(scene: Scene, reading: Reading): Reading {
  const { tracks, pointers = [] } = reading;
  const unnamed = tracks.filter(({ name, kind, marks }) => !name && kind !== "slice" && marks.length > 0);
  // A number with a unit beside a curve, such as "25 °C", is the setting at which the curve was taken.
  const belief = ({ roles, text }: Remark): number =>
    roles["mark-name"] +
    roles["legend-label"] +
    (text.length < LONGEST_NOTE ? 0.25 * roles.note : 0) +
    (reading.rows === "free" && /\p{L}/u.test(text) ? roles.value : 0);
  const printsValues = scene.words.filter(({ role }) => role === "value").length > tracks.length + 2;
  const ofPoints = labelsOfPoints(scene.words, tracks);
  const words = scene.words.filter(
    (word) =>
      !ofPoints.includes(word) &&
      !STATISTIC.test(word.text) &&
      (tracks.length > 1 || word.box.top < scene.plot.bottom + word.height) &&
      !(tracks[0]!.kind === "bar" && LETTERS.test(word.text)) &&
      belief(word) > (tracks.length > 1 ? 0.12 : 0.6) &&
      (/\p{L}/u.test(word.text) || (belief(word) > 0.5 && !printsValues)),
  );
  if (unnamed.length === 0 || words.length === 0) return reading;
  const tips = words.map((word) => tipsOf(word, pointers, scene.words));
  // Where there are words to choose from, a number more likely points out one value.
  const hasWords = words.filter((word) => /\p{L}{2}/u.test(word.text) && belief(word) > 0.5).length >= unnamed.length;
  const costs = unnamed.map((track) => {
    const outline = outlineOf(track, scene.textHeight / 3);
    return words.map(
      (word, index) =>
        withColour(scene, placeCost(scene, word, tips[index]!, track, outline), word, track, tracks) -
        1.5 * Math.log(belief(word)) +
        (hasWords && !/\p{L}/u.test(word.text) ? 1.5 : 0),
    );
  });
  const chosen = assign(costs, REACH);
  return {
    ...reading,
    tracks: tracks.map((track) => {
      const row = unnamed.indexOf(track);
      const word = words[chosen[row] ?? -1];
      if (!word) return track;
      const isClear = costs.every(
        (others, other) => other === row || others[chosen[row]!]! > costs[row]![chosen[row]!]! + 0.5,
      );
      const hasRival = costs[row]!.some(
        (cost, other) => !chosen.includes(other) && cost < costs[row]![chosen[row]!]! + 0.5,
      );
      // A word in a colour that its series has not may name a guide or a band.
      const isOffColour =
        Math.min(chroma(word.colour) - 50, chroma(track.colour)) > 40 && distance(word.colour, track.colour) > 100;
      const isNameGuessed =
        !isClear || isOffColour || hasRival || word.isUnsure || word.text.startsWith("=") || belief(word) < 0.5;
      // A lone series needs no name, so none is better than a remark.
      const isRemark = isNameGuessed || (word.text.length > LONGEST_NOTE && word.role !== "mark-name");
      return isRemark && !hasRivals(reading, track) ? track : { ...track, name: word.text, isNameGuessed };
    }),
  };
}
