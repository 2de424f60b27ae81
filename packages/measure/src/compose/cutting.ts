// Cuts a panel out of its region as a picture of its own, with the labels and the legend that it borrows set beside it.

import {
  type Box,
  boxAround,
  type Colour,
  chain,
  gapBetween,
  grow,
  heightOf,
  holds,
  intersectionOf,
  type PlotLook,
  type Position,
  type Raster,
  shareIn,
  shiftBy,
  type Transform,
  transformBox,
  unionOf,
  wholePixels,
  widthOf,
} from "@unchart/table";
import { moveShape, type Shape } from "../drawing/shapes.ts";
import { moveText, type Text } from "../perceive/elements.ts";
import type { Planes } from "../perceive/network.ts";
import { medianColour } from "../pixels/colour.ts";
import { coloursAlong, SIDES } from "../pixels/sides.ts";
import { isUpright, type Side } from "../spans.ts";
import { boxOfAll, labelOf } from "./labels.ts";
import type { Key } from "./legend-keys.ts";
import { extentOf, type Panel, textHeightOf } from "./panels.ts";
import type { TickTexts } from "./tick-labels.ts";

/** One panel's elements, in the pixels of its own raster. */
export interface Cutting {
  raster: Raster;
  /** From the region. */
  transform: Transform;
  /** In the region: what is the panel's own. */
  extent: Box;
  plot: Box;
  look: PlotLook;
  textHeight: number;
  ticks: TickTexts;
  texts: Text[];
  keys: Key[];
  isLegendShared: boolean;
  /** Text and insets that show in the picture, but are not the panel's. */
  foreign: Box[];
  table: Text[];
  masks: Planes;
  shapes: Shape[];
}

export interface Surroundings {
  raster: Raster;
  panels: readonly Panel[];
  texts: readonly Text[];
  shapes: readonly Shape[];
  masks: Planes;
}

/** A piece of the region, and how far it is moved. */
interface Piece {
  box: Box;
  shift: Position;
}

function moveKey(key: Key, transform: Transform): Key {
  const label = labelOf(key.label.lines.map((line) => moveText(line, transform)));
  const [swatch, box] = [transformBox(transform, key.swatch), transformBox(transform, key.box)];
  return { ...key, label, swatch, box, shapes: key.shapes.map((shape) => moveShape(shape, transform)) };
}

function paste(target: Raster, source: Raster, { box, shift: [dx, dy] }: Piece): void {
  const inTarget = transformBox(shiftBy([-dx, -dy]), { left: 0, top: 0, right: target.width, bottom: target.height });
  const { left, top, right, bottom } = intersectionOf(wholePixels(source, box), inTarget);
  for (let y = top; y < bottom && left < right; y++)
    target.rgb.set(
      source.rgb.subarray(3 * (y * source.width + left), 3 * (y * source.width + right)),
      3 * ((y + dy) * target.width + left + dx),
    );
}

function blank(width: number, height: number, colour: Colour): Raster {
  return { width, height, rgb: Buffer.alloc(3 * width * height, Uint8Array.from(colour)) };
}

/** The lender's labels and title on one side, and the move that sets them beside this panel's plot. */
function borrowedAxis({ plot }: Panel, lender: Panel, side: Side): Piece & { ticks: Text[]; titles: Text[] } {
  const ticks = lender.ticks[side]!;
  const isBeyond = ({ role, centre }: Text): boolean =>
    ["axis-title", "tick-group"].includes(role) &&
    (isUpright(side) ? centre[0] < lender.plot.box.left : centre[1] > lender.plot.box.bottom);
  const titles = lender.texts.filter(isBeyond);
  const gap = Math.round(plot.box[side] - lender.plot.box[side]);
  return { ticks, titles, box: grow(boxOfAll([...ticks, ...titles]), 1), shift: isUpright(side) ? [gap, 0] : [0, gap] };
}

