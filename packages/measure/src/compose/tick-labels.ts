// Which plot each tick label belongs to, and on which side.

import { type Box, centreOf, groupBy, grow, holds, leastBy, median, parseNumber, sum, widthOf } from "@unchart/table";
import { fitScale } from "../fit.ts";
import type { Plot, Text } from "../perceive/elements.ts";
import { outwards, SIDES } from "../pixels/sides.ts";
import { gapsOf, isUpright, overlapOf, type Side, spanOf, unevenness } from "../spans.ts";
import { areInLine, areStacked, boxOfAll } from "./labels.ts";

export type TickTexts = Partial<Record<Side, Text[]>>;

/** In heights of the text. Lying bars may have long names that are set flush left. */
const FURTHEST = { upright: 30, level: 7 };

function likelihood({ roles }: Text, side: Side): number {
  return roles[isUpright(side) ? "y-tick" : "x-tick"] + (isUpright(side) ? 0 : 0.3 * roles["y-tick"]);
}

/** How far the text lies beyond a side of the plot; negative within it. */
function beyond({ box }: Text, plot: Box, side: Side): number {
  const [from, to] = spanOf(box, !isUpright(side));
  return outwards(side) * ((outwards(side) < 0 ? to : from) - plot[side]);
}

function costOf(text: Text, { box: plot }: Plot, side: Side): number {
  const { height } = text;
  const aside = -overlapOf(spanOf(text.box, isUpright(side)), spanOf(plot, isUpright(side))) / height;
  const away = beyond(text, plot, side) / height;
  const isOpposite = beyond(text, plot, SIDES[SIDES.indexOf(side) ^ 1]!) > -0.5 * height;
  if (isOpposite || aside > 2.5 || away > FURTHEST[isUpright(side) ? "upright" : "level"]) return Infinity;
  const [from, to] = spanOf(plot, isUpright(side));
  const isAbreast = Math.abs(text.centre[isUpright(side) ? 1 : 0] - (from + to) / 2) <= (to - from) / 2;
  const isUsual = side === "left" || side === "bottom";
  // An axis may cross the plot, but then its labels stand on the usual side of it.
  const depth = away >= -1.5 ? Math.max(0, away) : isUsual ? 4 + Math.min(4, -away / 4) : 12 - away;
  return (
    depth * (isUsual ? 1 : 1.4) +
    (isUsual ? 0 : 0.4) +
    4 * Math.max(0, aside + 0.3) +
    (isAbreast ? 0 : 0.2) -
    Math.log(likelihood(text, side) + 1e-4)
  );
}

/** Whether two labels line up as those of one axis do. */
function areAligned(a: Text, b: Text, side: Side): boolean {
  const size = Math.max(a.height, b.height);
  if (Math.min(a.height, b.height) < 0.55 * size) return false;
  const edges = (text: Text): number[] => [...spanOf(text.box, !isUpright(side)), text.centre[isUpright(side) ? 0 : 1]];
  const others = edges(b);
  return edges(a).some((edge, index) => Math.abs(edge - others[index]!) < (a.angle % 90 === 0 ? 0.6 : 1.1) * size);
}

