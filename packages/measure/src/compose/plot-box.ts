import { type Box, heightOf, leastBy, widthOf } from "@unchart/table";
import type { Rules } from "../perceive/rules.ts";
import { outwards, SIDES } from "../pixels/sides.ts";
import { isUpright, overlapOf, spanOf } from "../spans.ts";
import type { Cutting } from "./cutting.ts";
import { placeOf } from "./tick-run.ts";

/** The plot's box with each side moved onto the axis line or frame that runs there, and widened to take in every tick. */
export function exactPlot({ plot, ticks, textHeight, look }: Cutting, rules: Rules): Box {
  const box = { ...plot };
  for (const side of look === "pie" ? [] : SIDES) {
    const upright = isUpright(side);
    const out = outwards(side);
    const outermost = (places: number[]): number => out * Math.max(...places.map((place) => out * place));
    const along = SIDES.filter((other) => isUpright(other) !== upright).flatMap((other) => ticks[other] ?? []);
    const lastTick = outermost(along.filter(({ angle }) => angle % 90 === 0).map((text) => placeOf([text], !upright)));
    // The labels on this side keep the plot out, unless their axis crosses it.
    const edges = (ticks[side] ?? []).map((text) => spanOf(text.box, !upright)[out < 0 ? 1 : 0]);
    const innermost = -outermost(edges.map((edge) => -edge));
    const limit = out * (innermost - plot[side]) > -1.2 * textHeight ? innermost : out * Infinity;
    const guess = out * Math.min(out * limit, out * outermost([plot[side], lastTick]));
    const span = spanOf(plot, upright);
    const reach = Math.max(1.1 * textHeight, 0.035 * (upright ? widthOf : heightOf)(plot));
    const isAllowed = (at: number): boolean => out * (at - limit) <= 0.5 && out * (at - lastTick) > -0.6 * textHeight;
    const rule = leastBy(
      (upright ? rules.upright : rules.level).filter(({ at }) => Math.abs(at - guess) < reach && isAllowed(at)),
      ({ at, from, to }) =>
        Math.abs(at - guess) / reach +
        3 * (1 - overlapOf([from, to], span) / (span[1] - span[0])) +
        (to - from > 1.3 * (span[1] - span[0]) + 4 * textHeight ? 1.2 : 0),
      2.2,
    );
    // With no frame, the plot ends where the axis line or the grid lines that run towards this side do.
    const [start, end] = spanOf(plot, !upright);
    const ends = (upright ? rules.level : rules.upright)
      .filter(
        ({ at, from, to }) =>
          at > span[0] - reach && at < span[1] + reach && overlapOf([from, to], [start, end]) > 0.7 * (end - start),
      )
      .map(({ from, to }) => (out < 0 ? from : to))
      .filter((at) => Math.abs(at - guess) < 0.15 * (end - start) && isAllowed(at));
    box[side] =
      rule?.at ??
      leastBy(ends, (at) => Math.abs(at - guess) + (out * (at - guess) < -reach ? reach : 0)) ??
      out * Math.min(out * limit - 1, out * guess + 0.25 * textHeight);
  }
  return box.right > box.left && box.bottom > box.top ? box : plot;
}
