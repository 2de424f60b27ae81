import { type Box, grow, heightOf, listOf, type PlotLook, widthOf } from "@unchart/table";
import type { Random } from "../random.ts";
import { withCredits } from "./credits.ts";
import { drawDistractor, drawProse } from "./distractors.ts";
import { drawFigure } from "./figure.ts";
import { blockOf, type Face, write } from "./lettering.ts";
import type { Pen } from "./pen.ts";
import { anyColour, hsl, PROGRAM_NAMES, type Program, type Theme, themeOf } from "./theme.ts";
import { phrase, prose } from "./words.ts";

export const LAYOUTS = ["chart", "figure", "article", "report", "slide", "datasheet"] as const;
export type Layout = (typeof LAYOUTS)[number];

/** A page before it is drawn. Sizes are in points. */
export interface PagePlan {
  width: number;
  height: number;
  /** Of the charts' labels. */
  fontSize: number;
  draw(pen: Pen): void;
}

interface Setting {
  pen: Pen;
  random: Random;
  theme: Theme;
  body: Face;
  looks?: readonly PlotLook[];
}

/** A figure with its caption and source note. */
function drawCaptioned({ pen, random, theme, body, looks }: Setting, whole: Box, mostPanels: number): void {
  const face = { ...body, size: Math.min(body.size, 1.25 * theme.face.size), leading: 1.2 };
  const isFramed = random.chance(0.2);
  if (isFramed)
    pen.rect(whole, { stroke: theme.rule, fill: random.chance(0.3) ? anyColour(random, 92, 97) : undefined });
  const room = grow(whole, isFramed ? -face.size / 2 : 0);
  const isAbove = random.chance(0.4);
  const label = `${random.pick(["Figure", "Fig.", "Chart", "FIG."])} ${random.integer(1, 20)}${random.pick([".", ":"])}`;
  const caption = blockOf(
    `${label} ${isAbove ? phrase(random, 3, 9) : prose(random, Math.min(50, widthOf(room) / 8))}`,
    { ...face, bold: isAbove },
    widthOf(room),
  );
  const under = isAbove ? blockOf(`Source: ${phrase(random, 2, 8)}.`, face, widthOf(room)) : caption;
  if (isAbove) room.top = write(pen, caption, "prose", { at: [room.left, room.top] }).bottom + face.size;
  room.bottom = write(pen, under, "prose", { at: [room.left, room.bottom], anchor: [0, 1] }).top - face.size;
  const inset = Math.max(0, widthOf(room) - heightOf(room) * random.between(1.3, 4)) / 2;
  drawFigure({
    pen,
    random,
    theme,
    mostPanels,
    looks,
    room: { ...room, left: room.left + inset, right: room.right - inset },
  });
}

function drawColumn(setting: Setting, column: Box, figureChance: number): void {
  const { pen, random, body, theme } = setting;
  for (let { top } = column; top < column.bottom - 2 * body.size; ) {
    const wanted = random.between(17, widthOf(column) > 300 ? 60 : 34) * theme.face.size;
    const room = { ...column, top, bottom: Math.min(column.bottom, top + wanted) };
    const isTall = heightOf(room) > 16 * theme.face.size;
    if (isTall && random.chance(figureChance)) drawCaptioned(setting, room, 12);
    else if (isTall && random.chance(0.25)) drawDistractor(pen, random, theme.face, room);
    else drawProse(pen, random, body, room);
    top = room.bottom + body.size * random.between(1, 2.5);
  }
}

function drawDocument(setting: Setting, page: Box, layout: Layout): void {
  const { pen, random, body } = setting;
  const room = grow(page, -random.between(35, 75));
  if (random.chance(0.25)) pen.rect({ ...page, bottom: room.top - 14 }, { fill: anyColour(random, 40, 90) });
  write(pen, blockOf(phrase(random, 2, 7), body), "prose", { at: [room.left, room.top - 26] });
  write(pen, blockOf(String(random.integer(1, 300)), body), "prose", {
    at: [room.right, room.bottom + 16],
    anchor: [1, 0],
  });
  const columns =
    widthOf(page) > heightOf(page) ? random.integer(2, 3) : random.pick(layout === "report" ? [1, 1, 2] : [2, 2, 1]);
  const figureChance = layout === "datasheet" ? 0.85 : 0.4;
  const split = columns > 1 && random.chance(0.4) ? room.top + heightOf(room) * random.between(0.3, 0.75) : room.top;
  if (split > room.top) drawCaptioned(setting, { ...room, bottom: split - 2 * body.size }, 12);
  const pitch = (widthOf(room) + 18) / columns;
  for (const left of listOf(columns, (i) => room.left + i * pitch))
    drawColumn(setting, { left, right: left + pitch - 18, top: split, bottom: room.bottom }, figureChance);
}

