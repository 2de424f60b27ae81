import { boxOfExtent, type InkedLine, lineIn } from "@unchart/ocr";
import {
  applyTransform,
  type Box,
  centreOf,
  gapBetween,
  groupBy,
  grow,
  heightOf,
  holds,
  invert,
  isGarbled,
  type LayerWord,
  leastBy,
  listOf,
  overlapShare,
  type Position,
  padded,
  parseNumber,
  type Raster,
  ROLES,
  type Transform,
  transformBox,
  turnAngle,
  turned,
  unionOf,
  widthOf,
  zoomOf,
} from "@unchart/table";
import { coloursIn, distance } from "../pixels/colour.ts";
import { monthOf } from "../time/labels.ts";
import { faintLinesIn, rolesAt, type SeenLine } from "./bands.ts";
import type { Plot, Text } from "./elements.ts";
import { withInkedTicks } from "./inked-ticks.ts";
import type { Maps } from "./network.ts";
import { joinedAtSigns } from "./signs.ts";
import { missedTicks } from "./tick-rows.ts";

/** How a caption or a source note starts. Other prose is not read. */
export const NOTE_START =
  /^(?:(?:text )?fig(?:ure|ura|\.|\b)|chart\b|exhibit\b|graph(?:ique)?\b|abb(?:ildung|\.)|gr[aá]fico|sources? ?:|quellen? ?:|fuentes? ?:)/i;

/** What a row of markers reads as. */
const MARKERS = /^(?:[oO0°θΘ-]{4,}|[xX×]{4,}|\+{4,})$/;
const SOURCE = /^(?:sources?|notes?|quellen?|fuentes?) ?:/i;
const ONLY_PROSE = Object.fromEntries(ROLES.map((role) => [role, Number(role === "prose")])) as Text["roles"];

const SURELY_PROSE = 0.9;
const MOST_NOTE_LINES = 4;
const MOST_READ = 1500;

export function asProse(text: Text): Text {
  return { ...text, role: "prose", roles: ONLY_PROSE };
}

export function moveLayerWord(word: LayerWord, transform: Transform): LayerWord {
  return {
    ...word,
    box: transformBox(transform, word.box),
    angle: turnAngle(transform, word.angle),
    centre: applyTransform(transform, word.centre),
    height: zoomOf(transform) * word.height,
    parts: word.parts?.map((part) => moveLayerWord(part, transform)),
  };
}

function lengthOf({ box, angle, height }: LayerWord): number {
  const [cos, sin] = turned([1, 0], angle).map(Math.abs) as Position;
  return cos > sin ? (widthOf(box) - height * sin) / cos : (heightOf(box) - height * cos) / sin;
}

function lineUnder(lines: readonly SeenLine[], { centre, angle, height }: LayerWord): SeenLine | undefined {
  const away = (line: SeenLine): number => {
    const [x, y] = turned(centre, line.angle);
    return holds(padded(line.extent, 0.3 * height, 0.35 * height), [x, y])
      ? Math.abs(y - (line.extent.top + line.extent.bottom) / 2)
      : Infinity;
  };
  return leastBy(lines, (line) => away(line) + (line.angle === angle ? 0 : height));
}

/** Pieces of the layer as one line. A change of size or level marks a subscript, which takes no space. */
function joined(pieces: readonly LayerWord[]): LayerWord {
  const { angle } = pieces[0]!;
  const spans = pieces
    .map((word) => ({
      word,
      from: turned(word.centre, angle)[0] - lengthOf(word) / 2,
      to: turned(word.centre, angle)[0] + lengthOf(word) / 2,
    }))
    .sort((a, b) => a.from - b.from);
  const main = leastBy(pieces, ({ height }) => -height)!;
  const text = spans.map(({ word, from }, index) => {
    const last = spans[index - 1];
    const isRaised =
      word.height < 0.9 * main.height &&
      turned(word.centre, angle)[1] < turned(main.centre, angle)[1] - 0.2 * main.height;
    if (last && isRaised && /10$|^2$/.test(last.word.text) && /^[-−+]?\d/.test(word.text)) return `^${word.text}`;
    // Bold type is sometimes faked by printing twice.
    if (last?.word.text === word.text && Math.abs(from - last.from) < 0.2 * main.height) return "";
    return last && from - last.to > 0.28 * main.height ? ` ${word.text}` : word.text;
  });
  const centre = turned([(spans[0]!.from + spans.at(-1)!.to) / 2, turned(main.centre, angle)[1]], -angle);
  return { ...main, text: text.join(""), box: unionOf(pieces.map(({ box }) => box)), centre };
}

