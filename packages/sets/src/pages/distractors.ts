// What pages hold besides charts, so that the network learns to tell them apart.
import { type Box, centreOf, grow, heightOf, listOf, type Position, widthOf } from "@unchart/table";
import type { Random } from "../random.ts";
import { blockOf, type Face, write, writeIfFree } from "./lettering.ts";
import { onCircle, type Pen } from "./pen.ts";
import { anyColour, hsl } from "./theme.ts";
import { names, phrase, prose } from "./words.ts";

type Distractor = (pen: Pen, random: Random, face: Face, room: Box) => void;

function anywhere(random: Random, { left, top, right, bottom }: Box): Position {
  return [random.between(left, right), random.between(top, bottom)];
}

function cellsOf(room: Box, columns: number, rows: number): Box[] {
  const [width, height] = [widthOf(room) / columns, heightOf(room) / rows];
  return listOf(columns * rows, (index) => {
    const [left, top] = [room.left + (index % columns) * width, room.top + Math.floor(index / columns) * height];
    return { left, top, right: left + width, bottom: top + height };
  });
}

/** Fills the room with paragraphs, and now and then a heading or a list. */
export const drawProse: Distractor = (pen, random, face, room) => {
  const leading = face.size * (face.leading ?? 1.2);
  for (let { top } = room; top + leading < room.bottom; ) {
    const isHeading = random.chance(0.15);
    const isItem = !isHeading && random.chance(0.15);
    const own = isHeading ? { ...face, bold: true, size: face.size * random.between(1, 1.4) } : face;
    const indent = isItem ? 1.5 * face.size : 0;
    const { lines, ...block } = blockOf(
      isHeading ? phrase(random, 1, 5) : prose(random, isItem ? 10 : random.integer(20, 110)),
      own,
      widthOf(room) - indent,
    );
    const kept = lines.slice(0, Math.floor((room.bottom - top) / leading));
    if (isItem)
      pen.marker([room.left + indent / 3, top + 0.4 * face.size], {
        shape: random.pick(["circle", "square"]),
        radius: face.size / 5,
        fill: face.colour,
      });
    write(pen, { ...block, lines: kept }, "prose", { at: [room.left + indent, top] });
    top += (kept.length + random.pick([0, 0.6, 1])) * leading + (isHeading ? face.size / 2 : 0);
  }
};

const drawTable: Distractor = (pen, random, face, room) => {
  const columns = Math.max(2, Math.min(12, Math.floor(widthOf(room) / (face.size * random.between(4.5, 9)))));
  const rows = Math.max(2, Math.floor(heightOf(room) / (face.size * random.between(1.3, 2.6))));
  const [style, tint, digits, first] = [
    random.integer(0, 3),
    anyColour(random, 70, 92),
    random.integer(0, 2),
    random.integer(1990, 2020),
  ];
  const [rule, isCounted] = [{ colour: hsl(0, 0, random.pick([0, 60])), width: face.size / 14 }, random.chance(0.3)];
  for (const [index, cell] of cellsOf(room, columns, rows).entries()) {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    if (style === 0) pen.rect(cell, { stroke: rule });
    else if (style === 1 && row % 2 === 0) pen.rect(cell, { fill: tint });
    else if (style === 2 || row === 0) pen.rect({ ...cell, top: cell.bottom - rule.width }, { fill: rule.colour });
    const stub = isCounted ? String(10 * row) : phrase(random, 1, 1);
    const text = row === 0 ? String(first + column) : column === 0 ? stub : random.between(-20, 300).toFixed(digits);
    const across = column === 0 ? 0 : 1;
    const at: Position = [cell.left + (0.05 + 0.85 * across) * widthOf(cell), centreOf(cell)[1]];
    write(pen, blockOf(text, { ...face, bold: row === 0 }), "prose", { at, anchor: [across, 0.5] });
  }
};

