import { type Box, boxAround, heightOf, listOf, type Position, unionOf, widthOf } from "@unchart/table";
import type { Random } from "../../random.ts";
import { blockOf, plainText, writeIfFree } from "../lettering.ts";
import { drawBars, drawBoxes } from "../marks/bars.ts";
import { drawAreas, drawLines, drawScatter, drawSurvival } from "../marks/lines.ts";
import type { Drawn, Stage } from "../marks/stage.ts";
import { drawTiles } from "../marks/tiles.ts";
import type { Pen } from "../pen.ts";
import type { Theme } from "../theme.ts";
import type { TrueSeries } from "../truth.ts";
import { axisTitle, phrase } from "../words.ts";
import { type Axis, type AxisRequest, drawAxis, drawGrid, planAxis } from "./axes.ts";
import type { Content } from "./content.ts";
import type { Legend } from "./legend.ts";
import { addRemark, emptiestSpot, type Naming, nameMarks } from "./names.ts";

export interface PlotRequest {
  pen: Pen;
  /** Decides the layout. Panels that are set alike get equal streams. */
  design: Random;
  /** Decides the values. */
  data: Random;
  theme: Theme;
  content: Content;
  room: Box;
  /** Sides whose labels a neighbour has. */
  borrowed: { left: boolean; bottom: boolean };
  /** A legend to put in the plot, or how to name the marks, or that a legend elsewhere names them. */
  names?: Legend | Naming | "elsewhere";
}

const LEAST_SIDE = 4;

function drawMarks(stage: Stage): Drawn[] {
  const { look, series } = stage.content;
  const bars = series.filter(({ mark }) => mark === "bar").length;
  if (look === "boxes") return drawBoxes(stage, series.length);
  const special = { areas: drawAreas, scatter: drawScatter, survival: drawSurvival, heatmap: drawTiles }[
    look as "areas"
  ];
  return special ? special(stage) : [...drawBars(stage, bars), ...drawLines(stage, bars)];
}

function planAxes({ design, theme, content, room, borrowed }: PlotRequest, hasValueAxis: boolean): [Axis, ...Axis[]] {
  const { x, y, y2, isLying, series } = content;
  const [hasTitles, isOpposite, isTinted] = [design.chance(0.65), design.chance(0.07), design.chance(0.4)];
  const plan = (request: Pick<AxisRequest, "side" | "scale"> & Partial<AxisRequest>): Axis => {
    const isUpright = request.side === "left" || request.side === "right";
    return planAxis(design, theme, {
      length: isUpright ? 0.7 * heightOf(room) : widthOf(room) - (y2 ? 11 : 7) * theme.face.size,
      widest: 0.35 * widthOf(room),
      isDownward: false,
      isLabelled: !borrowed[isUpright ? "left" : "bottom"],
      title: hasTitles ? axisTitle(design) : undefined,
      ...request,
    });
  };
  const untitled = content.xNumbers || design.chance(0.35) ? {} : { title: undefined };
  const isHanging = y.base > 0.7 && !borrowed.bottom && design.chance(0.4);
  const rows = plan({
    side: isLying ? "left" : isHanging ? "top" : "bottom",
    scale: x,
    isDownward: isLying,
    ...untitled,
  });
  if (!hasValueAxis) return [rows];
  const isOnRight = isOpposite && !y2 && !borrowed.left;
  const values = plan({
    side: isLying ? (isOpposite && !borrowed.bottom ? "top" : "bottom") : isOnRight ? "right" : "left",
    scale: y,
  });
  if (y2)
    return [
      rows,
      values,
      plan({ side: "right", scale: y2, colour: isTinted ? theme.series[series.length - 1]!.colour : undefined }),
    ];
  return values.side === "left" && design.chance(0.04)
    ? [rows, values, plan({ side: "right", scale: y, title: undefined })]
    : [rows, values];
}