/** How many labels have run together in this text, if each of its words is a whole number or month, and all are of one sort. */
function labelsIn(text: string, role: Text["role"]): number {
  const words = text.split(" ");
  // A space may group thousands, but those of a tick label end in 0.
  const isOne =
    (parseNumber(text) !== undefined && !(role === "x-tick" && / \d\d[1-9]$/.test(text))) || /^\d\d? \d{4}$/.test(text);
  return !isOne &&
    (words.every((word) => parseNumber(word) !== undefined) ||
      words.every((word) => monthOf(word.replace(/\.$/, "")) > 0))
    ? words.length
    : 1;
}

/** A file may hold text that is covered, clipped away or printed over by other text. */
function isShown(raster: Raster, word: LayerWord, later: readonly LayerWord[]): boolean {
  const colours = coloursIn(raster, word.box);
  const isPrintedOver = later.some(
    (other) => other.text.length > 3 && other.text !== word.text && overlapShare(other.box, word.box) > 0.75,
  );
  return !isPrintedOver && colours.some((colour) => distance(colour, colours[0]!) > 15 || colours.length < 30);
}

/** The layer's runs as lines. Tick labels that were typed as one run are parted, and a label's pieces are joined. */
function layerLines(layer: readonly LayerWord[], lines: readonly SeenLine[]): { word: LayerWord; line?: SeenLine }[] {
  const placed = layer.flatMap((word) => {
    const near = lines.filter(({ extent, angle }) => gapBetween(boxOfExtent(extent, angle), word.box) < 0);
    const groups = groupBy(word.parts ?? [], (part) => lineUnder(near, part));
    const own = groups.map(([part]) => lineUnder(near, part!));
    const areLabels = own.length > 1 && own.every((line) => !line || ["x-tick", "value", "y-tick"].includes(line.role));
    const line = lineUnder(near, word) ?? own.find(Boolean);
    if (line && ["x-tick", "value"].includes(line.role) && labelsIn(word.text, line.role) > 1)
      return word.parts!.map((part) => ({ word: part, line: { ...line } }));
    if (areLabels) return groups.map((parts, index) => ({ word: joined(parts), line: own[index] }));
    return { word, line };
  });
  return groupBy(placed, ({ word, line }) => (line?.angle === word.angle ? line : word)).flatMap((group) => {
    const words = group.map(({ word }) => word);
    const areAsTall = words.every(({ height }) => Math.abs(height / words[0]!.height - 1) < 0.1);
    const areApart = words.every(
      (word, index) => index === 0 || gapBetween(word.box, words[index - 1]!.box) > 0.25 * word.height,
    );
    const areNumbers =
      areAsTall &&
      (words.every(({ text }) => parseNumber(text) !== undefined) || (areApart && group[0]!.line?.role === "x-tick"));
    return group.length === 1 || areNumbers ? group : { word: joined(words), line: group[0]!.line };
  });
}

function rolesAlong({ texts }: Maps, word: LayerWord): Pick<Text, "role" | "roles"> {
  const cells = listOf(5, (index) => {
    const [dx, dy] = turned([((index - 2) * lengthOf(word)) / 6, 0], -word.angle);
    const [x, y] = applyTransform(invert(texts.toPicture), [word.centre[0] + dx, word.centre[1] + dy]);
    return (
      Math.min(texts.height - 1, Math.max(0, Math.floor(y))) * texts.width +
      Math.min(texts.width - 1, Math.max(0, Math.floor(x)))
    );
  });
  return rolesAt(texts, cells);
}

function unreadText({ extent, angle, role, roles, block }: SeenLine): Text {
  const centre = turned([(extent.left + extent.right) / 2, (extent.top + extent.bottom) / 2], -angle);
  const box = boxOfExtent(padded(extent, 0, 0.25 * heightOf(extent)), angle);
  return {
    text: "",
    confidence: 0,
    box,
    angle,
    centre,
    length: widthOf(extent),
    height: heightOf(extent),
    colour: [0, 0, 0],
    role,
    roles,
    block,
  };
}

