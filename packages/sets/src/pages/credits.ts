// What publishers set round a chart: a lead, a source, links with icons, a logo, a row of buttons.
import { type Box, grow, heightOf, listOf, type Position, widthOf } from "@unchart/table";
import type { Random } from "../random.ts";
import { blockOf, type Face, write } from "./lettering.ts";
import { MARKER_SHAPES, type Pen } from "./pen.ts";
import { anyColour, hsl } from "./theme.ts";
import { phrase, prose } from "./words.ts";

function drawIcon(pen: Pen, random: Random, at: Position, radius: number, colour: string): void {
  const stroke = { colour, width: radius / 4 };
  const isSolid = random.chance(0.5);
  pen.marker(at, { shape: random.pick(["circle", "square"]), radius, stroke, fill: isSolid ? colour : undefined });
  const inner = isSolid ? "#fff" : colour;
  pen.marker(at, { shape: random.pick(MARKER_SHAPES), radius: radius / 2, fill: inner });
}

function withFootnotes(pen: Pen, random: Random, face: Face, room: Box): Box {
  const hasIcons = random.chance(0.4);
  let { bottom } = room;
  for (let rows = random.integer(1, 2); rows > 0; rows--) {
    const texts = [`${random.pick(["Source:", "Note:", "*", "©"])} ${phrase(random, 1, 9)}`, phrase(random, 1, 2)];
    const tops = random.some([0, 1], random.integer(1, 2)).map((side) => {
      const colour = hasIcons && random.chance(0.5) ? anyColour(random) : face.colour;
      const block = blockOf(hasIcons ? phrase(random, 1, 3) : texts[side]!, { ...face, colour }, 0.6 * widthOf(room));
      const indent = hasIcons ? 1.4 * face.size : 0;
      const x = side === 0 ? room.left + indent : room.right - indent;
      const box = write(pen, block, "prose", { at: [x, bottom], anchor: [side, 1] });
      const ends = [box.left - 0.8 * face.size, box.right + 0.8 * face.size];
      for (const end of hasIcons ? random.some(ends, random.integer(1, 2)) : [])
        drawIcon(pen, random, [end, box.top + 0.35 * face.size], 0.45 * face.size, colour);
      return box.top;
    });
    bottom = Math.min(...tops) - face.size * random.between(0.6, 1.3);
  }
  return { ...room, bottom: bottom - face.size * random.pick([0, 0, 1, 2.5]) };
}

function withButtons(pen: Pen, random: Random, { size }: Face, room: Box): Box {
  const [pitch, colour] = [size * random.between(2, 3.5), hsl(0, 0, random.between(25, 65))];
  for (const index of listOf(random.integer(3, 7), (i) => i).filter((i) => (i + 1) * pitch < heightOf(room)))
    drawIcon(pen, random, [room.right - size, room.top + size + index * pitch], 0.6 * size, colour);
  return { ...room, right: room.right - size * random.between(2.5, 5) };
}

function withLead(pen: Pen, random: Random, face: Face, room: Box): Box {
  const logo = {
    left: room.right - 5 * face.size,
    top: room.top,
    right: room.right,
    bottom: room.top + 2.6 * face.size,
  };
  if (random.chance(0.5)) {
    pen.rect(logo, { fill: anyColour(random, 10, 35) });
    const { left, top } = grow(logo, -0.4 * face.size);
    const small = { ...face, size: 0.7 * face.size, colour: "#fff" };
    write(pen, blockOf(`${phrase(random, 1, 1)}\n${phrase(random, 1, 1)}`, small), "prose", { at: [left, top] });
  }
  const width = logo.left - face.size - room.left;
  const title = blockOf(phrase(random, 2, 8), { ...face, size: face.size * random.between(1.3, 1.9) }, width);
  const top = write(pen, title, "title", { at: [room.left, room.top] }).bottom + face.size;
  const lead = blockOf(prose(random, random.pick([8, 25])), face, width);
  return { ...room, top: write(pen, lead, "prose", { at: [room.left, top] }).bottom + 1.2 * face.size };
}

/** Draws some of these along the room's sides, and gives what is left of it. */
export function withCredits(pen: Pen, random: Random, face: Face, whole: Box): Box {
  const plain = { ...face, bold: false, colour: hsl(0, 0, random.between(0, 45)) };
  return [withLead, withFootnotes, withButtons].reduce(
    (room, draw, index) =>
      heightOf(room) > 24 * face.size && random.chance([0.35, 0.8, 0.3][index]!)
        ? draw(pen, random, plain, room)
        : room,
    whole,
  );
}
