import { type Box, grow, heightOf, listOf, type PlotLook, widthOf } from "@unchart/table";
import { Random } from "../random.ts";
import { drawPanel, subjectOf, withLegendBeside } from "./chart/panel.ts";
import { drawDistractor } from "./distractors.ts";
import type { Pen } from "./pen.ts";
import { hsl, type Theme } from "./theme.ts";

/** How often each is drawn. */
const LOOKS: Record<PlotLook, number> = {
  bars: 26,
  "lying-bars": 13,
  lines: 32,
  areas: 7,
  scatter: 9,
  pie: 12,
  boxes: 11,
  forest: 4,
  survival: 4,
  heatmap: 1,
};

export interface FigureRequest {
  pen: Pen;
  random: Random;
  theme: Theme;
  room: Box;
  mostPanels: number;
  looks?: readonly PlotLook[];
}

function gridOf({ random, theme, room, mostPanels }: FigureRequest): [number, number] {
  const { size } = theme.face;
  const most = (length: number, least: number): number =>
    Math.max(1, Math.min(4, mostPanels, Math.floor(length / (least * size))));
  const [columns, rows] = [most(widthOf(room), random.between(19, 27)), most(heightOf(room), random.between(15, 23))];
  const across = random.integer(Math.max(1, columns - 2), columns);
  const down = Math.round((across * heightOf(room)) / widthOf(room) + random.between(-0.2, 0.9));
  return [across, Math.max(1, Math.min(rows, down, Math.floor(mostPanels / across)))];
}

/** One panel or a grid of them. Panels that are set alike may share their axes' labels and a legend. */
export function drawFigure(request: FigureRequest): void {
  const { pen, random, theme } = request;
  const { size } = theme.face;
  const looks =
    request.looks ?? Object.entries(LOOKS).flatMap(([look, count]) => listOf(count, () => look as PlotLook));
  const [columns, rows] = gridOf(request);
  const count = columns * rows;
  let { room } = request;
  const areAlike = count > 1 && random.chance(0.5);
  const common = subjectOf(random, theme, random.pick(looks), {
    ...room,
    right: room.left + widthOf(room) / columns,
    bottom: room.top + heightOf(room) / rows,
  });
  const [sharesY, sharesX, sharesLegend] = [0.35, 0.3, 0.65].map((share) => areAlike && random.chance(share)) as [
    boolean,
    boolean,
    boolean,
  ];
  const legendPanel = sharesLegend && common.content && random.chance(0.45) ? random.pick([0, count - 1]) : -1;
  if (sharesLegend && legendPanel < 0 && common.keys.length > 1)
    room = withLegendBeside(pen, random, theme, common.keys, room);
  const lettering = count > 1 || random.chance(0.1) ? random.pick(["", "", "A", "A", "a", "(a)", "A)"]) : "";
  const [hasTitle, isBoxed, gap] = [
    random.chance(0.5),
    random.chance(0.25),
    size * random.between(sharesX || sharesY ? -0.5 : 0.2, 1.5),
  ];
  const tint = hsl(random.between(0, 360), random.pick([0, 30]), random.between(78, 96));
  const gradient = random.chance(0.5) ? { to: "#fff", across: random.chance(0.5) } : undefined;
  const inset = size * random.between(0, 1.5);
  const card = random.chance(0.5) ? { stroke: theme.rule } : { fill: tint, gradient };
  const seed = random.integer(0, 1e9);
  for (let index = 0; index < count; index++) {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const [left, top] = [room.left + (column * widthOf(room)) / columns, room.top + (row * heightOf(room)) / rows];
    const cell = grow({ left, top, right: left + widthOf(room) / columns, bottom: top + heightOf(room) / rows }, -gap);
    if (!areAlike && count > 1 && random.chance(0.1)) {
      drawDistractor(pen, random, theme.face, cell);
      continue;
    }
    if (isBoxed) pen.rect(grow(cell, 0.8 * gap), card);
    const isShareable = common.content?.look !== "forest" && !common.content?.y2;
    drawPanel({
      pen,
      design: new Random(seed, areAlike ? 0 : index),
      data: random,
      theme,
      room: isBoxed ? grow(cell, -inset) : cell,
      subject: areAlike ? common : subjectOf(random, theme, random.pick(looks), cell),
      letter: lettering.replace(/a/i, (first) => String.fromCharCode(first.charCodeAt(0) + index)) || undefined,
      hasTitle,
      borrowed: { left: sharesY && isShareable && column > 0, bottom: sharesX && isShareable && row < rows - 1 },
      legend: index === legendPanel ? "inside" : sharesLegend ? "shared" : "own",
    });
  }
}