/** Rows of numbers that go with a plot: those at risk under a survival curve, or a forest plot's estimates. */
function addTable(
  { pen, random, theme, content, plot, at }: Stage,
  drawn: readonly Drawn[],
  { left, top }: Pick<Box, "left" | "top">,
): void {
  const put = (text: string, where: Position, across: number): boolean =>
    writeIfFree(pen, blockOf(text, theme.face), "prose", { at: where, anchor: [across, 0.5] });
  const { size } = theme.face;
  if (content.look === "forest") {
    const written = (value: number): string =>
      value.toFixed(Math.max(0, Math.min(4, 2 - Math.floor(Math.log10(Math.abs(value))))));
    const [isBefore, [open, between, close]] = [
      left < plot.left - 14 * size,
      random.pick([
        ["[", ", ", "]"],
        ["(", "-", ")"],
        ["(", ", ", ")"],
      ]),
    ];
    for (const [row, { place }] of content.x.rows.entries()) {
      const y = at(place, 0)[1];
      const { value, errorBar: [low, high] = [value, value] } = drawn[0]!.points[row]!;
      put(
        `${written(value)} ${open}${written(low)}${between}${written(high)}${close}`,
        [isBefore ? plot.left - size : plot.right + size, y],
        Number(isBefore),
      );
      for (let x = left + 4 * size; isBefore && x < plot.left - 11 * size; x += 4 * size)
        put(String(random.integer(1, 400)), [x, y], 1);
    }
    put(
      `${phrase(random, 1, 2)} (95% CI)`,
      [isBefore ? plot.left - size : plot.right + size, plot.top - size],
      Number(isBefore),
    );
    return;
  }
  put("Number at risk", [plot.left - 2 * size, top + size], 0);
  for (const [row, { name }] of content.series.entries()) {
    const y = top + (2.3 + 1.3 * row) * size;
    for (const { place } of content.x.ticks)
      put(String(Math.round(random.between(200, 300) * (1 - place) ** 2)), [at(place, 0)[0], y], 0.5);
    put(name, [plot.left - 1.5 * size, y], 1);
  }
}

function drawFurniture({ pen, random, theme, content, plot, at }: Stage, [rows, values]: [Axis, ...Axis[]]): void {
  if (theme.plotFill) pen.rect(plot, theme.plotFill);
  if (content.look === "lines" && random.chance(0.08))
    for (const from of listOf(2, () => random.between(0, 0.9)))
      pen.rect(boxAround([at(from, 0), at(from + random.between(0.02, 0.1), 1)]), { fill: "#ddd" });
  if (theme.grid && values) drawGrid(pen, theme.grid, values, plot);
  if (theme.grid?.x) drawGrid(pen, theme.grid, rows, plot);
  const level = content.look === "forest" ? 0.5 : content.y.base > 0.1 ? content.y.base : 0;
  if (level > 0) pen.line([at(0, level), at(1, level)], theme.rule);
  if (random.chance(0.08)) {
    const place = random.between(0.2, 0.8);
    pen.line(random.chance(0.5) ? [at(0, place), at(1, place)] : [at(place, 0), at(place, 1)], {
      ...theme.rule,
      dash: [3, 2],
    });
  }
}

function truthOf({ series, y, y2 }: Content, drawn: readonly Drawn[], named: readonly boolean[]): TrueSeries[] {
  return drawn.map(({ points }, index) => {
    const scale = series[index]!.isSecondary ? y2! : y;
    const range = scale.isLog ? Math.max(...points.map(({ value }) => value)) * 4 : scale.valueAt(1) - scale.valueAt(0);
    return {
      name: named[index] ? plainText(series[index]!.name) : undefined,
      within: 0.015 * range,
      points: points.map((point) => (typeof point.x === "string" ? { ...point, x: plainText(point.x) } : point)),
    };
  });
}