/** The other ways that a band may run. Short text looks much the same at any quarter turn. */
function otherWays(seen: SeenLine): SeenLine[] {
  const { extent, angle } = seen;
  const isShort = widthOf(extent) < 2.3 * heightOf(extent) && seen.role.endsWith("tick");
  const angles =
    angle % 90 !== 0
      ? []
      : isShort
        ? [0, 90].filter((other) => other !== angle)
        : angle === 0
          ? []
          : [angle - 180 * Math.sign(angle)];
  const square = angles.map((other) => ({
    ...seen,
    angle: other,
    extent: boxOfExtent(boxOfExtent(extent, angle), -other),
  }));
  const [x, y] = turned(turned(centreOf(extent), -angle), 45);
  const slanted = { ...seen, angle: 45, extent: grow({ left: x, right: x, top: y, bottom: y }, heightOf(extent) / 2) };
  return isShort && seen.role === "x-tick" && angle !== 45 ? [...square, slanted] : square;
}

async function readText(raster: Raster, guess: SeenLine): Promise<Text[]> {
  const readAs = async (seen: SeenLine): Promise<{ text: Text; inked: InkedLine } | undefined> => {
    const inked = lineIn(raster, seen);
    if (!inked) return undefined;
    const { box, centre, extent, colour } = inked;
    return {
      inked,
      text: { ...unreadText(seen), box, centre, colour, length: widthOf(extent), ...(await inked.read()) },
    };
  };
  const merit = (read?: { text: Text }): number =>
    read ? read.text.confidence + (/^-?[\d.]+$/.test(read.text.text) ? 0.1 : 0) : 0;
  let best = await readAs(guess);
  for (const way of merit(best) < (guess.role === "y-tick" ? 1.02 : 0.8) ? otherWays(guess) : []) {
    const other = await readAs(way);
    if (merit(other) > merit(best) + 0.08) best = other;
  }
  if (!best) return [];
  const { text, inked } = best;
  const parts =
    ["x-tick", "value"].includes(guess.role) && text.angle === guess.angle
      ? inked.cut(labelsIn(text.text, guess.role))
      : [];
  if (parts.length > 1) {
    const read: Text[] = [];
    for (const part of parts) read.push(...(await readText(raster, { ...guess, ...part })));
    return read;
  }
  const mayBeNumber =
    guess.roles["x-tick"] + guess.roles["y-tick"] > 0.1 &&
    text.length < 12 * text.height &&
    (/\d/.test(text.text) || text.text.length <= 3);
  const number = mayBeNumber ? await inked.readNumber() : parseNumber(text.text) === undefined ? undefined : text.text;
  return [{ ...text, height: /[\d\p{Lu}]/u.test(text.text) ? inked.height : text.height, number }];
}

/** The lines of prose that open a caption or a source note, and those that carry them on. */
async function noteLines(raster: Raster, prose: readonly SeenLine[]): Promise<Set<SeenLine>> {
  const notes = new Set<SeenLine>();
  const follows = (above: SeenLine, { extent }: SeenLine): boolean =>
    Math.abs(extent.top - above.extent.bottom - 0.7 * heightOf(extent)) < 0.6 * heightOf(extent) &&
    extent.left < above.extent.right &&
    extent.right > above.extent.left;
  const isStart = (line: SeenLine): boolean =>
    !prose.some(
      (other) => follows(other, line) && widthOf(other.extent) > 0.9 * widthOf(line.extent) && notes.has(other),
    );
  for (const first of prose.filter(({ angle, extent }) => angle === 0 && widthOf(extent) > 4 * heightOf(extent))) {
    if (!isStart(first)) continue;
    const opening = {
      ...first,
      extent: { ...first.extent, right: Math.min(first.extent.right, first.extent.left + 9 * heightOf(first.extent)) },
    };
    if (!NOTE_START.test((await lineIn(raster, opening)?.glance()) ?? "")) continue;
    let line: SeenLine | undefined = first;
    for (let count = 0; line && count < MOST_NOTE_LINES; count++) {
      const above: SeenLine = line;
      notes.add(above);
      line = prose.find((other) => follows(above, other));
    }
  }
  return notes;
}

