import { type Position, quantile } from "@unchart/table";
import type { Path } from "./path.ts";
import { pixelAt, type Sheet } from "./sheet.ts";

/** A cut across a stroke. */
export interface Section {
  /** `hidden` is under text, a rule or ink of another colour. */
  state: "inked" | "hidden" | "blank";
  /** The place on the path. */
  on: Position;
  /** The middle of the ink, or the place on the path where there is none. */
  at: Position;
  /** A unit step across the stroke. */
  across: Position;
  /** Of the stroke, or of the ink that hides it. */
  width: number;
  /** The strength of the ink at its strongest. */
  peak: number;
  /** True when something else touches the stroke here and may cover a part of it. */
  crowded: boolean;
}

/** The ink to cut through: `share` says how much of each pixel is the stroke's own. */
export interface Stroke {
  sheet: Sheet;
  holes: Uint8Array;
  share: Uint8Array;
}

const STEP = 0.5;

/** A section at every pixel of the way. */
export function sectionsAlong(stroke: Stroke, path: Path): Section[] {
  const sections: Section[] = [];
  let offset = 0;
  for (let index = 1; index < path.length; index++) {
    const [[fromX, fromY], [toX, toY]] = [path[index - 1]!, path[index]!];
    const length = Math.hypot(toX - fromX, toY - fromY);
    const [dx, dy] = [(toX - fromX) / length, (toY - fromY) / length];
    for (; offset < length; offset++) sections.push(cut(stroke, [fromX + dx * offset, fromY + dy * offset], [-dy, dx]));
    offset -= length;
  }
  return sections;
}

/** The width of the bare stroke, between markers and crossings. */
export function strokeWidthOf(sections: Section[]): number {
  const inked = sections.filter(({ state }) => state === "inked");
  // The ends of a dash are narrower than the stroke.
  const inner = sections.filter((_, index) => [-1, 0, 1].every((step) => sections[index + step]?.state === "inked"));
  const choices = [inner.filter(({ crowded }) => !crowded), inner, inked];
  const bare = choices.find(({ length }) => length > 0.2 * inked.length);
  return bare
    ? quantile(
        bare.map(({ width }) => width),
        0.25,
      )
    : 1;
}

export function isBare({ state, width }: Section, strokeWidth: number): boolean {
  return state === "inked" && width <= 1.25 * strokeWidth + 0.7;
}

/** The unbroken stretches that pass the test. */
export function stretchesOf<T>(sections: T[], test: (section: T) => boolean): T[][] {
  const stretches: T[][] = [];
  let isOpen = false;
  for (const section of sections) {
    const passes = test(section);
    if (passes && !isOpen) stretches.push([]);
    if (passes) stretches.at(-1)!.push(section);
    isOpen = passes;
  }
  return stretches;
}

function ownStrength({ sheet: { strength, width }, share }: Stroke, x: number, y: number): number {
  const left = Math.floor(x - 0.5);
  const top = Math.floor(y - 0.5);
  const right = x - 0.5 - left;
  const down = y - 0.5 - top;
  const at = top * width + left;
  const below = at + width;
  if (at < 0 || below + 1 >= share.length) return 0;
  const upper = strength[at]! * share[at]! * (1 - right) + strength[at + 1]! * share[at + 1]! * right;
  const lower = strength[below]! * share[below]! * (1 - right) + strength[below + 1]! * share[below + 1]! * right;
  return (upper * (1 - down) + lower * down) / 255;
}

function cut(stroke: Stroke, at: Position, across: Position): Section {
  const { sheet, holes, share } = stroke;
  const pixelOff = (offset: number): number => pixelAt(sheet, at[0] + across[0] * offset, at[1] + across[1] * offset);
  const valueOff = (offset: number): number =>
    ownStrength(stroke, at[0] + across[0] * offset, at[1] + across[1] * offset);
  const isOwn = (pixel: number): boolean => (sheet.ink[pixel] === 1 && share[pixel]! > 100) || holes[pixel] === 1;
  const isCover = (pixel: number): boolean => !isOwn(pixel) && (sheet.ink[pixel] === 1 || sheet.veil[pixel] === 1);
  const start = [0, -0.7, 0.7, -1.4, 1.4].find((offset) => isOwn(pixelOff(offset)));
  const edge = (origin: number, direction: number, test: (pixel: number) => boolean): number => {
    let offset = origin;
    while (Math.abs(offset) < sheet.textHeight && test(pixelOff(offset + direction * STEP))) offset += direction * STEP;
    return offset;
  };
  if (start === undefined) {
    const isHidden = [0, -1, 1].some((offset) => isCover(pixelOff(offset)));
    const isInk = (pixel: number): boolean => sheet.ink[pixel] === 1;
    const width = isHidden ? edge(0, 1, isInk) - edge(0, -1, isInk) : 0;
    return { state: isHidden ? "hidden" : "blank", on: at, at, across, width, peak: 0, crowded: false };
  }
  const [from, to] = [edge(start, -1, isOwn), edge(start, 1, isOwn)];
  let peak = 1;
  for (let offset = from; offset <= to; offset += STEP) peak = Math.max(peak, valueOff(offset));
  let [mass, moment] = [0, 0];
  for (let offset = from - 1.5; offset <= to + 1.5; offset += STEP) {
    const value = offset > from + 1 && offset < to - 1 ? peak : valueOff(offset);
    mass += value;
    moment += value * offset;
  }
  const middle = mass > 0 ? moment / mass : start;
  return {
    state: "inked",
    on: at,
    at: [at[0] + across[0] * middle, at[1] + across[1] * middle],
    across,
    width: (mass * STEP) / peak,
    peak,
    crowded: isCover(pixelOff(from - 1)) || isCover(pixelOff(to + 1)),
  };
}
