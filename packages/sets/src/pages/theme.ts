import { listOf } from "@unchart/table";
import type { Random } from "../random.ts";
import type { Face } from "./lettering.ts";
import { type Hatch, MARKER_SHAPES, type Marker, type Paint, type Stroke } from "./pen.ts";

/** How one series looks, whichever mark it has. */
export interface SeriesStyle {
  colour: string;
  paint: Paint;
  stroke: Stroke;
  marker: Marker;
}

/** The habits of one plotting program, with the changes that its user made. */
export interface Theme {
  face: Face;
  titleFace: Face;
  axisTitleFace: Face;
  paper: string;
  plotFill?: Paint;
  rule: Stroke;
  spines: "none" | "x" | "both" | "frame" | "detached";
  /** How far tick marks reach out of the plot and into it. */
  ticks: { out: number; in: number; minor: number };
  grid?: { stroke: Stroke; x: boolean; minor: boolean };
  /** Between an axis and its labels. */
  padding: number;
  /** The chance that lines and markers are named in the plot, with no legend. */
  namesAtMarks: number;
  /** The chance that values are printed. */
  printsValues: number;
  /** A tag behind each printed value. */
  valueBacking?: Paint;
  /** How far bars and pies seem to stand out of the page. */
  depth: number;
  series: SeriesStyle[];
}

type Habits = Pick<Theme, "spines" | "namesAtMarks" | "printsValues"> & {
  ticks: "none" | "out" | "in";
  grid: "none" | "y" | "both" | "white" | "heavy";
  /** The chance of black and white. */
  mono: number;
};

const PROGRAMS = {
  spreadsheet: { spines: "x", ticks: "none", grid: "y", mono: 0.1, namesAtMarks: 0.1, printsValues: 0.4 },
  oldSpreadsheet: { spines: "both", ticks: "out", grid: "y", mono: 0.3, namesAtMarks: 0.1, printsValues: 0.25 },
  matplotlib: { spines: "frame", ticks: "out", grid: "none", mono: 0.1, namesAtMarks: 0.1, printsValues: 0.1 },
  ggplot: { spines: "none", ticks: "out", grid: "white", mono: 0.1, namesAtMarks: 0.05, printsValues: 0.1 },
  baseR: { spines: "detached", ticks: "out", grid: "none", mono: 0.5, namesAtMarks: 0.1, printsValues: 0.05 },
  prism: { spines: "both", ticks: "out", grid: "none", mono: 0.6, namesAtMarks: 0.15, printsValues: 0.05 },
  origin: { spines: "frame", ticks: "in", grid: "none", mono: 0.4, namesAtMarks: 0.3, printsValues: 0.05 },
  datasheet: { spines: "frame", ticks: "none", grid: "heavy", mono: 0.8, namesAtMarks: 0.8, printsValues: 0 },
  report: { spines: "x", ticks: "in", grid: "none", mono: 0.05, namesAtMarks: 0.3, printsValues: 0.2 },
  web: { spines: "x", ticks: "none", grid: "both", mono: 0, namesAtMarks: 0.4, printsValues: 0.4 },
  slide: { spines: "none", ticks: "none", grid: "none", mono: 0.05, namesAtMarks: 0.3, printsValues: 0.95 },
} satisfies Record<string, Habits>;

export type Program = keyof typeof PROGRAMS;
export const PROGRAM_NAMES = Object.keys(PROGRAMS) as Program[];

const MOST_SERIES = 10;
const DASHES = [[], [4, 2], [1, 1.5], [5, 1.5, 1, 1.5], [8, 3], [2.5, 2.5]];
const HATCHES: Hatch[] = ["/", "\\", "x", "-", "|", "+", "."];

export function hsl(hue: number, saturation: number, lightness: number): string {
  return `hsl(${Math.round(hue) % 360}, ${Math.round(saturation)}%, ${Math.round(lightness)}%)`;
}

export function anyColour(random: Random, darkest = 25, lightest = 65): string {
  return hsl(random.between(0, 360), random.between(30, 100), random.between(darkest, lightest));
}

function coloursOf(random: Random, isMono: boolean): string[] {
  const [hue, saturation] = [random.between(0, 360), random.between(35, 100)];
  if (isMono) return random.some([0, 30, 55, 78, 100], 5).map((grey) => hsl(0, 0, grey));
  if (random.chance(0.18)) return [22, 42, 62, 80, 32, 52, 72].map((light) => hsl(hue, saturation, light));
  const step = random.pick([137, 137, 67, 101, 47]);
  const colours = listOf(MOST_SERIES, (i) => hsl(hue + i * step, saturation, random.between(28, 65)));
  if (random.chance(0.3)) colours[random.integer(0, 2)] = hsl(0, 0, random.pick([0, 0, 35, 65]));
  return colours;
}

