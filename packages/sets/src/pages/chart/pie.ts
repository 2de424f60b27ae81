import { type Box, centreOf, grow, heightOf, type Position, sum, widthOf } from "@unchart/table";
import type { Random } from "../../random.ts";
import { blockOf, boundsOf, isFree, write, writeIfFree } from "../lettering.ts";
import { onCircle, type Pen } from "../pen.ts";
import type { Theme } from "../theme.ts";
import { phrase } from "../words.ts";

/** A pie or a ring, whose slices are named beside them unless a legend does that. */
export function drawPie(
  pen: Pen,
  random: Random,
  theme: Theme,
  names: readonly string[],
  room: Box,
  hasLegend: boolean,
): void {
  const { face } = theme;
  const isInside = random.chance(0.5);
  const margin = face.size * (hasLegend ? (isInside ? 0.5 : 3) : 7);
  const radius = Math.max(
    2.5 * face.size,
    Math.min(widthOf(room) / 2 - margin, heightOf(room) / 2 - Math.min(margin, 3 * face.size)),
  );
  const hole = random.chance(0.35) ? radius * random.between(0.4, isInside ? 0.6 : 0.9) : 0;
  const weights = names.map(() => random.between(0.25, 1) ** 2);
  const [digits, burst, hasLeaders] = [
    random.pick([0, 0, 1]),
    random.chance(0.12) ? 0.07 * radius : 0,
    random.chance(0.35),
  ];
  const centre = centreOf(room);
  let turn = random.chance(0.7) ? 0 : random.between(0, 1);
  const slices = weights.map((weight, index) => {
    const span: [number, number] = [turn, turn + weight / sum(weights)];
    turn = span[1];
    const middle = (span[0] + span[1]) / 2;
    pen.wedge(onCircle(centre, burst, middle), [hole, radius], span, theme.series[index]!.paint);
    return { middle, share: 100 * (span[1] - span[0]) };
  });
  const points = slices.flatMap(({ middle, share }, index) => {
    const value = blockOf(
      `${share.toFixed(digits)}%`,
      isInside && random.chance(0.7) ? { ...face, colour: "#fff" } : face,
    );
    const name = blockOf(names[index]!, face, 7 * face.size);
    const anchor = onCircle([0.5, 0.5], -0.5, middle);
    const at = onCircle(centre, radius + burst + face.size * (hasLeaders ? 1.4 : 0.6), middle);
    if (isInside)
      writeIfFree(pen, value, "value", {
        at: onCircle(centre, Math.max(0.62 * radius, (radius + hole) / 2), middle),
        anchor: [0.5, 0.5],
      });
    const gap = isInside || hasLegend ? 0 : 1.2 * face.size;
    const whole = boundsOf(hasLegend ? value : { ...name, height: name.height + gap }, { at, anchor });
    if (!(isInside && hasLegend) && !isFree(pen, whole, 0)) return [];
    const x = centreOf(whole)[0];
    if (!hasLegend) write(pen, name, "mark-name", { at: [x, whole.top], anchor: [0.5, 0] });
    if (!isInside) write(pen, value, "value", { at: [x, whole.bottom], anchor: [0.5, 1] });
    if (hasLeaders && !(isInside && hasLegend))
      pen.line([onCircle(centre, radius, middle), onCircle(centre, radius + face.size, middle)], theme.rule);
    return { x: names[index]!, value: share };
  });
  if (hole > 3 * face.size && random.chance(0.5))
    writeIfFree(pen, blockOf(phrase(random, 1, 2), theme.titleFace, 1.4 * hole), "note", {
      at: centre,
      anchor: [0.5, 0.5],
    });
  const [left, top]: Position = centre;
  pen.truth.panels.push({
    plot: grow({ left, top, right: left, bottom: top }, radius + burst),
    look: "pie",
    series: [{ within: 1, points }],
  });
}
