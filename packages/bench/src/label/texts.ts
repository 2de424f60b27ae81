// The lines of a chart's text, each with the role that the finished reading gave it.
import type { Figure, Scene } from "@unchart/measure";
import type { TrueText } from "@unchart/sets/pages";
import {
  type Box,
  centreOf,
  distanceBetween,
  groupBy,
  holds,
  leastBy,
  type Measurement,
  type Position,
  parseNumber,
  type Role,
  turned,
} from "@unchart/table";

type Line = Figure["cutting"]["texts"][number];

export interface LabelledText extends Omit<TrueText, "role"> {
  role: Role | "?";
}

/** The lines of one label. */
interface Block {
  lines: Line[];
  role: LabelledText["role"];
}

/** Stands for the block of a line that may or may not wrap. */
const UNKNOWN_BLOCK = -1;
const LEGIBLE = 0.75;
/** How sure the network must be of a role that nothing in the table can bear out. */
const SURE = 0.85;
const ROLES_OUTSIDE_THE_TABLE: Role[] = ["title", "axis-title", "tick-group", "panel-letter", "note"];

function quadOf({ centre: [x, y], length, height, angle }: Line): Position[] {
  const corners: Position[] = [
    [-length / 2, -height / 2],
    [length / 2, -height / 2],
    [length / 2, height / 2],
    [-length / 2, height / 2],
  ];
  return corners.map((corner) => {
    const [dx, dy] = turned(corner, -angle);
    return [Number((x + dx).toFixed(2)), Number((y + dy).toFixed(2))];
  });
}

function tickBlocks({ cutting }: Figure, { axes }: Scene): Block[] {
  return Object.values(axes).flatMap(({ side, ticks }) => {
    // The boxes of slanted labels overlap, so a line goes by their middles.
    const labelOf = ({ centre }: Line): unknown => leastBy(ticks, ({ box }) => distanceBetween(centreOf(box), centre));
    const role = side === "left" || side === "right" ? "y-tick" : "x-tick";
    return groupBy(cutting.ticks[side] ?? [], labelOf).map((lines): Block => ({ lines, role }));
  });
}

/** The role of a line that is neither a tick label nor in the legend. */
function roleOf(line: Line, { words }: Scene, { table }: Measurement): Block["role"] {
  const remark = words.find(({ box, text }) => holds(box, line.centre) && text.includes(line.text));
  if (table.series.some(({ name, named }) => named && name === remark?.text)) return "mark-name";
  const number = parseNumber(remark?.text ?? "");
  const points = table.series.flatMap((series) => series.points);
  if (points.some(({ source, value }) => source === "printed" && value === number)) return "value";
  return ROLES_OUTSIDE_THE_TABLE.includes(line.role) && line.roles[line.role] > SURE ? line.role : "?";
}

/** Lines that were read badly may be no text at all, and are only `illegible` boxes. */
export function textsOf(
  figure: Figure,
  scene: Scene,
  measurement: Measurement,
): { texts: LabelledText[]; illegible: Box[] } {
  const others = figure.cutting.texts.map((line) => ({ line, role: roleOf(line, scene, measurement) }));
  const isIllegible = ({ line, role }: (typeof others)[number]): boolean => role === "?" && line.confidence < LEGIBLE;
  const blocks: Block[] = [
    ...tickBlocks(figure, scene),
    ...figure.cutting.keys.map(({ label }): Block => ({ lines: label.lines, role: "legend-label" })),
    ...groupBy(
      others.filter((other) => !isIllegible(other)),
      ({ line, role }) => `${line.block} ${role}`,
    ).map((same) => ({ lines: same.map(({ line }) => line), role: same[0]!.role })),
  ];
  const levelOf = ({ centre, angle }: Line): number => turned(centre, angle)[1];
  return {
    texts: blocks.flatMap(({ lines, role }, block) =>
      lines
        .toSorted((a, b) => levelOf(a) - levelOf(b))
        .map((line) => ({ text: line.text, role, quad: quadOf(line), block: role === "?" ? UNKNOWN_BLOCK : block })),
    ),
    illegible: others.filter(isIllegible).map(({ line }) => line.box),
  };
}
