import { svgLabel } from "@unchart/measure";
import { errorBarPath, guidesOf, type Marked, markShape, seriesColours } from "@unchart/review";
import type { Cell, Position, Result } from "@unchart/table";
import sharp from "sharp";

const WIDTH = { least: 1000, most: 2400 };
const GUIDE = "#1d5fd1";
const ERROR_BAR = "#00a152";
const INK = "#111";
const MOST_NAMED = 30;
const KINDS = [
  ["trusted", { trusted: true, source: "measured" }],
  ["only the value trusted", { trusted: false, valueTrusted: true, source: "measured" }],
  ["not trusted", { trusted: false, source: "measured" }],
  ["corrected", { trusted: true, source: "corrected" }],
] as const;

function mark(cell: Marked, [x, y]: Position, colour: string, size: number): string {
  const shape = `transform="translate(${x} ${y})" d="${markShape(cell, size / 4)}"`;
  const outline = `stroke="${cell.trusted ? INK : "#d00"}" stroke-width="${size / (cell.trusted ? 14 : 8)}"`;
  return `<path ${shape} stroke="#fff" stroke-width="${size / 4}"/><path ${shape} fill="${colour}" ${outline}/>`;
}

function drawErrorBar(result: Result, cell: Cell, size: number): string {
  const path = errorBarPath(result, cell, size / 2.5);
  const colour = cell.doubtCodes?.includes("error-bar") ? "#d00" : ERROR_BAR;
  return (
    path &&
    `<path d="${path}" stroke="#fff" stroke-width="${size / 5}"/><path d="${path}" stroke="${colour}" stroke-width="${size / 10}"/>`
  );
}

function drawGuides(result: Result, size: number): string[] {
  return guidesOf(result).guides.flatMap(({ from, to, label }) => [
    `<path d="M${from}L${to}" stroke="${GUIDE}" stroke-width="${size / 20}" stroke-dasharray="${size / 4}"/>`,
    svgLabel(label, [from[0] + size / 4, from[1] - size / 4], GUIDE, size * 0.8),
  ]);
}

/** Below the figure, so that it hides nothing. */
function drawKey(
  { columns, reason }: Result,
  colours: string[],
  width: number,
  top: number,
  size: number,
): [string[], bottom: number] {
  const entries = [
    ...columns.slice(0, MOST_NAMED).map((name, index) => [name.slice(0, 60), KINDS[0][1], colours[index]!] as const),
    ...KINDS.map(([name, cell]) => [name, cell, "#fff"] as const),
  ];
  let [x, y] = [size, top + 1.5 * size];
  if (reason) return [[svgLabel(`Unread: ${reason}`, [x, y], "#d00", size)], y + size];
  const shapes = entries.flatMap(([name, cell, colour], index) => {
    const length = size * (2 + 0.62 * name.length);
    if (x > size && (x + length > width || index === entries.length - KINDS.length)) [x, y] = [size, y + 1.5 * size];
    const start = x;
    x += length;
    return [mark(cell, [start, y - size / 3], colour, size * 1.2), svgLabel(name, [start + size * 0.8, y], INK, size)];
  });
  return [shapes, y + size];
}

export async function drawResult(picture: Uint8Array, result: Result): Promise<Buffer> {
  const { width, height } = result.figure!;
  const data = await sharp(picture).resize(width, height, { fit: "fill" }).toColourspace("srgb").raw().toBuffer();
  const colours = seriesColours(result, { width, height, data });
  const side = Math.max(width, height);
  const zoom = Math.min(Math.max(side, WIDTH.least), WIDTH.most) / side;
  const size = side / 70;
  const [key, bottom] = drawKey(result, colours, width, height, size);
  const errorBars = result.cells.map((cell) => drawErrorBar(result, cell, size));
  const marks = result.cells.flatMap((cell) => (cell.at ? mark(cell, cell.at, colours[cell.columnIndex]!, size) : []));
  const [across, down, whole] = [width, height, bottom].map((length) => Math.max(1, Math.round(length * zoom)));
  const shapes = [...drawGuides(result, size), ...errorBars, ...marks, ...key].join("");
  const svg = `<svg width="${across}" height="${whole}"><g transform="scale(${zoom})">${shapes}</g></svg>`;
  return sharp(picture)
    .resize(across, down, { fit: "fill" })
    .extend({ bottom: whole! - down!, background: "white" })
    .composite([{ input: Buffer.from(svg), unlimited: true }])
    .png()
    .toBuffer();
}