/** The labels that line up best, with the lines that carry them on, and any that the network took for something else. */
function rowOf(texts: readonly Text[], spare: readonly Text[], plot: Plot, side: Side): Text[] {
  const rows = texts.map((seed) => texts.filter((text) => areAligned(seed, text, side)));
  const merit = (row: Text[]): number =>
    sum(row.map((text) => likelihood(text, side) / (1 + 0.04 * Math.abs(beyond(text, plot.box, side) / text.height))));
  // Labels that all read alike are a row of markers, or parts of a sketch.
  const areAlike = (row: Text[]): boolean => row.length > 2 && row.every(({ text }) => text === row[0]!.text);
  const row = leastBy(rows, (each) => (areAlike(each) ? Infinity : -merit(each)));
  if (!row) return [];
  const areNumbers = row.filter(({ number }) => number).length > 0.7 * row.length;
  const isAlike = (text: Text): boolean =>
    row.filter((other) => areAligned(other, text, side) && other.angle === text.angle).length > row.length / 2 &&
    Math.abs(text.height / median(row.map(({ height }) => height)) - 1) < 0.3 &&
    likelihood(text, side) > (areNumbers && text.number ? 0.003 : 0.12) &&
    likelihood(text, side) > 0.3 * text.roles[isUpright(side) ? "x-tick" : "y-tick"] &&
    costOf(text, plot, side) < Infinity;
  const whole = [...row, ...(row.length > 1 ? spare.filter(isAlike) : [])];
  const rest = [
    ...texts.filter((text) => !row.includes(text)),
    ...spare.filter((text) => likelihood(text, side) > 0.15 && !whole.includes(text)),
  ];
  for (const member of whole) {
    const isNext = (text: Text): boolean =>
      (areStacked(member, text) && (!areNumbers || (texts.includes(text) && text.length < 5 * text.height))) ||
      (!areNumbers && areInLine(member, text, 1)) ||
      (texts.includes(text) &&
        !areNumbers &&
        areInLine(member, text, 4) &&
        isUpright(side) &&
        !areAlike(rows[texts.indexOf(text)]!));
    if (!(areNumbers && isUpright(side))) whole.push(...rest.filter((text) => !whole.includes(text) && isNext(text)));
  }
  // Labels may stand in two rows by turns.
  const band = grow(boxOfAll(row), 1.5 * row[0]!.height);
  const isInBand = (text: Text): boolean =>
    !whole.includes(text) && holds(grow(band, 0.5 * text.height), [centreOf(band)[0], text.centre[1]]);
  const second = isUpright(side) ? [] : texts.filter(isInBand);
  const isBesideSecond = (text: Text): boolean =>
    !texts.includes(text) && isInBand(text) && second.some((other) => areInLine(other, text, FURTHEST.upright));
  return [...whole, ...second, ...rest.filter(isBesideSecond)];
}

/** Numbers that line up just outside a plot and fit a scale are its labels, whatever the network took them for. */
function scaleBeside(plot: Box, side: Side, texts: readonly Text[]): Text[] {
  const upright = isUpright(side);
  const near = texts.filter(
    (text) =>
      text.number &&
      Math.abs(beyond(text, plot, side) / text.height - 0.75) < 2.25 &&
      overlapOf(spanOf(text.box, upright), spanOf(plot, upright)) > -text.height,
  );
  const row =
    leastBy(
      near.map((seed) => near.filter((text) => areAligned(seed, text, side))),
      ({ length }) => -length,
    ) ?? [];
  const anchors = row.map((text) => ({ text, pixel: text.centre[upright ? 1 : 0], value: parseNumber(text.number!)! }));
  const inliers = (row.length >= 3 && fitScale(anchors, 0.3 * row[0]!.height)?.inliers) || [];
  const places = inliers.map(({ pixel }) => pixel).sort((a, b) => a - b);
  const [from, to] = spanOf(plot, upright);
  const isEven = unevenness(places) < 0.2 * (row[0]?.height ?? 0) && places.at(-1)! - places[0]! > 0.5 * (to - from);
  return inliers.length >= 3 && isEven ? inliers.map(({ text }) => text) : [];
}

