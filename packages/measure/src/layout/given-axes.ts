import {
  applyTransform,
  type Box,
  boxAround,
  type GivenAxes,
  invert,
  type Position,
  parseNumber,
  type Scale,
  type Transform,
} from "@unchart/table";
import type { Axis, Side } from "../scene.ts";
import { categoryColumn, rowUnder } from "./category-runs.ts";
import { type Anchor, leastSquares, missOf } from "./fit.ts";
import { hullOf, overlapOf, type Span } from "./lattice.ts";
import { looksLikeText, type Page } from "./page.ts";
import type { Rules } from "./rules.ts";
import { isUpright, type Runs } from "./sides.ts";

/** An axis set by hand, in the pixels of the straightened picture. */
export interface SetAxis {
  side: Side;
  scale: Scale;
  anchors: (Anchor & { at: Position })[];
}

/** In pixels: how well a tick is placed by hand. */
const HAND_ERROR = 0.7;

/** Each given axis on the side that it has once the picture is straightened. A lone axis that was found keeps its side. */
export function setAxesOf(given: GivenAxes, toFigure: Transform, runs: Runs): SetAxis[] {
  const isSideways = Math.abs(toFigure[1]) > Math.abs(toFigure[0]);
  return (["x", "y", "y2"] as const).flatMap((name) => {
    if (!given[name]) return [];
    const upright = (name !== "x") !== isSideways;
    const [usual, other]: [Side, Side] = upright ? ["left", "right"] : ["bottom", "top"];
    const isOther = name === "y2" || (runs[other] && !runs[usual] && !(name === "y" && given.y2));
    const anchors = given[name].ticks.map((tick) => {
      const at = applyTransform(invert(toFigure), tick.at);
      return { value: tick.value, pixel: at[upright ? 1 : 0], at };
    });
    return { side: isOther ? other : usual, scale: leastSquares(anchors, given[name].kind === "log").scale, anchors };
  });
}

/** Where the plot lies one way: along the lines that run with the given axes, or else from the axis that crosses them. */
function spanRound(page: Page, rules: Rules, axes: readonly SetAxis[], upright: boolean): Span {
  const size = upright ? page.raster.height : page.raster.width;
  const spans = axes
    .filter(({ side }) => isUpright(side) === upright)
    .map(({ anchors }) => hullOf(anchors.map(({ pixel }) => [pixel, pixel])));
  const ruled = (upright ? rules.upright : rules.level)
    .map(({ from, to }): Span => [from, to])
    .filter((rule) => rule[1] - rule[0] < 0.97 * size && spans.every((span) => overlapOf(rule, span) > 0));
  if (ruled.length + spans.length > 0) return hullOf([...ruled, ...spans]);
  const edgeAt = (side: Side): number | undefined =>
    axes.find((axis) => axis.side === side)?.anchors[0]?.at[upright ? 1 : 0];
  return upright ? [edgeAt("top") ?? 0, edgeAt("bottom") ?? size] : [edgeAt("left") ?? 0, edgeAt("right") ?? size];
}

/** The plot and its labels, in a picture where no scale was found but some are given. */
export async function layoutRound(page: Page, rules: Rules, axes: SetAxis[]): Promise<{ plot: Box; runs: Runs }> {
  const [[left, right], [top, bottom]] = [spanRound(page, rules, axes, false), spanRound(page, rules, axes, true)];
  const lines = page.lines.filter((line) => looksLikeText(page, line));
  const beside = lines.filter(({ box }) => box.right <= left && box.bottom > top && box.top < bottom);
  const row = await rowUnder(page, lines, bottom, [left, right]);
  const column = await categoryColumn(page, beside);
  return { plot: { left, top, right, bottom }, runs: { ...(row && { bottom: row }), ...(column && { left: column }) } };
}

/** The axis with the given scale. Labels that say otherwise are dropped, so that rows are named by the scale. */
export function resetAxis(page: Page, { side, scale, anchors }: SetAxis, read: Axis | undefined): Axis {
  const agreeing = (read?.ticks ?? []).filter(
    ({ label, pixel }) => missOf(scale, { pixel, value: parseNumber(label) ?? Number.NaN }) <= 0.5 * page.letterHeight,
  );
  const isBorneOut = agreeing.length >= 2;
  const own = anchors.map(({ value, pixel, at }) => ({ label: String(value), pixel, box: boxAround([at]) }));
  return {
    side,
    ticks: isBorneOut ? agreeing : own.sort((a, b) => a.pixel - b.pixel),
    scale,
    error: HAND_ERROR,
    tickMarks: read?.tickMarks ?? [],
    colour: read?.colour ?? [0, 0, 0],
    dateUnit: isBorneOut ? read?.dateUnit : undefined,
    unit: read?.unit,
    isGiven: true,
  };
}