/** Photographs, micrographs and gels. */
const drawPictures: Distractor = (pen, random, face, room) => {
  const [hue, isGrey, isGel] = [random.between(0, 360), random.chance(0.5), random.chance(0.25)];
  for (const cell of cellsOf(room, random.integer(1, 4), random.integer(1, 3)).map((box) => grow(box, -2))) {
    const tone = (light: number): string =>
      hsl(hue + random.between(0, 90), isGrey ? 0 : random.between(10, 80), light);
    pen.rect(cell, {
      fill: tone(random.pick([5, 30, 80])),
      gradient: { to: tone(random.between(0, 90)), across: random.chance(0.5) },
    });
    const bands = cellsOf(cell, random.integer(3, 9), 9).filter(() => random.chance(0.3));
    pen.clipped(cell, () => {
      if (isGel)
        for (const band of bands)
          pen.rect(
            grow(band, -0.3 * Math.min(heightOf(band), widthOf(band))),
            { fill: tone(10), opacity: random.between(0.3, 1) },
            2,
          );
      else
        for (let i = 0; i < 60; i++)
          pen.wedge(
            anywhere(random, cell),
            [0, (widthOf(cell) * random.between(0.1, 0.5) ** 2) / (1 + i / 15)],
            [0, 1],
            { fill: tone(random.between(5, 95)), opacity: 0.5 },
          );
    });
    writeIfFree(pen, blockOf(phrase(random, 1, 1), { ...face, colour: "#fff" }), "prose", {
      at: [cell.left + 4, cell.top + 4],
    });
  }
};

const drawFlowChart: Distractor = (pen, random, face, room) => {
  const stroke = { colour: face.colour, width: face.size / 10 };
  const [fill, isRound] = [random.chance(0.6) ? anyColour(random, 55, 92) : "#fff", random.chance(0.25)];
  const cells = cellsOf(room, random.integer(2, 4), random.integer(1, 4)).filter(() => random.chance(0.8));
  for (const [i, cell] of cells.slice(1).entries()) pen.arrow(centreOf(cells[i]!), centreOf(cell), stroke, face.size);
  for (const cell of cells) {
    const side = Math.min(widthOf(cell), heightOf(cell));
    if (isRound) pen.wedge(centreOf(cell), [0, 0.38 * side], [0, 1], { fill, stroke });
    else pen.rect(grow(cell, -0.15 * side), { fill, stroke }, random.pick([0, 4]));
    writeIfFree(pen, blockOf(phrase(random, 1, 4), face, 0.6 * widthOf(cell)), "prose", {
      at: centreOf(cell),
      anchor: [0.5, 0.5],
    });
  }
};

/** Circuits, floor plans, molecules and maps: lines with short labels. */
const drawSketch: Distractor = (pen, random, face, room) => {
  const sort = random.integer(0, 2);
  const stroke = { colour: face.colour, width: face.size * random.between(0.06, 0.25) };
  const inner = grow(room, -0.15 * Math.min(widthOf(room), heightOf(room)));
  const reach = Math.min(widthOf(room), heightOf(room)) / 7;
  for (const name of names(random, random.integer(5, 14), 1)) {
    const [from, to] = [anywhere(random, inner), anywhere(random, inner)];
    if (sort === 0) {
      pen.line([from, [from[0], to[1]], to], stroke);
      pen.marker(to, {
        shape: random.pick(["circle", "square", "triangle"]),
        radius: face.size * random.between(0.2, 1.5),
        fill: "#fff",
        stroke,
      });
    } else {
      const corners = sort === 1 ? 6 : 25;
      const outline = listOf(corners, (i) =>
        onCircle(from, reach * (sort === 1 ? 0.5 : random.between(0.7, 1.3)), i / corners),
      );
      pen.polygon(outline, { stroke, fill: sort === 2 ? anyColour(random, 50, 90) : undefined });
    }
    writeIfFree(pen, blockOf(name, face), "prose", { at: [from[0] + 2, from[1] + 2] });
  }
};

export const drawDistractor: Distractor = (pen, random, face, room) =>
  random.pick([drawTable, drawTable, drawPictures, drawFlowChart, drawSketch, drawSketch])(pen, random, face, room);
