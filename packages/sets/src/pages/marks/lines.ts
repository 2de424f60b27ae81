import { listOf, type Position } from "@unchart/table";
import type { Random } from "../../random.ts";
import { type Drawn, drawErrorBar, printValue, type Stage } from "./stage.ts";

type Curve = (place: number) => number;

/** A family of smooth curves from 0 to 1, such as one quantity gives at several settings. */
function familyOf(random: Random): (shift: number) => Curve {
  const [bend, width, isFalling] = [random.between(0.25, 0.75), random.between(0.05, 0.25), random.chance(0.5)];
  const shape = random.pick<(place: number, shift: number) => number>([
    (place, shift) => (0.4 + 0.6 * shift) / (1 + Math.exp((bend - place) / width)),
    (place, shift) => 0.5 * shift + 0.5 * place ** (4 * bend),
    (place, shift) => (0.3 + 0.7 * shift) * Math.exp(-(((place - bend) / width) ** 2)),
    (place, shift) => 1 - Math.exp(-place * (1.5 + 9 * shift)),
    (place, shift) => place * (0.25 + 0.75 * shift),
    (place, shift) => 0.2 + 0.6 * shift + 0.2 * Math.sin((place + shift) / width),
    (place, shift) => 0.8 * shift + 0.2 * Math.min(1, place / bend),
  ]);
  return (shift) => (place) => shape(isFalling ? 1 - place : place, shift);
}

function walk(random: Random, count: number): number[] {
  const [places, pace] = [[0], random.between(0.3, 1)];
  for (let i = 1; i < count; i++) places.push(places[i - 1]! + random.normal());
  const [least, most] = [Math.min(...places), Math.max(...places)];
  const floor = random.between(0, 1 - pace);
  return places.map((place) => floor + (pace * (place - least)) / (most - least));
}

/** The places on the value axis of each of `count` series. */
function placesOf({ random, content }: Stage, count: number): number[][] {
  const family = content.xNumbers || random.chance(0.3) ? familyOf(random) : undefined;
  const noise = random.pick([0, 0, 0.01, 0.03]);
  const { rows } = content.x;
  return random
    .some(
      listOf(count, (i) => (i + 1) / count),
      count,
    )
    .map((shift) => {
      const places = family
        ? rows.map(({ place }) => family(shift)(place) + noise * random.normal())
        : walk(random, rows.length);
      return places.map((place) => 0.06 + 0.84 * Math.min(1.08, Math.max(-0.05, place)));
    });
}

/** Draws the series from `first` on as lines or rows of markers. */
export function drawLines(stage: Stage, first: number): Drawn[] {
  const { pen, random, theme, content, at } = stage;
  const { rows } = content.x;
  const plans = content.series.slice(first);
  const [cap, hasBands] = [random.pick([0, 0.015, 0.03]), rows.length > 10 && plans.length < 3 && random.chance(0.1)];
  return placesOf(stage, plans.length).map((places, index) => {
    const { mark, isSecondary } = plans[index]!;
    const { stroke, marker, colour } = theme.series[first + index]!;
    const y = isSecondary ? content.y2! : content.y;
    const shifted = (by: number): Position[] =>
      rows.map(({ place }, row) => at(place, Math.min(1, Math.max(0, places[row]! + by))));
    const spots = shifted(0);
    if (hasBands) pen.polygon([...shifted(0.06), ...shifted(-0.06).reverse()], { fill: colour, opacity: 0.2 });
    if (mark === "line") {
      pen.line(spots, stroke);
      pen.truth.curves.push(spots);
    }
    const hasErrorBars = content.hasErrorBars && first === 0;
    const points = rows.map(({ x, place }, row) => {
      const error = random.between(0.025, 0.06) * (content.look === "forest" ? random.between(1, 6) : 1);
      const ends = [Math.max(0, places[row]! - error), Math.min(1, places[row]! + error)];
      if (hasErrorBars) drawErrorBar(stage, place, ends, ends, cap, { colour, width: theme.rule.width });
      if (mark === "point" || content.hasMarkers) {
        pen.marker(
          spots[row]!,
          content.look === "forest" ? { ...marker, radius: marker.radius * random.between(0.5, 1.5) } : marker,
        );
        pen.truth.markers.push(spots[row]!);
      }
      const value = y.valueAt(places[row]!);
      const [spotX, spotY] = spots[row]!;
      if (stage.printsValues && rows.length < 25)
        printValue(stage, y.print(value), { at: [spotX, spotY - 0.7 * theme.face.size], anchor: [0.5, 1] });
      return { x, value, ...(hasErrorBars && { errorBar: ends.map(y.valueAt) as [number, number] }) };
    });
    return { points, spots };
  });
}

