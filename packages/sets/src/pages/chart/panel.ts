import { type Box, heightOf, type PlotLook, widthOf } from "@unchart/table";
import type { Random } from "../../random.ts";
import { blockOf, isFree, write, writeIfFree } from "../lettering.ts";
import type { Pen } from "../pen.ts";
import type { Theme } from "../theme.ts";
import { names, phrase, prose, subtitle } from "../words.ts";
import { type Content, contentOf } from "./content.ts";
import { type Key, planLegend } from "./legend.ts";
import { drawPie } from "./pie.ts";
import { drawPlot, type PlotRequest } from "./plot.ts";

export interface PanelRequest extends Pick<PlotRequest, "pen" | "design" | "data" | "theme" | "room" | "borrowed"> {
  subject: Subject;
  letter?: string;
  hasTitle: boolean;
  /** `shared` when a legend for several panels is drawn elsewhere. */
  legend: "own" | "shared" | "inside";
}

/** What a panel is about: a chart with axes, or a pie if there is no `content`. */
export interface Subject {
  content?: Content;
  keys: Key[];
}

export function subjectOf(random: Random, theme: Theme, look: PlotLook, room: Box): Subject {
  const { size } = theme.face;
  if (look === "pie")
    return {
      keys: names(random, random.integer(2, 7)).map((name, i) => ({ name, style: theme.series[i]!, sample: "patch" })),
    };
  const [across, down] = [widthOf(room) / (4.6 * size), heightOf(room) / (3.2 * size)].map((count) =>
    Math.max(3, Math.floor(count)),
  );
  const content = contentOf(random, look, { across: across!, down: down! });
  const line = content.hasMarkers ? "marked-line" : "line";
  const samples = {
    bar: "patch",
    area: "patch",
    box: "patch",
    tile: "patch",
    point: "marker",
    step: "line",
    line,
  } as const;
  return {
    content,
    keys: content.series.map(({ name, mark }, i) => ({ name, style: theme.series[i]!, sample: samples[mark] })),
  };
}

/** Draws a legend along one side of the room, and gives what is left of the room. */
export function withLegendBeside(pen: Pen, random: Random, theme: Theme, keys: readonly Key[], room: Box): Box {
  const side = random.pick(
    widthOf(room) > 30 * theme.face.size ? ["top", "bottom", "right", "right"] : ["top", "bottom"],
  );
  const gap = theme.face.size * random.between(0.9, 1.8);
  const share = random.pick([0.5, 0.5, 0.15, random.between(0, 1)]);
  const legend = planLegend(
    random,
    theme,
    keys,
    (side === "right" ? 0.3 : 0.95) * widthOf(room),
    side === "right" ? 1 : random.pick([2, 3, 8, 8]),
  );
  if (side === "right") {
    legend.draw(pen, [room.right - legend.width, room.top + share * Math.max(0, heightOf(room) - legend.height)]);
    return { ...room, right: room.right - legend.width - gap };
  }
  legend.draw(pen, [
    room.left + share * (widthOf(room) - legend.width),
    side === "top" ? room.top : room.bottom - legend.height,
  ]);
  return side === "top"
    ? { ...room, top: room.top + legend.height + gap }
    : { ...room, bottom: room.bottom - legend.height - gap };
}

function withHeading({ pen, design, data, theme, room, letter, hasTitle }: PanelRequest): Box {
  const { size } = theme.face;
  const [across, hasLead, hasSubtitle] = [design.pick([0, 0.5]), design.chance(0.1), design.chance(0.4)];
  const letterFace = { ...theme.titleFace, size: size * design.between(1.1, 1.9) };
  const indent = letter ? 2.2 * letterFace.size : 0;
  let { top } = room;
  const add = (text: string, face: Theme["face"], role: "prose" | "title"): void => {
    const block = blockOf(text, face, widthOf(room) - 2 * indent);
    top =
      write(pen, block, role, { at: [room.left + (across ? widthOf(room) / 2 : indent), top], anchor: [across, 0] })
        .bottom +
      0.65 * size;
  };
  if (letter) writeIfFree(pen, blockOf(letter, letterFace), "panel-letter", { at: [room.left, room.top] });
  if (hasTitle && hasLead && !letter) add(prose(data, 8), { ...theme.face, italic: true, bold: false }, "prose");
  if (hasTitle) add(phrase(data, 1, Math.min(10, widthOf(room) / (4 * size))), theme.titleFace, "title");
  if (hasTitle && hasSubtitle) add(subtitle(data), { ...theme.face, bold: false, italic: design.chance(0.3) }, "title");
  return { ...room, top: Math.max(top + (hasTitle ? 0.3 * size : 0), room.top + 0.45 * indent) };
}

function drawInset({ pen, data, theme }: PanelRequest, room: Box): void {
  const small = {
    ...theme,
    plotFill: { fill: theme.paper },
    face: { ...theme.face, size: 0.7 * theme.face.size },
    axisTitleFace: { ...theme.face, size: 0.8 * theme.face.size },
  };
  const { content } = subjectOf(data, small, data.pick(["lines", "scatter"]), room);
  if (!isFree(pen, room, 0)) return;
  const request = { pen, design: data, data, theme: small, room, borrowed: { left: false, bottom: false } };
  drawPlot({ ...request, content: { ...content!, y2: undefined, series: content!.series.slice(0, 1) } });
}

export function drawPanel(request: PanelRequest): void {
  const { pen, design, data, theme, subject, legend } = request;
  const { content, keys } = subject;
  let room = withHeading(request);
  const isLined = content !== undefined && !content.y2 && ["lines", "areas", "survival"].includes(content.look);
  const needsNames =
    keys.length > 1 || (design.chance(0.15) && content?.look !== "heatmap" && content?.look !== "forest");
  const isAtMarks = legend === "own" && (content ? isLined && design.chance(theme.namesAtMarks) : design.chance(0.55));
  const inside = planLegend(design, theme, keys, 0.55 * widthOf(room), design.pick([1, 1, 1, 2, 4]));
  const isInside = content && (legend === "inside" || (design.chance(0.45) && inside.height < 0.35 * heightOf(room)));
  if (legend === "own" && needsNames && !isAtMarks && !isInside)
    room = withLegendBeside(pen, design, theme, keys, room);
  if (!content) {
    drawPie(
      pen,
      data,
      theme,
      keys.map(({ name }) => name),
      room,
      !isAtMarks,
    );
    return;
  }
  const naming = isAtMarks
    ? design.pick(["end", "end", "beside", "beside", "along", "arrow"] as const)
    : isInside && legend !== "shared"
      ? inside
      : "elsewhere";
  const empty = drawPlot({ ...request, content, room, names: needsNames ? naming : undefined });
  if (empty && content.xNumbers && data.chance(theme.grid ? 0.08 : 0.4)) drawInset(request, empty);
}
