import type { Band } from "@unchart/ocr";
import {
  applyTransform,
  type Box,
  boxAround,
  clustersOf,
  gapX,
  gapY,
  grow,
  heightOf,
  leastBy,
  listOf,
  mean,
  type Position,
  ROLES,
  type Role,
  sum,
  transformBox,
  turned,
  unionOf,
  widthOf,
  zoomOf,
} from "@unchart/table";
import { type Blob, blobsOf } from "../pixels/mask.ts";
import { MASKS, type Maps, meanSoftmax, type Planes, plane } from "./network.ts";

/** A line of text as the network sees it, before its ink is found or read. */
export interface SeenLine extends Band {
  roles: Record<Role, number>;
  role: Role;
  block: number;
}

/** The share of a line's height that its mask leaves free at each end. */
const TRIM = 0.2;
const MOST_LINES = 3000;
const MOST_FAINT_LINES = 60;
/** As a logit. */
const FAINTEST = -3;

export function maskOf(masks: Planes, name: (typeof MASKS)[number], leastLogit = 0): Uint8Array {
  const logits = plane(masks, MASKS.indexOf(name));
  const mask = new Uint8Array(logits.length);
  for (let at = 0; at < mask.length; at++) if (logits[at]! > leastLogit) mask[at] = 1;
  return mask;
}

/** The roles' probabilities over these cells of the map of texts. */
export function rolesAt(texts: Planes, cells: readonly number[]): Pick<SeenLine, "role" | "roles"> {
  const shares = meanSoftmax(texts, 0, ROLES.length, cells);
  const roles = Object.fromEntries(ROLES.map((role, index) => [role, shares[index]!])) as Record<Role, number>;
  return { roles, role: ROLES[shares.indexOf(Math.max(...shares))]! };
}

/** Level and upright text is taken to be exactly so. A long line shows its slant better by its shape. */
function angleOf(guess: number, points: readonly Position[], height: number, role: Role): number {
  const [meanX, meanY] = [0, 1].map((way) => mean(points.map((point) => point[way]!)));
  const moment = (of: (x: number, y: number) => number): number =>
    mean(points.map(([x, y]) => of(x - meanX!, y - meanY!)));
  const [difference, product] = [moment((x, y) => x * x - y * y), moment((x, y) => 2 * x * y)];
  const axis = (-Math.atan2(product, difference) * 90) / Math.PI;
  const length = Math.sqrt(12 * Math.hypot(difference, product)) / height;
  const isLong = length > 2.5;
  const angle = isLong ? axis + 180 * Math.round((guess - axis) / 180) : guess;
  const square = 90 * Math.round(angle / 90) + 0;
  return Math.abs(angle - square) < (role === "y-tick" ? 46 : isLong ? 2.5 + 22 / length : 15)
    ? square === -180
      ? 180
      : square
    : Math.round(angle);
}

function lineOf({ masks, texts }: Maps, { pixels }: Blob, block: number): SeenLine {
  const places = pixels.map((at): Position => [at % masks.width, Math.floor(at / masks.width)]);
  const cells = places.map(([x, y]) => (y >> 1) * texts.width + (x >> 1));
  const [cos, sin, logHeight] = [0, 1, 2].map((index) => {
    const values = plane(texts, ROLES.length + index);
    return sum(cells.map((cell) => values[cell]!)) / cells.length;
  });
  const cell = zoomOf(masks.toPicture);
  const height = (8 * Math.exp(logHeight!) * cell) / masks.stride;
  const points = places.map(([x, y]) => applyTransform(masks.toPicture, [x + 0.5, y + 0.5]));
  const sample = cells.filter((_, index) => index % Math.ceil(cells.length / 40) === 0);
  const roles = rolesAt(texts, sample);
  const angle = angleOf((Math.atan2(sin!, cos!) * 180) / Math.PI, points, height, roles.role);
  const along = points.map((point) => turned(point, angle));
  const { left, right } = grow(boxAround(along), cell / 2 + TRIM * height);
  const middle = mean(along.map(([, y]) => y));
  return {
    extent: { left, right, top: middle - height / 2, bottom: middle + height / 2 },
    angle,
    block,
    ...roles,
  };
}

export function linesIn(maps: Maps): SeenLine[] {
  const { masks } = maps;
  const [lines, blocks] = [maskOf(masks, "line"), maskOf(masks, "block")];
  const blockAt = new Int32Array(lines.length);
  for (let at = 0; at < lines.length; at++) blocks[at]! |= lines[at]!;
  for (const [index, { pixels }] of blobsOf(blocks, masks).entries()) for (const at of pixels) blockAt[at] = index;
  const blobs = blobsOf(lines, masks, false)
    .filter(({ pixels }) => pixels.length >= 2)
    .slice(0, MOST_LINES);
  const swatches = swatchesIn(maps);
  const seen = blobs.flatMap((blob) => cutAt(swatches, lineOf(maps, blob, blockAt[blob.pixels[0]!]!)));
  const tilted = seen.filter(({ angle }) => angle !== 0);
  return [...seen.filter(({ angle }) => angle === 0), ...clustersOf(tilted, arePieces).map(joined)];
}

/** Where the network only suspects text, as it may a lone character. */
export function faintLinesIn(maps: Maps): SeenLine[] {
  const logits = plane(maps.masks, MASKS.indexOf("line"));
  return blobsOf(maskOf(maps.masks, "line", FAINTEST), maps.masks, false)
    .filter(({ pixels }) => pixels.length >= 3 && pixels.filter((at) => logits[at]! > 0).length < 2)
    .slice(0, MOST_FAINT_LINES)
    .map((blob, index) => lineOf(maps, blob, -2e6 - index));
}

/** A small swatch close to its name may pass for a letter too. */
function cutAt(swatches: readonly Box[], line: SeenLine): SeenLine[] {
  const { extent, angle, role } = line;
  const within =
    angle === 0 && !role.endsWith("tick")
      ? swatches.filter((box) => gapX(box, extent) < -1 && gapY(box, extent) < -0.4 * heightOf(extent))
      : [];
  const ends = [
    extent.left,
    ...within.sort((a, b) => a.left - b.left).flatMap(({ left, right }) => [left - 1, right + 1]),
    extent.right,
  ];
  return listOf(within.length + 1, (part) => ({
    ...line,
    extent: { ...extent, left: ends[2 * part]!, right: ends[2 * part + 1]! },
  })).filter((part) => within.length === 0 || widthOf(part.extent) > 0.6 * heightOf(extent));
}

/** Turned text is seen less surely, and its band may break at a space. */
function arePieces(a: SeenLine, b: SeenLine): boolean {
  const height = heightOf(a.extent);
  return (
    a.angle === b.angle &&
    a.role !== "y-tick" &&
    gapY(a.extent, b.extent) < -0.55 * height &&
    gapX(a.extent, b.extent) < 0.9 * height
  );
}

/** Pieces of one line as a whole. */
export function joined(pieces: readonly SeenLine[]): SeenLine {
  const longest = leastBy(pieces, ({ extent }) => -widthOf(extent))!;
  const { left, right } = unionOf(pieces.map(({ extent }) => extent));
  return { ...longest, extent: { ...longest.extent, left, right } };
}

export function swatchesIn({ masks }: Maps): Box[] {
  return blobsOf(maskOf(masks, "swatch", -0.5), masks, false)
    .filter(({ pixels }) => pixels.length >= 2)
    .map(({ box }) => transformBox(masks.toPicture, grow(box, 0.4)));
}
