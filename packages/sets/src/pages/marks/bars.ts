import { type Box, boxAround, listOf, type Position } from "@unchart/table";
import { blockOf, writeIfFree } from "../lettering.ts";
import type { Paint } from "../pen.ts";
import { type Drawn, drawErrorBar, printValue, type Stage } from "./stage.ts";

const SIGNS = ["*", "**", "***", "#", "a", "b", "ab", "ns"];

interface Lanes {
  width: number;
  middleOf(row: number, series: number): number;
}

function lanesOf({ random, content }: Stage, count: number): Lanes {
  const { rows } = content.x;
  const lanes = content.isStacked ? 1 : count;
  const pitch =
    (random.pick([lanes > 1 ? 0.5 : 0.15, 0.3, 0.45, 0.6, 0.7, 0.8, 0.9, lanes > 1 ? 0.8 : 1]) / rows.length / lanes) *
    (lanes > 2 ? 1.05 : 1);
  return {
    width: pitch * (lanes > 1 && random.chance(0.4) ? 0.8 : 1),
    middleOf: (row, series) => rows[row]!.place + ((series % lanes) - (lanes - 1) / 2) * pitch,
  };
}

function paintsOf({ random, theme }: Stage, count: number): (row: number, series: number) => Paint {
  const [isByRow, marked] = [
    count === 1 && random.chance(0.25),
    count === 1 && random.chance(0.15) ? random.integer(0, 4) : -1,
  ];
  return (row, series) => theme.series[isByRow ? row % theme.series.length : row === marked ? 1 : series]!.paint;
}

/** The top and the side of a bar that has depth. */
function shadowOf({ left, top, right, bottom }: Box, depth: number): Position[] {
  return [
    [left, top],
    [left + depth, top - depth],
    [right + depth, top - depth],
    [right + depth, bottom - depth],
    [right, bottom],
  ];
}

export function drawBars(stage: Stage, count: number): Drawn[] {
  const { pen, random, theme, content, at } = stage;
  const { x, y, isStacked, isLying, hasErrorBars } = content;
  const [lanes, paintOf] = [lanesOf(stage, count), paintsOf(stage, count)];
  const reach = (hasErrorBars || stage.printsValues ? 0.8 : 0.97) / (isStacked ? count : 1);
  const [isInside, isTwoSided, hasSigns] = [
    isStacked || random.chance(0.3),
    random.chance(0.5),
    hasErrorBars && random.chance(0.5),
  ];
  const cap = lanes.width * random.pick([0, 0.3, 0.5]);
  const [rounding, inside] = [
    random.chance(0.06) ? 0.25 * theme.face.size : 0,
    isStacked ? 0.5 : random.pick([0.5, 0.2, 0.85, 0.9]),
  ];
  const piles = x.rows.map(() => [y.base, y.base]);
  return listOf(count, (series) => {
    const drawn: Drawn = { points: [], spots: [] };
    for (const [row, { x: label }] of x.rows.entries()) {
      const isDown = random.chance(y.base > 0.1 ? y.base : 0);
      const from = isStacked ? piles[row]![Number(isDown)]! : y.base;
      const to = from + random.between(0.12, 1) * reach * (isDown ? -y.base : 1 - y.base);
      piles[row]![Number(isDown)] = to;
      const middle = lanes.middleOf(row, series);
      const box = boxAround([at(middle - lanes.width / 2, from), at(middle + lanes.width / 2, to)]);
      const value = y.valueAt(to) - (isStacked ? y.valueAt(from) : 0);
      const paint = paintOf(row, series);
      if (theme.depth > 0)
        pen.polygon(shadowOf(box, theme.depth), { fill: paint.fill, gradient: { to: "#555", across: true } });
      pen.rect(box, paint, rounding);
      pen.truth.bars.push(box);
      const error = hasErrorBars ? (to - from) * random.between(0.05, 0.22) : 0;
      const ends = [isTwoSided ? to - error : to, to + error];
      if (hasErrorBars)
        drawErrorBar(stage, middle, ends, ends.slice(Number(!isTwoSided)), cap, { ...theme.rule, colour: "#000" });
      const [tipX, tipY] = at(middle, to + error);
      const way = isDown ? -1 : 1;
      const gap = 0.35 * theme.face.size * way;
      const beyond: { at: Position; anchor: Position } = isLying
        ? { at: [tipX + gap, tipY], anchor: [Number(isDown), 0.5] }
        : { at: [tipX, tipY - gap], anchor: [0.5, Number(!isDown)] };
      const within = { at: at(middle, from + inside * (to - from)), anchor: [0.5, 0.5] as Position };
      const isDark = Number(/(\d+)%\)/.exec(paint.fill!)?.[1] ?? 100) < 50;
      if (stage.printsValues)
        printValue(stage, y.print(value), isInside ? within : beyond, isInside && isDark ? "#fff" : undefined);
      else if (hasSigns && random.chance(0.6))
        writeIfFree(pen, blockOf(random.pick(SIGNS), theme.face), "note", beyond);
      drawn.points.push({
        x: label,
        value,
        ...(hasErrorBars && { errorBar: [y.valueAt(ends[0]!), y.valueAt(ends[1]!)] }),
      });
      drawn.spots.push(within.at);
    }
    return drawn;
  });
}

export function drawBoxes(stage: Stage, count: number): Drawn[] {
  const { pen, random, theme, content, at } = stage;
  const [lanes, paintOf] = [lanesOf(stage, count), paintsOf(stage, count)];
  const stroke = { ...theme.rule, colour: "#000" };
  const [cap, isBlank, hasDots] = [
    lanes.width * random.pick([0, 0.45, 0.45, 0.8]),
    count === 1 && random.chance(0.4),
    random.chance(0.15),
  ];
  const tallest = random.pick([0.05, 0.12, 0.16]);
  const whisker = { ...stroke, dash: random.chance(0.45) ? [3 * stroke.width, 3 * stroke.width] : [] };
  const dot = { ...theme.series[0]!.marker, radius: 0.2 * theme.face.size };
  return listOf(count, (series) => ({
    spots: [],
    points: content.x.rows.map(({ x }, row) => {
      const [middle, half] = [lanes.middleOf(row, series), 0.42 * lanes.width];
      const places = [random.between(0.02, 1 - 4 * tallest)];
      for (let i = 0; i < 4; i++) places.push(places[i]! + random.between(0.02, tallest));
      const [least, lower, median, upper, most] = places as [number, number, number, number, number];
      drawErrorBar(stage, middle, [least, most], [least, most], cap, whisker);
      pen.rect(boxAround([at(middle - half, lower), at(middle + half, upper)]), {
        ...(isBlank ? { fill: "#fff" } : paintOf(row, series)),
        stroke,
      });
      pen.line([at(middle - half, median), at(middle + half, median)], { ...stroke, width: 1.8 * stroke.width });
      for (let i = random.pick([0, 0, 1, 3]); i > 0; i--) pen.marker(at(middle, random.between(most, 1)), dot);
      for (let i = 0; hasDots && i < 12; i++)
        pen.marker(at(middle + random.between(-half, half), random.between(least, most)), dot);
      return { x, value: content.y.valueAt(median) };
    }),
  }));
}
