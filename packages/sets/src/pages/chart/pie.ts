import { type Box, centreOf, grow, heightOf, type Position, sum, widthOf } from "@unchart/table";
import type { Random } from "../../random.ts";
import { blockOf, boundsOf, isFree, type Placing, write, writeIfFree } from "../lettering.ts";
import { printValue } from "../marks/stage.ts";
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
  const [isInside, isInColumns, valueSize] = [
    random.chance(0.45),
    random.chance(0.3),
    face.size * random.pick([1, 1, 1.2, 1.9]),
  ];
  const margin = face.size * (hasLegend ? (isInside ? 0.5 : 4) : isInColumns ? 11 : 7);
  const radius = Math.max(
    2.5 * face.size,
    Math.min(widthOf(room) / 2 - margin, heightOf(room) / 2 - Math.min(margin, 3 * face.size)),
  );
  const hole = random.chance(0.45) ? radius * random.between(0.4, isInside ? 0.65 : 0.93) : 0;
  const weights = names.map(() => random.between(0.25, 1) ** 2);
  const [digits, burst, hasLeaders] = [
    random.pick([0, 0, 1]),
    random.chance(0.12) ? 0.07 * radius : 0,
    random.chance(0.35),
  ];
  const [isWhite, isValueFirst] = [random.chance(0.7), random.chance(0.4)];
  const centre = centreOf(room);
  if (theme.depth > 0 && hole === 0)
    pen.wedge([centre[0], centre[1] + theme.depth], [0, radius], [0, 1], { fill: "#555", opacity: 0.6 });
  let turn = random.chance(0.7) ? 0 : random.between(0, 1);
  const slices = weights.map((weight, index) => {
    const span: [number, number] = [turn, turn + weight / sum(weights)];
    turn = span[1];
    const middle = (span[0] + span[1]) / 2;
    pen.wedge(onCircle(centre, burst, middle), [hole, radius], span, theme.series[index]!.paint);
    return { middle, share: 100 * (span[1] - span[0]) };
  });
  const points = slices.flatMap(({ middle, share }, index) => {
    const text = `${share.toFixed(digits)}%`;
    const value = blockOf(text, { ...face, size: valueSize });
    const name = blockOf(names[index]!, face, 9 * face.size);
    const rim = onCircle(centre, radius + burst + face.size * (hasLeaders ? 1.4 : 0.6), middle);
    const isOnLeft = rim[0] < centre[0];
    const anchor: Position = isInColumns ? [Number(!isOnLeft), 0.5] : onCircle([0.5, 0.5], -0.5, middle);
    const at: Position = isInColumns ? [centre[0] + (isOnLeft ? -1 : 1) * (radius + margin - face.size), rim[1]] : rim;
    const within = onCircle(centre, Math.max(0.62 * radius, (radius + hole) / 2), middle);
    if (isInside) printValue({ pen, theme }, text, { at: within, anchor: [0.5, 0.5] }, isWhite ? "#fff" : undefined);
    const gap = isInside || hasLegend ? 0 : value.height + 0.5 * face.size;
    const whole = boundsOf(hasLegend ? value : { ...name, height: name.height + gap }, { at, anchor });
    if (!(isInside && hasLegend) && !isFree(pen, whole, 0)) return [];
    const flush = isInColumns ? anchor[0] : 0.5;
    const placing = (isTop: boolean): Placing => ({
      at: [whole.left + flush * widthOf(whole), isTop ? whole.top : whole.bottom],
      anchor: [flush, Number(!isTop)],
    });
    if (!hasLegend) write(pen, name, "mark-name", placing(!isValueFirst));
    if (!isInside) write(pen, value, "value", placing(isValueFirst));
    const end: Position[] = isInColumns && !hasLegend ? [[isOnLeft ? whole.right + 2 : whole.left - 2, rim[1]]] : [];
    if ((hasLeaders || isInColumns) && !(isInside && hasLegend))
      pen.line(
        [onCircle(centre, radius, middle), onCircle(centre, radius + face.size / 2, middle), ...end],
        theme.rule,
      );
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
