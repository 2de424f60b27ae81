import type { Random } from "../random.ts";
import type { Theme } from "./chart.ts";

const LIGHT: Theme = { paper: "#ffffff", ground: "#ffffff", ink: "#222222", grid: "#dddddd" };

export const THEMES: readonly Theme[] = [
  LIGHT,
  { ...LIGHT, ink: "#000000", grid: "#b8b8b8" },
  { ...LIGHT, ink: "#666666", grid: "#ececec" },
  { ...LIGHT, ground: "#ebebeb", grid: "#ffffff" },
  { ...LIGHT, ground: "#e6ecf5", ink: "#2c3e5d", grid: "#ffffff" },
  { paper: "#fdf3e4", ground: "#fdf3e4", ink: "#403a33", grid: "#e0d3c0" },
  { paper: "#f2f2f2", ground: "#ffffff", ink: "#333333", grid: "#d4d4d4" },
  { paper: "#16181d", ground: "#22262e", ink: "#e4e4e4", grid: "#454b57" },
];

/** Of 255: how far a colour's lightness lies from the ground's, and its look from another series'. */
const FROM_GROUND = 55;
const FROM_SERIES = 50;

/** Lightness, red against green, and blue against yellow, each weighed about as the eye does. */
function lookOf(colour: string): [number, number, number] {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16));
  return [0.3 * red + 0.59 * green + 0.11 * blue, 0.45 * (red - green), 0.15 * (2 * blue - red - green)];
}

function hex(share: number): string {
  return Math.round(share * 255)
    .toString(16)
    .padStart(2, "0");
}

function distance(a: string, b: string): number {
  const other = lookOf(b);
  return Math.hypot(...lookOf(a).map((part, index) => part - other[index]!));
}

function anyColour(random: Random): string {
  const [hue, lightness] = [random.between(0, 2 * Math.PI), random.between(0.25, 0.72)];
  const chroma = random.chance(0.08) ? 0 : random.between(0.35, 1) * Math.min(lightness, 1 - lightness);
  return `#${[0, 1, 2].map((third) => hex(lightness + chroma * Math.cos(hue - (third * 2 * Math.PI) / 3))).join("")}`;
}

export function chooseColours(count: number, { ground }: Theme, random: Random): string[] {
  const colours: string[] = [];
  while (colours.length < count) {
    const colour = anyColour(random);
    const isApart = colours.every((other) => distance(colour, other) > FROM_SERIES);
    if (isApart && Math.abs(lookOf(colour)[0] - lookOf(ground)[0]) > FROM_GROUND) colours.push(colour);
  }
  return colours;
}

export function withOpacity(colour: string, opacity: number): string {
  return `${colour}${hex(opacity)}`;
}