function seriesStyles(random: Random, size: number, isMono: boolean): SeriesStyle[] {
  const colours = coloursOf(random, isMono);
  const [width, radius] = [size * random.between(0.07, 0.26), size * random.between(0.17, 0.42)];
  const edge = { colour: isMono || random.chance(0.7) ? "#000" : "#fff", width: size * random.between(0.04, 0.11) };
  const [isOutlined, isHatched] = [isMono || random.chance(0.3), random.chance(isMono ? 0.45 : 0.07)];
  const [isDashed, isShaped, hasOpen] = [0.1, 0.45, 0.15].map((share) => random.chance(share + (isMono ? 0.5 : 0)));
  const gradient = random.chance(0.07) ? { to: random.pick(["#ddd", "#333"]), across: random.chance(0.5) } : undefined;
  const shapes = [...random.some(MARKER_SHAPES.slice(0, 5), 5), ...MARKER_SHAPES.slice(5)];
  const [hatches, pitch, isGrey] = [random.some(HATCHES, 7), size * random.between(0.22, 0.55), random.chance(0.3)];
  return listOf(MOST_SERIES, (index) => {
    const fill = colours[index % colours.length]!;
    const colour = isMono ? hsl(0, 0, isGrey ? [0, 55, 30][index % 3]! : 0) : fill;
    const hatch = { pattern: hatches[index % 7]!, colour, pitch };
    const paint = (isHatched && index > 0) || index >= colours.length ? { fill: "#fff", hatch } : { fill, gradient };
    const dash = isDashed ? DASHES[index % DASHES.length]!.map((length) => length * Math.max(width, size / 8)) : [];
    const filling = hasOpen && index % 2 === 1 ? "#fff" : colour;
    return {
      colour,
      paint: { ...paint, stroke: isOutlined || isHatched ? edge : undefined },
      stroke: { colour, width, dash },
      marker: { shape: shapes[isShaped ? index % 8 : 0]!, radius, fill: filling, stroke: { ...edge, colour } },
    };
  });
}

function gridOf(random: Random, sort: Habits["grid"], size: number): Theme["grid"] {
  if (sort === "none") return undefined;
  const grey = { white: 100, heavy: random.between(0, 55), y: random.pick([0, 55, 75, 85, 88]), both: 86 }[sort];
  const dash = sort !== "white" && random.chance(0.2) ? [size * random.between(0.08, 0.4), size * 0.2] : [];
  const stroke = { colour: hsl(0, 0, grey), width: size * random.between(0.04, sort === "heavy" ? 0.14 : 0.09), dash };
  return { stroke, x: sort !== "y", minor: sort === "heavy" || (sort === "white" && random.chance(0.5)) };
}

export function themeOf(random: Random, program: Program, family: string, size: number, paper = "#fff"): Theme {
  const habit = <Key extends keyof Habits>(key: Key): Habits[Key] =>
    (PROGRAMS[random.chance(0.2) ? random.pick(PROGRAM_NAMES) : program] as Habits)[key];
  const [ticks, grid] = [habit("ticks"), habit("grid")];
  const colour = hsl(0, 0, random.pick([0, 0, 0, 15, 30, 42]));
  const face = { family, size, colour, bold: random.chance(0.2), leading: random.between(1.05, 1.35) };
  const length = size * random.between(0.2, 0.6);
  const tint =
    grid === "white"
      ? hsl(0, 0, random.between(88, 94))
      : hsl(random.between(0, 360), 25, random.chance(0.15) ? 8 : random.between(76, 97));
  const gradient = grid !== "white" && random.chance(0.25) ? { to: "#fff", across: false } : undefined;
  return {
    face,
    titleFace: {
      ...face,
      size: size * random.between(1, 1.55),
      bold: random.chance(0.65),
      colour: random.chance(0.25) ? anyColour(random, 20, 45) : colour,
    },
    axisTitleFace: { ...face, size: size * random.between(0.95, 1.4), bold: face.bold || random.chance(0.35) },
    paper,
    plotFill: grid === "white" || random.chance(0.1) ? { fill: tint, gradient } : undefined,
    rule: {
      colour: random.chance(0.7) ? colour : hsl(0, 0, random.between(45, 85)),
      width: size * random.between(0.04, 0.15),
    },
    spines: habit("spines"),
    ticks: {
      out: ticks === "out" ? length : 0,
      in: ticks === "in" || (ticks === "out" && random.chance(0.08)) ? length : 0,
      minor: random.chance(0.25) ? random.pick([2, 4, 5]) : 1,
    },
    grid: gridOf(random, grid, size),
    padding: size * random.between(0.15, random.chance(0.2) ? 1.5 : 0.7),
    namesAtMarks: habit("namesAtMarks"),
    printsValues: habit("printsValues"),
    valueBacking: random.chance(0.15) ? { fill: hsl(0, 0, random.pick([25, 40, 100])) } : undefined,
    depth: random.chance(0.05) ? size * random.between(0.2, 0.9) : 0,
    series: seriesStyles(random, size, random.chance(habit("mono"))),
  };
}