function drawSlide({ pen, random, theme, body, looks }: Setting, page: Box): void {
  const band = anyColour(random, 20, 85);
  if (random.chance(0.4)) pen.rect(page, { fill: "#fff", gradient: { to: anyColour(random, 78, 95), across: false } });
  for (let count = random.pick([0, 0, 12]); count > 0; count--)
    pen.wedge([random.between(0, page.right), random.between(0, page.bottom)], [0, random.between(10, 90)], [0, 1], {
      fill: "#888",
      opacity: 0.05,
    });
  if (random.chance(0.6)) pen.rect({ ...page, top: page.bottom - random.between(8, 30) }, { fill: band });
  const room = grow(page, -35);
  const heading = blockOf(
    phrase(random, 2, 7),
    { ...body, size: random.between(20, 30), bold: random.chance(0.5) },
    widthOf(room),
  );
  room.top = write(pen, heading, "prose", { at: [room.left, room.top - 10] }).bottom + 25;
  if (random.chance(0.5)) {
    const right = room.left + widthOf(room) * random.between(0.25, 0.45);
    drawProse(pen, random, { ...body, size: random.between(12, 17) }, { ...room, right });
    room.left = right + 20;
  }
  if (random.chance(0.12)) drawDistractor(pen, random, theme.face, room);
  else drawFigure({ pen, random, theme, room, mostPanels: 4, looks });
}

function sizeOf(random: Random, layout: Layout): [width: number, height: number, fontSize: number] {
  if (layout === "slide") return [random.pick([720, 960]), 540, random.between(9, 18)];
  const fontSize = random.between(5.5, 9);
  if (layout === "chart") {
    const width = fontSize * random.between(26, 95);
    return [width, Math.max(19 * fontSize, width * random.between(0.5, 1)), fontSize];
  }
  if (layout === "figure") return [fontSize * random.between(42, 90), fontSize * random.between(20, 70), fontSize];
  return layout === "report" && random.chance(0.2) ? [842, 595, fontSize] : [595, random.pick([842, 790]), fontSize];
}

export function planPage(
  random: Random,
  layout: Layout,
  fonts: readonly string[],
  looks?: readonly PlotLook[],
): PagePlan {
  const [width, height, fontSize] = sizeOf(random, layout).map((size, i) => (i < 2 ? Math.round(size) : size)) as [
    number,
    number,
    number,
  ];
  const usual: Partial<Record<Layout, Program[]>> = {
    datasheet: ["datasheet"],
    slide: ["slide", "slide", "spreadsheet"],
    report: ["report", "report", "spreadsheet", "slide", "web", "oldSpreadsheet"],
  };
  const paper = random.chance(0.1) ? hsl(random.between(0, 360), 30, random.between(88, 97)) : "#fff";
  const theme = themeOf(random, random.pick(usual[layout] ?? PROGRAM_NAMES), random.pick(fonts), fontSize, paper);
  const body = {
    family: random.pick(fonts),
    size: random.between(8, 11),
    colour: "#111",
    leading: random.between(1.15, 1.6),
  };
  const draw = (pen: Pen): void => {
    const page = { left: 0, top: 0, right: width, bottom: height };
    const setting = {
      pen,
      random,
      theme,
      body,
      looks: looks ?? (layout === "datasheet" ? ["lines" as const] : undefined),
    };
    const [room, mostPanels] = [grow(page, -fontSize * random.between(0, 1)), layout === "chart" ? 1 : 12];
    pen.rect(page, { fill: paper });
    if (layout === "slide") drawSlide(setting, page);
    else if (layout !== "chart" && layout !== "figure") drawDocument(setting, page, layout);
    else if (random.chance(0.04)) drawDistractor(pen, random, theme.face, room);
    else if (random.chance(0.12)) drawCaptioned(setting, room, mostPanels);
    else
      drawFigure({
        ...setting,
        room: random.chance(0.25) ? withCredits(pen, random, theme.face, room) : room,
        mostPanels,
      });
  };
  return { width, height, fontSize, draw };
}
