import { boxAround, centreOf } from "@unchart/table";
import { hsl } from "../theme.ts";
import { type Drawn, printValue, type Stage } from "./stage.ts";

/** A heat map's cells. They teach the network what one looks like, and carry no data. */
export function drawTiles(stage: Stage): Drawn[] {
  const { pen, random, content, at } = stage;
  const [columns, rows] = [content.x.rows.length, content.y.ticks.length];
  const [hue, sweep] = [random.between(0, 360), random.pick([0, 60, 200])];
  const stroke = random.chance(0.4) ? { colour: "#fff", width: stage.theme.rule.width } : undefined;
  for (let index = 0; index < columns * rows; index++) {
    const [column, row, level] = [index % columns, Math.floor(index / columns), random.between(0, 1)];
    const box = boxAround([at(column / columns, row / rows), at((column + 1) / columns, (row + 1) / rows)]);
    pen.rect(box, { fill: hsl(hue + sweep * level, 70, 92 - 62 * level), stroke });
    if (stage.printsValues) printValue(stage, level.toFixed(2), { at: centreOf(box), anchor: [0.5, 0.5] });
  }
  return [];
}
