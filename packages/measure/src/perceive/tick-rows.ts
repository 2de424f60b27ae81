// The labels of one axis are set alike and at even steps, which makes up for what the network missed of them.
import { boxOfExtent } from "@unchart/ocr";
import {
  type Box,
  centreOf,
  clustersOf,
  commonest,
  gapBetween,
  gapX,
  gapY,
  heightOf,
  holds,
  leastBy,
  listOf,
  median,
  padded,
  parseNumber,
  quantile,
  shiftBy,
  transformBox,
  turned,
  unionOf,
  widthOf,
} from "@unchart/table";
import { fitScale } from "../fit.ts";
import { gapsOf, unevenness } from "../spans.ts";
import { joined, type SeenLine } from "./bands.ts";
import type { Plot, Text } from "./elements.ts";

/** In heights of the text: how wide the gaps within one label may be. */
const SPACES = [0.3, 0.5, 0.7, 0.9, 1.2, 1.5];
/** In heights of the text. Longer labels are names, whose lengths say nothing of each other. */
const LONGEST_NUMBER = 7;
const FURTHEST_STEP = 25;

/** Even steps tell a wide space within one label from the space between two. */
function evenlySpaced(row: readonly SeenLine[]): SeenLine[] {
  const height = median(row.map(({ extent }) => heightOf(extent)));
  const cost = (labels: readonly SeenLine[]): number =>
    labels.length < 3
      ? Infinity
      : unevenness(labels.map(({ extent }) => centreOf(extent)[0]).sort((a, b) => a - b)) / height;
  const ways = SPACES.map((space) => clustersOf(row, (a, b) => gapX(a.extent, b.extent) < space * height).map(joined));
  return leastBy(ways, cost, Math.min(0.3, cost(row) - 0.2)) ?? [...row];
}

/** Labels that nearly touch are seen as one, which then spans the slots that the others' steps mark out. */
function partedAtSlots(row: readonly SeenLine[]): SeenLine[] {
  const middleOf = ({ extent }: SeenLine): number => centreOf(extent)[0];
  const step = quantile(gapsOf(row.map(middleOf).sort((a, b) => a - b)), 0.3);
  const single = row.filter(({ extent }) => widthOf(extent) < 1.1 * step);
  const slotOf = (x: number, from: SeenLine): number => (x - middleOf(from)) / step;
  const isInSlot = (line: SeenLine): boolean =>
    Math.abs(slotOf(middleOf(line), single[0]!) - Math.round(slotOf(middleOf(line), single[0]!))) < 0.12;
  if (single.length < Math.max(2, row.length / 2) || !single.every(isInSlot)) return [...row];
  return row.flatMap((line) => {
    const { extent } = line;
    const near = leastBy(single, (other) => Math.abs(middleOf(other) - middleOf(line)))!;
    const [first, last] = [Math.ceil(slotOf(extent.left, near) + 0.1), Math.floor(slotOf(extent.right, near) - 0.1)];
    if (last <= first) return line;
    return listOf(last - first + 1, (part) => {
      const middle = middleOf(near) + (first + part) * step;
      const [left, right] = [Math.max(extent.left, middle - step / 2), Math.min(extent.right, middle + step / 2)];
      return { ...line, extent: { ...extent, left, right } };
    });
  });
}

/** Short labels that stand across their axis all run one way, and each may reach as far as the others do. */
function atOneLength(row: readonly SeenLine[]): SeenLine[] {
  const angle = Number(commonest(row.map((line) => String(line.angle))));
  const level = row.map((line) => ({
    ...line,
    angle,
    extent: boxOfExtent(boxOfExtent(line.extent, line.angle), -angle),
  }));
  const height = median(row.map(({ extent }) => heightOf(extent)));
  const [left, right] = [
    quantile(
      level.map(({ extent }) => extent.left),
      0.3,
    ),
    quantile(
      level.map(({ extent }) => extent.right),
      0.7,
    ),
  ];
  if (row.length < 3 || right - left > LONGEST_NUMBER * height) return [...row];
  const arePieces = (a: SeenLine, b: SeenLine): boolean =>
    gapY(a.extent, b.extent) < -0.15 * height && gapX(a.extent, b.extent) < 0.8 * height;
  return clustersOf(level, arePieces).map((pieces) => {
    const label = joined(pieces);
    const { extent } = label;
    return { ...label, extent: { ...extent, left: Math.min(left, extent.left), right: Math.max(right, extent.right) } };
  });
}