/** With `isWhole`, the picture is all of the region, which then holds no other panel. */
export function cutOut(
  panel: Panel,
  { raster: source, panels, texts, shapes, masks }: Surroundings,
  isWhole: boolean,
): Cutting {
  const textHeight = textHeightOf(panel);
  const all = { left: 0, top: 0, right: source.width, bottom: source.height };
  const extent = isWhole
    ? all
    : wholePixels(source, grow(unionOf([extentOf(panel), grow(panel.plot.box, textHeight)]), 0.8 * textHeight));
  const axes = SIDES.flatMap((side) =>
    panel.lenders[side] ? { side, ...borrowedAxis(panel, panel.lenders[side], side) } : [],
  );
  const placed = ({ box, shift }: Piece): Box => transformBox(shiftBy(shift), box);
  const withAxes = unionOf([extent, ...axes.map((axis) => grow(placed(axis), 0.5 * textHeight))]);
  const legendBox = panel.borrowed && grow(panel.borrowed.box, 0.5 * textHeight);
  const legend: Piece | undefined = legendBox && {
    box: legendBox,
    shift: [Math.round(panel.plot.box.left - legendBox.left), Math.ceil(withAxes.bottom + textHeight - legendBox.top)],
  };
  const bounds = unionOf([withAxes, ...(legend ? [grow(placed(legend), 2)] : [])]);
  const [dx, dy] = [-Math.floor(bounds.left), -Math.floor(bounds.top)];
  const after = ([x, y]: Position): Position => [x + dx, y + dy];
  const transform = shiftBy(after([0, 0]));
  const ground = medianColour(SIDES.flatMap((side) => coloursAlong(source, extent, side, -2)));
  const raster = isWhole ? source : blank(Math.ceil(widthOf(bounds)), Math.ceil(heightOf(bounds)), ground);

  const own = new Set([
    ...panel.texts,
    ...panel.table,
    ...Object.values(panel.ticks).flat(),
    ...panel.legends.flatMap(({ keys }) => keys.flatMap(({ label }) => label.lines)),
  ]);
  const shown = texts.filter((text) => !own.has(text) && gapBetween(text.box, extent) < 0);
  const neighbours = panels.filter((other) => other !== panel && gapBetween(extentOf(other), extent) < 0);
  const insets = neighbours.filter(({ plot }) => shareIn(plot.box, panel.plot.box) > 0.5);
  const isInset = neighbours.some(({ plot }) => shareIn(panel.plot.box, plot.box) > 0.5);
  if (!isWhole) {
    paste(raster, source, { box: extent, shift: after([0, 0]) });
    const strays = [
      ...shown,
      ...neighbours.flatMap((other) => [
        ...other.legends,
        ...(isInset ? [] : [{ box: grow(other.plot.box, 0.3 * textHeight) }]),
      ]),
    ];
    for (const { box } of strays.filter((stray) => gapBetween(stray.box, panel.plot.box) > 0)) {
      const patch = wholePixels(raster, transformBox(transform, grow(box, 1)));
      paste(raster, blank(widthOf(patch), heightOf(patch), ground), {
        box: transformBox(shiftBy([-patch.left, -patch.top]), patch),
        shift: [patch.left, patch.top],
      });
    }
    for (const { box, shift } of [...axes, ...(legend ? [legend] : [])])
      paste(raster, source, { box, shift: after(shift) });
  }

  const move = (lines: readonly Text[], shift: Position = [0, 0]): Text[] =>
    lines.map((line) => moveText(line, shiftBy(after(shift))));
  const insetBoxes = insets.map((inset) => grow(extentOf(inset), 2));
  const isOwnShape = ({ box, vertices }: Shape): boolean =>
    gapBetween(box, extent) <= 0 &&
    !insetBoxes.some((inset) => vertices.every((vertex) => holds(inset, vertex))) &&
    !(isInset && shareIn(grow(boxAround(vertices), 1), extent) < 0.8);
  return {
    raster,
    transform,
    extent,
    plot: transformBox(transform, panel.plot.box),
    look: panel.plot.look,
    textHeight,
    ticks: Object.fromEntries([
      ...Object.entries(panel.ticks).map(([side, lines]) => [side, move(lines)]),
      ...axes.map(({ side, ticks, shift }) => [side, move(ticks, shift)]),
    ]),
    texts: [...move(panel.texts), ...axes.flatMap(({ titles, shift }) => move(titles, shift))],
    keys: [
      ...panel.legends.flatMap(({ keys }) => keys.map((key) => moveKey(key, transform))),
      ...(legend ? panel.borrowed!.keys.map((key) => moveKey(key, shiftBy(after(legend.shift)))) : []),
    ],
    isLegendShared: panel.isLegendShared,
    foreign: [
      ...shown.filter(({ role, text }) => text === "" || role === "prose" || text.length > 3).map(({ box }) => box),
      ...insetBoxes,
    ].map((box) => transformBox(transform, box)),
    table: move(panel.table),
    masks: { ...masks, toPicture: chain(masks.toPicture, transform) },
    shapes: shapes.filter(isOwnShape).map((shape) => moveShape(shape, transform)),
  };
}
