import { createCanvas } from "@napi-rs/canvas";
import {
  applyTransform,
  type Box,
  boxAround,
  gapBetween,
  grow,
  type Position,
  type Role,
  sum,
  type Transform,
} from "@unchart/table";
import { cornersOf, type Paint, type Pen } from "./pen.ts";

export interface Face {
  family: string;
  size: number;
  colour: string;
  bold?: boolean;
  italic?: boolean;
  /** From one baseline to the next, in sizes. */
  leading?: number;
}

/** Text that has been broken into lines and measured. `^{…}` is raised and `_{…}` lowered. */
export interface Block {
  face: Face;
  lines: string[];
  width: number;
  height: number;
}

export interface Placing {
  at: Position;
  /** Which point of the block goes there: 0 is its left or top, 1 its right or bottom. */
  anchor?: Position;
  /** Degrees anticlockwise. */
  angle?: number;
  /** How the lines line up: 0 is flush left. By default they follow the anchor. */
  flush?: number;
  /** A panel behind the text. */
  backing?: Paint;
}

const CAPITALS = 0.7;
const SCRIPT = 0.7;
const ruler = createCanvas(1, 1).getContext("2d");
const widths = new Map<string, number>();

function fontOf({ family, bold, italic }: Face, size: number): string {
  return `${italic ? "italic " : ""}${bold ? "bold " : ""}${size}px "${family}"`;
}

function runsOf(line: string, { size }: Face): { text: string; size: number; rise: number }[] {
  return line.split(/([\^_]\{[^}]*\})/).map((part, index) => {
    if (index % 2 === 0) return { text: part, size, rise: 0 };
    return { text: part.slice(2, -1), size: SCRIPT * size, rise: (part[0] === "^" ? 0.35 : -0.2) * size };
  });
}

function runWidth(text: string, face: Face, size: number): number {
  const font = fontOf(face, 100);
  const widthOfWord = (word: string): number => {
    if (widths.size > 100_000) widths.clear();
    if (!widths.has(font + word)) {
      ruler.font = font;
      widths.set(font + word, ruler.measureText(word).width);
    }
    return widths.get(font + word)!;
  };
  return (sum(text.split(/( )/).filter(Boolean).map(widthOfWord)) * size) / 100;
}

function lineWidth(line: string, face: Face): number {
  return sum(runsOf(line, face).map(({ text, size }) => runWidth(text, face, size)));
}

/** The text as a reader would type it. */
export function plainText(text: string): string {
  return text.replace(/[\^_]\{([^}]*)\}/g, "$1").replaceAll("\n", " ");
}

export function blockOf(text: string, face: Face, room = Infinity): Block {
  const lines = text.split("\n").flatMap((paragraph) => {
    const wrapped: string[] = [];
    for (const word of paragraph.split(" ")) {
      const longer = `${wrapped.at(-1)} ${word}`;
      if (wrapped.length > 0 && lineWidth(longer, face) <= room) wrapped[wrapped.length - 1] = longer;
      else wrapped.push(word);
    }
    return wrapped;
  });
  const width = Math.max(...lines.map((line) => lineWidth(line, face)));
  return { face, lines, width, height: face.size * (CAPITALS + (lines.length - 1) * (face.leading ?? 1.2)) };
}

function transformOf({ width, height }: Block, { at, anchor = [0, 0], angle = 0 }: Placing): Transform {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), -Math.sin((angle * Math.PI) / 180)];
  const [x, y] = applyTransform([cos, sin, -sin, cos, ...at], [-anchor[0] * width, -anchor[1] * height]);
  return [cos, sin, -sin, cos, x, y];
}

export function boundsOf(block: Block, placing: Placing): Box {
  const corners = cornersOf({ left: 0, top: 0, right: block.width, bottom: block.height });
  return boxAround(corners.map((corner) => applyTransform(transformOf(block, placing), corner)));
}

/** Whether a box is on the page and clear of the text and swatches drawn so far. */
export function isFree({ truth }: Pen, box: Box, margin: number): boolean {
  const isOnPage = box.left > 0 && box.top > 0 && box.right < truth.width && box.bottom < truth.height;
  const taken = [...truth.texts.slice(-300).map(({ quad }) => boxAround(quad)), ...truth.swatches];
  return isOnPage && taken.every((other) => gapBetween(box, other) > margin);
}

export function write(pen: Pen, block: Block, role: Role, placing: Placing): Box {
  const { context, truth } = pen;
  const { face, lines, width, height } = block;
  const toPage = transformOf(block, placing);
  const number = truth.texts.length;
  context.save();
  context.transform(...toPage);
  if (placing.backing)
    pen.rect(grow({ left: 0, top: 0, right: width, bottom: height }, 0.3 * face.size), placing.backing);
  context.fillStyle = face.colour;
  for (const [index, line] of lines.entries()) {
    const left = (width - lineWidth(line, face)) * (placing.flush ?? placing.anchor?.[0] ?? 0);
    const bottom = face.size * (CAPITALS + index * (face.leading ?? 1.2));
    let right = left;
    for (const { text, size, rise } of runsOf(line, face).filter((run) => run.text)) {
      context.font = fontOf(face, size);
      context.fillText(text, right, bottom - rise);
      right += runWidth(text, face, size);
    }
    const corners = cornersOf({ left, right, bottom, top: bottom - CAPITALS * face.size });
    const quad = corners.map((corner) => applyTransform(toPage, corner));
    if (line)
      truth.texts.push({ text: plainText(line), role, quad, block: role === "prose" ? number + index : number });
  }
  context.restore();
  return boundsOf(block, placing);
}

/** Writes only where there is room, and says whether it did. */
export function writeIfFree(pen: Pen, block: Block, role: Role, placing: Placing): boolean {
  const fits = isFree(pen, boundsOf(block, placing), 0.2 * block.face.size);
  if (fits) write(pen, block, role, placing);
  return fits;
}