export function drawAreas(stage: Stage): Drawn[] {
  const { pen, random, theme, content, at } = stage;
  const { x, y, series, isStacked } = content;
  const isEdged = !isStacked || random.chance(0.3);
  let floor = x.rows.map(() => 0);
  return placesOf(stage, series.length).map((sizes, index) => {
    const { paint, stroke } = theme.series[index]!;
    const [below, above] = [floor, floor.map((place, row) => place + sizes[row]! / (isStacked ? series.length : 1))];
    const edge = (places: readonly number[]): Position[] => places.map((place, row) => at(x.rows[row]!.place, place));
    pen.polygon([...edge(above), ...edge(below).reverse()], isEdged ? { fill: stroke.colour, opacity: 0.4 } : paint);
    if (isEdged) pen.line(edge(above), stroke);
    if (isStacked) floor = above;
    return {
      points: x.rows.map((row, i) => ({ x: row.x, value: y.valueAt(above[i]!) - y.valueAt(below[i]!) })),
      spots: edge(above.map((place, row) => (place + below[row]!) / 2)),
    };
  });
}

export function drawScatter(stage: Stage): Drawn[] {
  const { pen, random, theme, content, at } = stage;
  const [count, hasFit, spread] = [random.pick([6, 10, 20, 40, 120]), random.chance(0.35), random.between(0.02, 0.15)];
  return content.series.map((_, index) => {
    const { marker, stroke } = theme.series[index]!;
    const [start, end] = [random.between(0.15, 0.85), random.between(0.15, 0.85)];
    const places = listOf(count, () => random.between(0.04, 0.96))
      .sort((a, b) => a - b)
      .map((x): Position => [x, Math.min(0.98, Math.max(0.02, start + (end - start) * x + spread * random.normal()))]);
    const spots = places.map((place) => at(...place));
    if (hasFit) {
      pen.line([at(0, start), at(1, end)], stroke);
      pen.truth.curves.push([at(0, start), at(1, end)]);
    }
    for (const spot of spots) pen.marker(spot, marker);
    pen.truth.markers.push(...spots);
    return {
      spots,
      points: places.map(([x, y]) => ({ x: content.xNumbers!.valueAt(x), value: content.y.valueAt(y) })),
    };
  });
}

export function drawSurvival(stage: Stage): Drawn[] {
  const { pen, random, theme, content, at } = stage;
  const [drops, isRising, isCensored] = [random.pick([8, 20, 80]), random.chance(0.25), random.chance(0.6)];
  return content.series.map((_, index) => {
    const { stroke, colour } = theme.series[index]!;
    const [times, hazard] = [
      listOf(drops, () => random.between(0.01, 0.95)).sort((a, b) => a - b),
      random.between(0.3, 2.5),
    ];
    const level = (dropped: number): number =>
      Math.abs(Number(isRising) - Math.exp((-hazard * dropped) / drops)) * 0.96;
    const corners = times.flatMap((time, i) => [at(time, level(i)), at(time, level(i + 1))]);
    const spots = [at(0, level(0)), ...corners, at(0.98, level(drops))];
    pen.line(spots, stroke);
    pen.truth.curves.push(spots);
    for (const [i, time] of times.entries())
      if (isCensored && random.chance(0.3))
        pen.marker(at((time + (times[i + 1] ?? 0.98)) / 2, level(i + 1)), {
          shape: "plus",
          radius: 0.25 * theme.face.size,
          fill: colour,
        });
    const points = times.map((time, i) => ({
      x: content.xNumbers!.valueAt((time + (times[i + 1] ?? 0.98)) / 2),
      value: content.y.valueAt(level(i + 1)),
    }));
    return { spots, points };
  });
}