/** The lines, with the labels of each axis made whole. */
export function withWholeTicks(lines: readonly SeenLine[]): SeenLine[] {
  const boxOf = ({ extent, angle }: SeenLine): Box => boxOfExtent(extent, angle);
  const rowsOf = (own: SeenLine[], across: typeof gapX, along: typeof gapX): SeenLine[][] =>
    clustersOf(
      own,
      (a, b) =>
        across(boxOf(a), boxOf(b)) < -0.5 * heightOf(a.extent) &&
        along(boxOf(a), boxOf(b)) < FURTHEST_STEP * heightOf(a.extent),
    );
  const having = (role: SeenLine["role"], angle: number): SeenLine[] =>
    lines.filter((line) => line.role === role && Math.abs(line.angle) === angle);
  const [level, hanging, stacked] = [having("x-tick", 0), having("x-tick", 90), having("y-tick", 0)];
  const ticks = new Set([...level, ...hanging, ...stacked]);
  return [
    ...lines.filter((line) => !ticks.has(line)),
    ...rowsOf(level, gapY, gapX).map(evenlySpaced).flatMap(partedAtSlots),
    ...[...rowsOf(hanging, gapY, gapX), ...rowsOf(stacked, gapX, gapY)].flatMap(atOneLength),
  ];
}

/** The bands where a row of labels would have more: in its gaps, and a few steps beyond its ends. */
function vacanciesOf(row: readonly Text[], way: 0 | 1): SeenLine[] {
  const places = row.map(({ centre }) => centre[way]).sort((a, b) => a - b);
  const step = quantile(gapsOf(places), 0.3);
  const [{ angle, role, roles }, height] = [row[0]!, median(row.map((text) => text.height))];
  if (step < 1.3 * height) return [];
  const inner = gapsOf(places).flatMap((gap, index) =>
    listOf(Math.round(gap / step) - 1, (part) => places[index]! + ((part + 1) * gap) / Math.round(gap / step)),
  );
  const outer = [1, 2, 3].flatMap((steps) => [places[0]! - steps * step, places.at(-1)! + steps * step]);
  const usual = unionOf(
    row.map(({ box, centre }) => transformBox(shiftBy(way === 0 ? [-centre[0], 0] : [0, -centre[1]]), box)),
  );
  return [...inner, ...outer].map((place, index) => {
    const box = transformBox(shiftBy(way === 0 ? [place, 0] : [0, place]), usual);
    const extent = boxOfExtent(box, -angle);
    const [, middle] = turned(centreOf(box), angle);
    return {
      angle,
      role,
      roles,
      block: -1e6 - index,
      extent: { ...extent, top: middle - height / 2, bottom: middle + height / 2 },
    };
  });
}

/** The guesses that belong in a row: numbers that fit its scale, or among names those that are plainly written. */
function borneOut(row: readonly Text[], guesses: readonly Text[], way: 0 | 1, plots: readonly Plot[]): Text[] {
  const { height } = row[0]!;
  if (row.filter(({ number }) => number).length < 0.7 * row.length) {
    const isAtPlot = ({ centre }: Text): boolean =>
      plots.some(({ box }) => way === 0 && holds(padded(box, 0, 6 * height), centre));
    return guesses.filter(
      (text) => text.confidence > 0.85 && Math.abs(text.height / height - 1) < 0.3 && isAtPlot(text),
    );
  }
  const anchors = [...row, ...guesses].flatMap((text) =>
    text.number ? { text, pixel: text.centre[way], value: parseNumber(text.number)! } : [],
  );
  const fitting = fitScale(anchors, 0.3 * height + 1)?.inliers.map(({ text }) => text) ?? [];
  const isScale = fitting.length > Math.max(2, row.length / 2);
  const isInRow = ({ centre }: Text): boolean =>
    [-1, 1].every((side) => row.some((other) => side * (other.centre[way] - centre[way]) > 0));
  const hasMisfits = row.some((text) => !fitting.includes(text));
  return guesses.filter(
    (text) =>
      (isScale && fitting.includes(text)) || (hasMisfits && text.number && text.confidence > 0.95 && isInRow(text)),
  );
}

/** The tick labels that were not seen, though they stand where the others' steps put them. */
export async function missedTicks(
  texts: readonly Text[],
  plots: readonly Plot[],
  read: (line: SeenLine) => Promise<Text[]>,
): Promise<Text[]> {
  const missed: Text[] = [];
  const isFree = ({ extent, angle }: SeenLine): boolean => {
    const box = boxOfExtent(extent, angle);
    return texts.every(
      (text) => text.text === "" || gapBetween(text.box, box) > -0.1 * Math.min(widthOf(box), heightOf(box)),
    );
  };
  for (const [way, role] of [
    [0, "x-tick"],
    [1, "y-tick"],
  ] as const) {
    const [across, along] = way === 0 ? [gapY, gapX] : [gapX, gapY];
    const labels = texts.filter(
      (text) => text.role === role && text.text !== "" && text.confidence < 1 && text.angle % 90 === 0,
    );
    const rows = clustersOf(
      labels,
      (a, b) => a.angle === b.angle && across(a.box, b.box) < 0 && along(a.box, b.box) < FURTHEST_STEP * a.height,
    );
    for (const row of rows.filter(({ length }) => length >= 2)) {
      const guesses: Text[] = [];
      for (const line of vacanciesOf(row, way).filter(isFree)) guesses.push(...(await read(line)));
      if (guesses.length > 0)
        missed.push(
          ...borneOut(
            row,
            guesses.filter(({ confidence }) => confidence > 0.5),
            way,
            plots,
          ),
        );
    }
  }
  return missed;
}
