import { type GivenAxes, type GivenAxis, type Result, type Scale, trustOf } from "@unchart/table";

const AXES_ALONE = "The marks could not be measured against the axes that were set, so the values are as before.";

function scaleOf({ kind, ticks }: GivenAxis, way: 0 | 1): Scale {
  const log = kind === "log";
  const [first, second] = ticks.map(({ value }) => (log ? Math.log10(value) : value)) as [number, number];
  const slope = (second - first) / (ticks[1].at[way] - ticks[0].at[way]);
  return { log, slope, offset: first - slope * ticks[0].at[way] };
}

/** With only a level axis, that one has the values. */
function axesByTicks({ x, y, y2 }: GivenAxes, { width, height }: NonNullable<Result["figure"]>): Result["axes"] {
  const upright = [y, y2].flatMap((axis) => (axis ? scaleOf(axis, 1) : []));
  const level = x && scaleOf(x, 0);
  const scales = level && upright.length === 0 ? { valueScales: [level] } : { valueScales: upright, xScale: level };
  const plot = { left: 0, top: 0, right: width, bottom: height };
  return { plot, horizontal: upright.length === 0, ...scales, toFigure: [1, 0, 0, 1, 0, 0] };
}

/** The reading after an axis reset. Where the marks cannot be measured, the axes alone still let a person place them. */
export function afterAxisReset(before: Result, measured: Result, given: GivenAxes): Result {
  if (measured.stop !== "unread") return measured;
  const axes = measured.axes ?? axesByTicks(given, before.figure!);
  if (before.cells.length === 0) return { ...measured, axes };
  const cells = before.cells.map((cell) => ({
    ...cell,
    ...trustOf([...(cell.doubtCodes ?? []), "value-axis"]),
    doubt: "it was read before the axis was set",
  }));
  return { ...before, id: measured.id, axes, cells, notes: [AXES_ALONE] };
}
