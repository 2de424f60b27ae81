import {
  type Box,
  centreOf,
  encloses,
  gapBetween,
  grow,
  heightOf,
  holds,
  listOf,
  type Position,
  widthOf,
} from "@unchart/table";
import { blockOf, boundsOf, isFree, type Placing, write, writeIfFree } from "../lettering.ts";
import type { Drawn, Stage } from "../marks/stage.ts";
import { remark } from "../words.ts";

export type Naming = "end" | "beside" | "along" | "arrow";

const TRIES = 25;

/** Points all along a series, a few to each stretch between its own. */
function traceOf({ spots }: Drawn): Position[] {
  const parts = Math.ceil(150 / Math.max(1, spots.length));
  return spots.slice(1).flatMap(([x, y], i) => {
    const [lastX, lastY] = spots[i]!;
    return listOf(
      parts,
      (part): Position => [lastX + ((x - lastX) * part) / parts, lastY + ((y - lastY) * part) / parts],
    );
  });
}

function isClearOf(traces: readonly Position[][], box: Box): boolean {
  return traces.every((trace) => trace.every((point) => !holds(box, point)));
}

/** The place in the plot where a box of this size covers least. Corners are tried first. */
export function emptiestSpot(
  { pen, random, plot, theme }: Stage,
  drawn: readonly Drawn[],
  width: number,
  height: number,
): Box {
  const room = grow(plot, -0.9 * theme.face.size);
  const points = drawn.flatMap(traceOf);
  const shares = [
    ...random.some(
      [
        [1, 0],
        [0, 0],
        [1, 1],
        [0, 1],
        [0.5, 0],
      ],
      5,
    ),
    ...listOf(8, () => [random.between(0, 1), random.between(0, 1)]),
  ];
  const boxes = shares.map(([across, down]) => {
    const [left, top] = [room.left + across! * (widthOf(room) - width), room.top + down! * (heightOf(room) - height)];
    return { left, top, right: left + width, bottom: top + height };
  });
  const cost = (box: Box): number =>
    points.filter((point) => holds(grow(box, theme.face.size / 2), point)).length +
    10 * pen.truth.bars.filter((bar) => gapBetween(bar, box) < 0).length +
    (isFree(pen, box, theme.face.size / 2) ? 0 : 1000);
  const costs = boxes.map(cost);
  return boxes[costs.indexOf(Math.min(...costs))]!;
}

/** Writes each series' name at its marks, and says which found room. */
export function nameMarks(stage: Stage, drawn: readonly Drawn[], naming: Naming): boolean[] {
  const { pen, random, theme, content, plot } = stage;
  const { size } = theme.face;
  const traces = drawn.map(traceOf);
  const [isTinted, head] = [random.chance(0.55), random.pick([0, 0.6 * size])];
  const backing = theme.grid?.minor ? { fill: theme.plotFill?.fill ?? theme.paper } : undefined;
  return content.series.map(({ name, mark }, index) => {
    const trace = traces[index]!;
    const colour = isTinted && mark !== "area" ? theme.series[index]!.colour : theme.face.colour;
    const block = blockOf(name, { ...theme.face, colour }, 9 * size);
    if (naming === "end") {
      const [x, y] = drawn[index]!.spots.at(-1)!;
      return [0, -1, 1].some((shift) =>
        writeIfFree(pen, block, "mark-name", { at: [x + 0.6 * size, y + shift * size], anchor: [0, 0.5] }),
      );
    }
    for (let tries = 0; tries < TRIES && trace.length > 8; tries++) {
      const step = random.integer(4, trace.length - 5);
      const [[x, y], before, after] = [trace[step]!, trace[step - 4]!, trace[step + 4]!];
      const [isAbove, away] = [
        random.chance(0.6),
        size * (naming === "arrow" ? random.between(2, 4) : random.between(0.4, 0.9)),
      ];
      const angle = naming === "along" ? (Math.atan2(before[1] - after[1], after[0] - before[0]) * 180) / Math.PI : 0;
      const at: Position =
        mark === "area"
          ? [x, y]
          : [x + (naming === "arrow" ? random.normal() * 2 * size : 0), y + (isAbove ? -away : away)];
      const placing: Placing = {
        at,
        angle,
        backing,
        anchor: mark === "area" ? [0.5, 0.5] : [naming === "beside" ? random.pick([0, 0.5, 1]) : 0.5, Number(isAbove)],
      };
      const box = boundsOf(block, placing);
      const others = traces.filter((_, other) => other !== index && mark !== "area");
      const isClear =
        isClearOf(others, grow(box, naming === "arrow" ? 0 : size)) &&
        (mark === "area" || angle !== 0 || isClearOf([trace], box));
      if (!encloses(plot, box) || !isClear || !isFree(pen, box, 0.3 * size)) continue;
      write(pen, block, "mark-name", placing);
      if (naming === "arrow" && mark !== "area")
        pen.arrow([at[0], at[1] + (isAbove ? 0.3 : -0.3) * size], [x, y], theme.rule, head);
      return true;
    }
    return false;
  });
}

export function addRemark(stage: Stage, drawn: readonly Drawn[]): void {
  const { pen, random, theme } = stage;
  const block = blockOf(remark(random), { ...theme.face, italic: random.chance(0.2) }, 12 * theme.face.size);
  const spot = emptiestSpot(stage, drawn, block.width, block.height);
  const backing = theme.grid?.minor ? { fill: theme.paper } : undefined;
  if (encloses(stage.plot, spot))
    writeIfFree(pen, block, "note", { at: centreOf(spot), anchor: [0.5, 0.5], flush: 0, backing });
}
