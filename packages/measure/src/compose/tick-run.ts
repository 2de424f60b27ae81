import { type Box, centreOf, type DecimalMark, leastBy, mean, median, turned } from "@unchart/table";
import type { Text } from "../perceive/elements.ts";
import { isUpright, type Side, unevenness } from "../spans.ts";
import { areInLine, areStacked, boxOfAll, type Label, labelsOf, levelOf, reachOf } from "./labels.ts";
import { likeSiblings } from "./siblings.ts";

export interface TickLabel extends Label {
  /** Along the axis. */
  pixel: number;
  /** The label of a second level that it stands under. */
  group?: string | undefined;
}

/** The labels of one axis, in order along it. */
export interface Run {
  upright: boolean;
  labels: TickLabel[];
  /** Of their capitals. */
  height: number;
  /** What the chart's other numbers show. */
  decimalMark?: DecimalMark | undefined;
}

/** From one line of a label to the next, in heights of its capitals. */
const PITCHES = [0, 1.5, 1.7, 1.9, 2.1, 2.4];

export function isSlanted({ angle }: Pick<Text, "angle">): boolean {
  return angle % 90 !== 0;
}

/** The places along a level axis that a slanted label may point at: its upper end, that end's corner, its middle. */
export function slantAnchorsOf(line: Text): number[] {
  const { angle, height, box } = line;
  const end = reachOf(line)[angle > 0 ? 1 : 0];
  return [turned([end, levelOf(line)], -angle)[0], turned([end, levelOf(line) + height], -angle)[0], centreOf(box)[0]];
}

/** Where a label stands along its axis. */
export function placeOf(lines: readonly Text[], upright: boolean): number {
  const [line] = lines as [Text];
  if (isSlanted(line) && !upright) return mean(lines.map((one) => slantAnchorsOf(one)[0]!));
  return (lines.length === 1 ? line.centre : centreOf(boxOfAll(lines)))[upright ? 1 : 0];
}

/** Each label's group: the one whose middle is nearest, or where they stand at their first labels, the last one before. */
function withGroups(labels: readonly TickLabel[], groups: readonly Label[], upright: boolean): TickLabel[] {
  const places = groups
    .map(({ lines, text }) => ({ text, pixel: placeOf(lines, upright) }))
    .sort((a, b) => a.pixel - b.pixel);
  // Labels that repeat start a group each time they start again.
  const starts = labels.flatMap(({ text }, index) =>
    index === 0 || /^(?:q1|jan)/i.test(text) || (text === labels[0]!.text && !/^(?:q\d|\p{L}{3}$)/iu.test(text))
      ? index
      : [],
  );
  return labels.map((label, index) => {
    const from = starts.findLast((start) => start <= index)!;
    const to = (starts.find((start) => start > index) ?? labels.length) - 1;
    const slack = 0.6 * Math.abs((labels[1] ?? label).pixel - labels[0]!.pixel);
    const own = places.filter(({ pixel }) => pixel > labels[from]!.pixel - slack && pixel < labels[to]!.pixel + slack);
    return { ...label, group: leastBy(own, ({ pixel }) => Math.abs(pixel - label.pixel))?.text };
  });
}

/** Slanted years that run into each other leave scraps. The legible ones give a scale, which then names every row. */
function withoutScraps(texts: readonly Text[]): readonly Text[] {
  const years = texts.filter(({ text, confidence }) => /^(?:19|20)\d\d$/.test(text) && confidence > 0.8);
  const areCrowded =
    years.length >= 3 &&
    years.every(isSlanted) &&
    texts.every(({ text, confidence }) => confidence < 0.9 || !/\p{L}{3}|\d{4}\D/u.test(text));
  return areCrowded ? years : texts;
}

/** A short title under the middle or the last of a row of numbers looks like its second line. */
function withoutTitle(texts: readonly Text[], side: Side): readonly Text[] {
  const [numbers, words] = [texts.filter(({ number }) => number), texts.filter(({ number }) => !number)];
  const row = boxOfAll(numbers);
  const isBelow = (word: Text): boolean => numbers.every(({ box }) => box.bottom < word.centre[1]);
  const isTitle = (word: Text): boolean =>
    [centreOf(row)[0], row.right].some((x) => Math.abs(word.centre[0] - x) < 3 * word.height) ||
    word.box.right < row.left;
  const areTitles = words.length < numbers.length && words.every((word) => isBelow(word) && isTitle(word));
  return side === "bottom" && numbers.length > 2 && areTitles ? numbers : texts;
}

export function runOf(all: readonly Text[], side: Side, groups: readonly Label[]): Run {
  const texts = withoutTitle(withoutScraps(all), side);
  const upright = isUpright(side);
  const areNumbers = texts.filter(({ number }) => number).length > 0.7 * texts.length;
  const areOne = (a: Text, b: Text): boolean => {
    // Lines that lie along the axis wrap away from it. Lines that stand across it could as well be neighbours.
    const liesAlong = Math.abs(a.angle) === (upright ? 90 : 0);
    if (liesAlong)
      return (
        areStacked(a, b) &&
        Math.abs(a.centre[upright ? 1 : 0] - b.centre[upright ? 1 : 0]) <
          0.35 * Math.max(a.length, b.length) + 0.3 * a.height
      );
    return (
      (!areNumbers && a.block === b.block && areStacked(a, b)) ||
      (!(areNumbers && isSlanted(a)) && areInLine(a, b, areNumbers ? 0.8 : isSlanted(a) ? 1.2 : 4))
    );
  };
  const inOrder = (isLinked: (a: Text, b: Text) => boolean): TickLabel[] =>
    labelsOf(texts, isLinked)
      .map((label) => ({ ...label, pixel: placeOf(label.lines, upright) }))
      .sort((a, b) => a.pixel - b.pixel);
  // Labels stand at even steps, which tells the lines of one from its neighbours where the network could not.
  const across = texts.filter(({ angle }) => Math.abs(angle) !== (upright ? 90 : 0)).length > texts.length / 2;
  const others =
    areNumbers || !across
      ? []
      : PITCHES.map((pitch) => inOrder((a, b) => areInLine(a, b, 4) || areStacked(a, b, pitch)));
  const cost = (own: readonly TickLabel[]): number =>
    own.length < 3 ? 0.3 : unevenness(own.map(({ pixel }) => pixel)) / own[0]!.height;
  const seen = inOrder(areOne);
  const labels =
    leastBy(
      others.filter(({ length }) => length > 1),
      cost,
      seen.length < 3 ? 0 : cost(seen) - 0.15,
    ) ?? seen;
  const mended = labels.some(({ confidence }) => confidence < 1) && !areNumbers ? likeSiblings(labels) : labels;
  return {
    upright,
    labels: groups.length > 0 ? withGroups(mended, groups, upright) : mended,
    height: median(texts.map(({ height }) => height)),
  };
}

export function boxOfRun({ labels }: Run): Box {
  return boxOfAll(labels);
}