/** Draws a chart with axes into the room, and gives an empty part of its plot. Nothing is drawn in too small a room. */
export function drawPlot(request: PlotRequest): Box | undefined {
  const { pen, design, data, theme, content, room, names } = request;
  const { size } = theme.face;
  const { look, isLying, series } = content;
  const isPrintable =
    !content.xNumbers && content.x.rows.length * series.length < 40 && !["boxes", "forest", "areas"].includes(look);
  const printsValues = isPrintable && !content.hasErrorBars && design.chance(theme.printsValues + (isLying ? 0.25 : 0));
  const axes = planAxes(request, !printsValues || !!content.y2 || look === "heatmap" || design.chance(0.45));
  const depth = (side: string): number => axes.find((axis) => axis.side === side)?.depth ?? 0.5 * size;
  const hasTable = (look === "survival" && design.chance(0.6)) || look === "forest";
  const hasHeading = axes.some(({ title, scale }) => title?.isAbove || scale.factor);
  const endRoom =
    names === "end" ? Math.max(...series.map(({ name }) => blockOf(name, theme.face, 9 * size).width)) : 0;
  const columns = hasTable && isLying && design.chance(0.5) ? widthOf(room) * design.between(0.3, 0.5) : 0;
  const plot = {
    left: room.left + columns + depth("left") + (hasTable ? 2 * size : 0),
    top: room.top + depth("top") + (hasHeading ? 1.6 * size : 0),
    right:
      room.right - depth("right") - endRoom - (hasTable && isLying && columns <= 14 * size ? 9 * size : 0.7 * size),
    bottom: room.bottom - depth("bottom") - (hasTable && !isLying ? (2.5 + 1.3 * series.length) * size : 0),
  };
  if (Math.min(widthOf(plot) / 1.5, heightOf(plot)) < LEAST_SIDE * size) return undefined;
  const at = (row: number, value: number): Position =>
    isLying
      ? [plot.left + value * widthOf(plot), plot.top + row * heightOf(plot)]
      : [plot.left + row * widthOf(plot), plot.bottom - value * heightOf(plot)];
  const stage = { pen, random: data, theme, content, plot, printsValues, at };
  const firstBar = pen.truth.bars.length;
  drawFurniture(stage, axes);
  const drawn = drawMarks(stage);
  if (theme.spines === "frame") pen.rect(plot, { stroke: theme.rule });
  // Spreadsheets leave the rows' labels on the zero line.
  const isAtZero = content.y.base > 0.1 && axes[0].side === "bottom" && !axes[0].title && design.chance(0.25);
  const crossed = { ...plot, left: plot.left - columns, bottom: isAtZero ? at(0, content.y.base)[1] : plot.bottom };
  for (const [index, axis] of axes.entries())
    drawAxis(
      pen,
      theme,
      axis,
      index === 0 ? crossed : plot,
      theme.spines !== "none" && !(look === "forest" && index === 0) && (index === 0 || theme.spines !== "x"),
    );
  if (hasTable) addTable(stage, drawn, { left: plot.left - columns, top: plot.bottom + depth("bottom") });
  if (typeof names === "object") {
    const { left, top } = emptiestSpot(stage, drawn, names.width, names.height);
    names.draw(pen, [left, top]);
  }
  const named =
    typeof names === "string" && names !== "elsewhere"
      ? nameMarks(stage, drawn, names)
      : series.map(() => names !== undefined);
  if (data.chance(theme.grid?.minor ? 0.6 : 0.2)) addRemark(stage, drawn);
  // With nothing to show where the plot ends, it ends with its marks.
  const isBare = axes.length === 1 && theme.spines !== "frame" && !theme.plotFill && !theme.grid?.x;
  const marked = unionOf([
    boxAround([at(0, content.y.base), at(1, content.y.base), ...drawn.flatMap(({ spots }) => spots)]),
    ...pen.truth.bars.slice(firstBar),
  ]);
  pen.truth.panels.push({ plot: isBare ? marked : plot, look, series: truthOf(content, drawn, named) });
  return emptiestSpot(
    stage,
    drawn,
    data.between(0.45, 0.65) * widthOf(plot),
    data.between(0.45, 0.65) * heightOf(plot),
  );
}
