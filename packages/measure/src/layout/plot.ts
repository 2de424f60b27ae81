import { groundAt } from "@unchart/ocr";
import { type Box, type Colour, grow, heightOf, holds, median, widthOf } from "@unchart/table";
import { distance } from "../pixels/colour.ts";
import type { Side } from "../scene.ts";
import type { Span } from "./lattice.ts";
import { looksLikeText, type Page } from "./page.ts";
import { difference, type Rule, type Rules } from "./rules.ts";
import { spineOf } from "./runs.ts";
import { type Run, type Runs, reachOf, spanOf } from "./sides.ts";

/** How far the labels say that the plot reaches at the least: half a step past the outer categories. */
function leastReach(run: Run): Span {
  const [from, to] = reachOf(run);
  const pad = run.numbers || run.labels.length < 2 ? 0 : (0.5 * (to - from)) / (run.labels.length - 1);
  return [from - pad, to + pad];
}

/** Where the plot starts and ends one way. `run` lies along that way; `before` and `after` lie across it, at its ends. */
function extentOfPlot(page: Page, rules: Rules, runs: Runs, upright: boolean): Span {
  const [start, end] = upright ? (["top", "bottom"] as const) : (["left", "right"] as const);
  const sides = (upright ? (["left", "right"] as const) : (["bottom", "top"] as const)).filter((side) => runs[side]);
  const size = upright ? page.raster.height : page.raster.width;
  const height = page.letterHeight;
  const face = (side: Side, index: number): number | undefined =>
    runs[side] && median(runs[side].labels.map(({ box }) => spanOf(box, upright)[index]!));
  const reaches = sides.map((side) => leastReach(runs[side]!));
  const least: Span | undefined =
    reaches.length > 0
      ? [Math.min(...reaches.map(([from]) => from)), Math.max(...reaches.map(([, to]) => to))]
      : undefined;
  // An axis that crosses the middle of the plot bounds nothing.
  const isOuter = (place: number | undefined, index: 0 | 1): place is number =>
    place !== undefined &&
    sides.every((side) =>
      index === 0 ? place < reachOf(runs[side]!)[0] + 2 * height : place > reachOf(runs[side]!)[1] - 2 * height,
    );
  const [before, after] = [face(start, 1), face(end, 0)];
  const limits: Span = [isOuter(before, 0) ? before : 0, isOuter(after, 1) ? after : size];
  const across = [start, end].flatMap((side) => (runs[side] ? leastReach(runs[side]) : []));
  const spines = sides.flatMap((side) => spineOf(rules, runs[side]!, side) ?? []);
  const inner = (upright ? rules.upright : rules.level).filter(
    ({ at, from, to }) =>
      at > Math.min(...across) - height &&
      at < Math.max(...across) + height &&
      from > limits[0] - height &&
      to < limits[1] + height &&
      (!least || Math.min(to, least[1]) - Math.max(from, least[0]) > 0.3 * (least[1] - least[0])),
  );
  const spanning = spines.length > 0 ? spines : inner;
  const ruled: Span = [Math.min(...spanning.map(({ from }) => from)), Math.max(...spanning.map(({ to }) => to))];
  const isRuled =
    spanning.length > 0 &&
    (!least || (ruled[0] < reachOf(runs[sides[0]!]!)[0] + height && ruled[1] > reachOf(runs[sides[0]!]!)[1] - height));
  const loose = least ?? limits;
  const span: Span = isRuled ? ruled : [Math.min(ruled[0], loose[0]), Math.max(ruled[1], loose[1])];
  const crossing = upright ? rules.level : rules.upright;
  const ends = ([start, end] as const).map((side, index) => {
    const spine = runs[side] && limits[index] !== [0, size][index] ? spineOf(rules, runs[side], side) : undefined;
    if (spine) return spine.at;
    const border = crossing.find(
      ({ at, from, to }) =>
        Math.abs(at - span[index]!) < 0.7 * height && to - from > 0.9 * (Math.max(...across) - Math.min(...across)),
    );
    return (
      border?.at ??
      (spines.length > 0 && isRuled && isCapped(crossing, span[index]!, height)
        ? span[index]!
        : pastInk(page, span[index]!, limits[index]!, [Math.min(...across), Math.max(...across)], upright))
    );
  });
  return [Math.max(ends[0]!, limits[0]), Math.min(ends[1]!, limits[1])];
}

function isCapped(crossing: readonly Rule[], end: number, height: number): boolean {
  return crossing.some(({ at }) => Math.abs(at - end) < 0.7 * height);
}

/** Moves an open end of the plot outward for as long as marks carry on, since data may pass the last tick. */
function pastInk(page: Page, end: number, limit: number, across: Span, upright: boolean): number {
  const { width, height } = page.raster;
  const [length, breadth, step, stride] = upright ? [height, width, width, 1] : [width, height, 1, width];
  const [first, last] = Number.isFinite(across[0])
    ? [Math.max(0, Math.floor(across[0] - page.letterHeight)), Math.min(breadth, across[1] + page.letterHeight)]
    : [0, breadth];
  const words = page.lines
    .filter((line) => line.glyphs.length >= 3 && looksLikeText(page, line))
    .map(({ box }) => grow(box, 1));
  const direction = Math.sign(limit - end);
  let reached = end;
  for (
    let at = Math.round(end);
    direction * (limit - at) > 0 && at >= 0 && at < length && Math.abs(at - reached) <= 0.6 * page.letterHeight;
    at += direction
  ) {
    for (let i = first; i < last; i++) {
      const pixel = at * step + i * stride;
      if (page.ink.strokes[pixel] === 0 && difference(page.raster.rgb, pixel, pixel - (i > 0 ? stride : 0)) < 25)
        continue;
      if (words.some((box) => holds(box, upright ? [i, at] : [at, i]))) continue;
      reached = at + (direction > 0 ? 1 : 0);
      break;
    }
  }
  return reached === limit || reached <= 1 || reached >= length - 1 ? reached : reached + direction;
}

/** Where marks may lie: between the axis lines if there are any, else as far as grid lines, labels and ink reach. */
export function findPlot(page: Page, rules: Rules, runs: Runs): Box {
  const whole = { left: 0, top: 0, right: page.raster.width, bottom: page.raster.height };
  if (Object.keys(runs).length === 0) return whole;
  const [[left, right], [top, bottom]] = [
    extentOfPlot(page, rules, runs, false),
    extentOfPlot(page, rules, runs, true),
  ];
  return right > left && bottom > top ? { left, top, right, bottom } : whole;
}

/** The colour behind the marks: the ground that lines most of the plot's rim. Marks seldom reach its top and corners. */
export function backgroundOf({ ink }: Page, plot: Box): Colour {
  const inner = grow(plot, -Math.min(4, widthOf(plot) / 4, heightOf(plot) / 4));
  const shares = Array.from({ length: 40 }, (_, i) => (i + 0.5) / 40);
  const rim = shares.flatMap((share) => {
    const [x, y] = [inner.left + share * widthOf(inner), inner.top + share * heightOf(inner)];
    return [
      groundAt(ink, x, inner.top),
      groundAt(ink, inner.right, y),
      ...(share < 0.5 ? [groundAt(ink, inner.left, y)] : []),
    ];
  });
  const page = groundAt(ink, plot.left - 8, plot.bottom + 8);
  const votes = (colour: Colour): number =>
    rim.filter((other) => distance(colour, other) < 12).length / (1 + distance(colour, page) / 40);
  return [...new Set([...rim, page])].sort((a, b) => votes(b) - votes(a))[0]!;
}