/** Of the lines that the network only suspects, those that read well, in the size of the others and like no marker. */
async function plainlyWritten(raster: Raster, faint: readonly SeenLine[], known: readonly Text[]): Promise<Text[]> {
  const read: Text[] = [];
  const isFree = (box: Box): boolean => known.every((text) => gapBetween(text.box, box) > 0);
  for (const line of faint.filter(({ extent }) => isFree(extent))) read.push(...(await readText(raster, line)));
  return read.filter(
    ({ text, confidence, height, box, role }) =>
      confidence > 0.95 &&
      (role.endsWith("tick") ? /[\p{L}\d]/u : /[1-9]|\p{L}{3}/u).test(text) &&
      isFree(box) &&
      known.some((other) => other.role === role && Math.abs(other.height / height - 1) < 0.15),
  );
}

/** Every line of text with its role: from the text layer where that has it, else read from the pixels if it is near a plot. */
export async function textsIn(
  raster: Raster,
  maps: Maps,
  lines: readonly SeenLine[],
  layer: readonly LayerWord[],
  near: readonly Box[],
  plots: readonly Plot[],
): Promise<Text[]> {
  const legible = layer.filter(
    (word, index) => !isGarbled(word) && (word.text.length > 50 || isShown(raster, word, layer.slice(index + 1))),
  );
  const written = layerLines(legible, lines);
  const texts = written.map(({ word, line }, index): Text => {
    const { parts: _, ...rest } = word;
    const number = parseNumber(word.text) === undefined ? undefined : word.text;
    const { role, roles } = line ?? rolesAlong(maps, word);
    return { ...rest, number, length: lengthOf(word), role, roles, block: line?.block ?? -1 - index };
  });
  const isWritten = ({ extent, angle }: SeenLine): boolean => {
    const core = boxOfExtent(padded(extent, -0.3 * widthOf(extent), -0.4 * heightOf(extent)), angle);
    return legible.some(
      ({ box, angle: own, centre }) =>
        (gapBetween(box, core) < 0 || holds(extent, turned(centre, angle))) &&
        (own % 90 === 0 || Math.abs(own - angle) < 20),
    );
  };
  // Where the labels are in the text layer, a lone letter that is not is a marker.
  const shortest = texts.filter(({ role }) => role.endsWith("tick")).length >= 4 ? 1.7 : 0;
  const isPictured = (line: SeenLine): boolean =>
    widthOf(line.extent) > shortest * heightOf(line.extent) &&
    !isWritten(line) &&
    near.some((box) => gapBetween(box, boxOfExtent(line.extent, line.angle)) < 0);
  const pictured = lines.filter(isPictured);
  const notes = await noteLines(
    raster,
    pictured.filter(({ role }) => role === "prose"),
  );
  for (const line of pictured.slice(0, MOST_READ)) {
    const isShort = widthOf(line.extent) < 7 * heightOf(line.extent);
    const isCell =
      line.angle === 0 &&
      plots.some(
        ({ look, box }) =>
          ["forest", "boxes"].includes(look) &&
          line.extent.bottom > box.top - 2 * heightOf(line.extent) &&
          line.extent.top < box.bottom,
      );
    const read =
      line.roles.prose < (isShort ? 0.98 : SURELY_PROSE) || notes.has(line) || isCell
        ? await readText(raster, line)
        : [unreadText(line)];
    texts.push(...read.filter(({ text }) => !MARKERS.test(text.replaceAll(" ", ""))));
  }
  const faint = faintLinesIn(maps).filter((line) => line.angle === 0 && line.role !== "prose" && isPictured(line));
  texts.push(...(await plainlyWritten(raster, faint, texts)));
  const read = (line: SeenLine): Promise<Text[]> => readText(raster, line);
  texts.push(...(await missedTicks(texts, plots, read)));
  return (await withInkedTicks(raster, await joinedAtSigns(texts, read), plots, read)).map((text) =>
    SOURCE.test(text.text) ? asProse(text) : text,
  );
}
