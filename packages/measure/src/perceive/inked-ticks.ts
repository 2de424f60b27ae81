// A second source of tick labels: the ink just outside a plot. It counts where it makes a fuller scale than the network's.
import {
  type Box,
  centreOf,
  clustersOf,
  gapBetween,
  gapX,
  gapY,
  grow,
  heightOf,
  holds,
  leastBy,
  median,
  overlapShare,
  parseNumber,
  type Raster,
  ROLES,
  runsBy,
  shiftBy,
  transformBox,
  unionOf,
  wholePixels,
  widthOf,
} from "@unchart/table";
import { fitScale } from "../fit.ts";
import { coloursIn, distanceAt, medianColour } from "../pixels/colour.ts";
import { blobsOf } from "../pixels/mask.ts";
import type { SeenLine } from "./bands.ts";
import type { Plot, Text } from "./elements.ts";

type LabelledSide = "left" | "bottom";

const LEGIBLE = 0.8;
const MOST_LABELS = 40;

function stripBeside({ left, top, right, bottom }: Box, side: LabelledSide, height: number): Box {
  return side === "bottom"
    ? { left: left - 3 * height, right: right + 3 * height, top: bottom - height, bottom: bottom + 4 * height }
    : { left: left - 9 * height, right: left + height, top: top - 2 * height, bottom: bottom + 2 * height };
}

/** The boxes of the words in a strip. The axis line is one large piece of ink with its tick marks, and so drops out. */
function wordsIn(raster: Raster, strip: Box, height: number): Box[] {
  const ground = medianColour(coloursIn(raster, strip));
  const width = widthOf(strip);
  const contrasts = new Float32Array(width * heightOf(strip)).map((_, at) =>
    distanceAt(raster, (strip.top + Math.floor(at / width)) * raster.width + strip.left + (at % width), ground),
  );
  const least = Math.max(40, 0.4 * contrasts.reduce((most, contrast) => Math.max(most, contrast), 0));
  const mask = Uint8Array.from(contrasts, (contrast) => Number(contrast > least));
  const pieces = blobsOf(mask, { width, height: heightOf(strip) })
    .map(({ box }) => transformBox(shiftBy([strip.left, strip.top]), box))
    .filter((box) => heightOf(box) < 1.7 * height && widthOf(box) < 6 * height);
  return clustersOf(pieces.slice(0, 10 * MOST_LABELS), (a, b) => gapX(a, b) < 0.5 * height && gapY(a, b) <= 0)
    .map(unionOf)
    .filter((box) => heightOf(box) > 0.55 * height && heightOf(box) < 1.7 * height);
}

/** The row or column of words that is nearest the plot. */
function nearestRow(words: readonly Box[], side: LabelledSide, height: number): Box[] {
  const rows = runsBy(words, (box) => (side === "bottom" ? centreOf(box)[1] : -box.right), 0.5 * height);
  return rows.find(({ length }) => length >= 3)?.slice(0, MOST_LABELS) ?? [];
}

function onScale(texts: readonly Text[], side: LabelledSide): Text[] {
  const anchors = texts.flatMap((text) =>
    text.number && text.confidence > LEGIBLE
      ? { text, pixel: text.centre[side === "bottom" ? 0 : 1], value: parseNumber(text.number)! }
      : [],
  );
  const slack = 0.3 * median(texts.map(({ height }) => height)) + 1;
  return anchors.length < 3 ? [] : (fitScale(anchors, slack)?.inliers.map(({ text }) => text) ?? []);
}

async function withSide(
  raster: Raster,
  texts: readonly Text[],
  plot: Plot,
  side: LabelledSide,
  read: (line: SeenLine) => Promise<Text[]>,
): Promise<readonly Text[]> {
  const isLabel = ({ role, confidence, box, height }: Text): boolean =>
    role.endsWith("tick") && confidence > LEGIBLE && gapBetween(box, plot.box) < 4 * height;
  const height = median(texts.filter(isLabel).map((text) => text.height));
  if (!height) return texts;
  const strip = wholePixels(raster, stripBeside(plot.box, side, height));
  const role = side === "bottom" ? "x-tick" : "y-tick";
  const seen = texts.filter((text) => text.role === role && holds(strip, text.centre));
  const names = seen.filter((text) => isLabel(text) && !text.number && /\p{L}{2}|\d[-/:]\d/u.test(text.text));
  if (
    names.length > 1 ||
    seen.some(({ confidence }) => confidence === 1) ||
    Math.min(widthOf(strip), heightOf(strip)) < 3
  )
    return texts;
  const roles = Object.fromEntries(ROLES.map((each) => [each, Number(each === role)])) as Text["roles"];
  const found: Text[] = [];
  for (const [index, extent] of nearestRow(wordsIn(raster, strip, height), side, height).entries()) {
    const known = leastBy(
      seen.filter((text) => text.angle === 0 && isLabel(text)),
      ({ box }) => -overlapShare(box, extent),
      -0.7,
    );
    found.push(...(known ? [known] : await read({ extent, angle: 0, role, roles, block: -3e6 - index })));
  }
  const labels = onScale(found, side);
  if (labels.length <= Math.max(onScale(seen, side).length, 0.6 * found.length)) return texts;
  const added = labels.filter((text) => !seen.includes(text));
  const isReplaced = (text: Text): boolean =>
    added.some(({ box }) => gapBetween(grow(box, -1), text.box) < 0) || (text.text === "" && seen.includes(text));
  return [...texts.filter((text) => labels.includes(text) || !isReplaced(text)), ...added];
}

export async function withInkedTicks(
  raster: Raster,
  seen: readonly Text[],
  plots: readonly Plot[],
  read: (line: SeenLine) => Promise<Text[]>,
): Promise<readonly Text[]> {
  let texts = seen;
  for (const plot of plots.filter(({ look }) => look !== "pie"))
    for (const side of ["bottom", "left"] as const) texts = await withSide(raster, texts, plot, side, read);
  return texts;
}
