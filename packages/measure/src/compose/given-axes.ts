import {
  applyTransform,
  boxAround,
  type GivenAxes,
  invert,
  type Position,
  parseNumber,
  type Scale,
  type Transform,
} from "@unchart/table";
import { type Anchor, leastSquares, missOf } from "../fit.ts";
import type { Axis } from "../scene.ts";
import type { Side } from "../spans.ts";

/** An axis set by hand, in the pixels of the straightened picture. */
export interface SetAxis {
  side: Side;
  scale: Scale;
  anchors: (Anchor & { at: Position })[];
}

/** In pixels: how well a tick is placed by hand. */
const HAND_ERROR = 0.7;

/** Each given axis on the side that it has once the picture is straightened. A lone axis that was found keeps its side. */
export function setAxesOf(given: GivenAxes, toFigure: Transform, runs: Partial<Record<Side, unknown>>): SetAxis[] {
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

/** The axis with the given scale. Labels that say otherwise are dropped, so that rows are named by the scale. */
export function resetAxis({ side, scale, anchors }: SetAxis, read: Axis | undefined, textHeight: number): Axis {
  const agreeing = (read?.ticks ?? []).filter(
    ({ label, pixel }) => missOf(scale, { pixel, value: parseNumber(label) ?? Number.NaN }) <= 0.5 * textHeight,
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
    calendar: isBorneOut ? read?.calendar : undefined,
    unit: read?.unit,
    isGiven: true,
  };
}