/** The plot drawn out along the labels that carry on its own at even steps, where it was seen only in part. */
export function alongItsLabels(plot: Plot, plots: readonly Plot[], texts: readonly Text[]): Plot {
  const box = { ...plot.box };
  for (const side of plot.look === "pie" ? [] : (["left", "bottom"] as const)) {
    const upright = isUpright(side);
    const placeOf = ({ centre }: Text): number => centre[upright ? 1 : 0];
    const [from, to] = spanOf(plot.box, upright);
    const isElsewhere = (text: Text): boolean =>
      plots.some(
        (other) =>
          other !== plot &&
          costOf(text, other, side) < 8 &&
          overlapOf(spanOf(other.box, upright), spanOf(text.box, upright)) > 0,
      );
    const near = texts.filter(
      (text) => likelihood(text, side) > 0.5 && Math.abs(beyond(text, plot.box, side) / text.height - 1) < 3,
    );
    const own = near
      .filter((text) => placeOf(text) > from && placeOf(text) < to)
      .sort((a, b) => placeOf(a) - placeOf(b));
    const places = own.map(placeOf);
    if (own.length < 3 || unevenness(places) > 0.3 * own[0]!.height) continue;
    const step = median(gapsOf(places));
    for (const [way, edge] of [
      [-1, upright ? "top" : "left"],
      [1, upright ? "bottom" : "right"],
    ] as const) {
      const after = (last: Text): Text | undefined =>
        near.find(
          (text) =>
            Math.abs(placeOf(text) - placeOf(last) - way * step) < 0.08 * step + 1 &&
            text !== last &&
            areAligned(last, text, side) &&
            !isElsewhere(text),
        );
      for (let next = after(own.at(way < 0 ? 0 : -1)!); next && step > next.height; next = after(next))
        box[edge] = way * Math.max(way * box[edge], way * placeOf(next));
    }
  }
  return { ...plot, box };
}

/** Each plot's tick labels. `texts` are those that no legend has claimed. */
export function tickTextsOf(plots: readonly Plot[], texts: readonly Text[]): TickTexts[] {
  const sides = plots.flatMap((plot) => SIDES.map((side) => ({ plot, side })));
  const isTick = ({ roles }: Text): boolean => roles["x-tick"] + roles["y-tick"] > 0.4;
  const placed = texts.filter(isTick).flatMap((text) => {
    const place = leastBy(sides, ({ plot, side }) => costOf(text, plot, side));
    return place ? { text, place } : [];
  });
  const found = plots.map((): TickTexts => ({}));
  const taken = new Set<Text>();
  for (const group of groupBy(placed, ({ place }) => place).sort((a, b) => b.length - a.length)) {
    const { plot, side } = group[0]!.place;
    const own = group.map(({ text }) => text).filter((text) => !taken.has(text));
    const spare = texts.filter((text) => !own.includes(text) && !taken.has(text) && text.text !== "");
    const row = own.length > 0 ? rowOf(own, spare, plot, side) : [];
    const hasRival = found[plots.indexOf(plot)]![SIDES[SIDES.indexOf(side) ^ 1]!] !== undefined;
    // A lone label may name a lone bar, but no more than that.
    if (row.length < 2 && (row.length === 0 || hasRival || row[0]!.number || widthOf(row[0]!.box) < row[0]!.height))
      continue;
    found[plots.indexOf(plot)]![side] = row;
    for (const text of row) taken.add(text);
  }
  // Labels between two plots are for the one that has no others.
  for (const own of found) {
    const [first] = (own.bottom && own.top) ?? [];
    const bare = plots.filter((_, index) => !found[index]!.bottom && !found[index]!.top);
    const taker = first && leastBy(bare, (plot) => costOf(first, plot, "bottom"), 6);
    if (!taker) continue;
    found[plots.indexOf(taker)]!.bottom = own.top!;
    delete own.top;
  }
  for (const { plot, side } of sides.filter((place) => place.plot.look !== "pie")) {
    const own = found[plots.indexOf(plot)]!;
    const scale = scaleBeside(plot.box, side, [...(own[side] ?? []), ...texts.filter((text) => !taken.has(text))]);
    if (scale.length <= (own[side]?.length ?? 0) || (!own[side] && scale.every(({ roles }) => roles.value > 0.8)))
      continue;
    own[side] = scale;
    for (const text of scale) taken.add(text);
  }
  return found;
}
