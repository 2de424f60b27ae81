import {
  cutLine,
  type Glyph,
  gapsOf,
  gapX,
  gapY,
  glyphOf,
  type Line,
  letterHeightOf,
  lineOf,
  linesAt,
  splitLine,
} from "@unchart/ocr";
import {
  areaOf,
  type Box,
  boxAround,
  centreOf,
  heightOf,
  median,
  type Position,
  quantile,
  sum,
  unionOf,
  widthOf,
} from "@unchart/table";
import { colourAt, distanceFromBlend } from "../pixels/colour.ts";
import { mergeSpans, middleOf, type Span } from "./lattice.ts";
import { baselineOf, colourOfText, joinPhrases, looksLikeText, type Page, sharesRow } from "./page.ts";
import { spanOf } from "./sides.ts";
import { type Swatch, swatchBeside, swatchWithin } from "./swatch.ts";

/** A name and the sample of ink beside it, which may be an entry of a legend. */
export interface Entry extends Swatch {
  lines: Line[];
}

/** Whether at least `share` of the glyph is the same from left to right, as markers are. */
function isMirrored({ box, xs, ys }: Glyph, share: number): boolean {
  const inked = new Set(xs.map((x, i) => ys[i]! * box.right + x));
  return xs.filter((x, i) => inked.has(ys[i]! * box.right + box.left + box.right - 1 - x)).length >= share * xs.length;
}

/** The line less the dashes, dots and marker at its start, which are a swatch that has passed for text. */
function withoutSample(line: Line): { rest: Line; isStrung: boolean } | undefined {
  const height = letterHeightOf(line);
  const isFlat = ({ box }: Glyph): boolean => heightOf(box) <= 0.42 * height + 0.5;
  const gaps = gapsOf(line);
  const usualGap = median(gaps.map(([from, to]) => to - from));
  for (const [from, to] of gaps.filter(([start]) => start < line.box.left + 6 * height).reverse()) {
    const [head, rest] = cutLine(line, [(from + to) / 2]) as [Line, Line];
    const tall = head.glyphs.filter((glyph) => !isFlat(glyph));
    const [marker] = tall.sort((a, b) => b.xs.length - a.xs.length);
    const isWide = marker && widthOf(marker.box) > 1.6 * heightOf(marker.box);
    const isMarker =
      !marker ||
      (tall.every(({ box }) => gapX(box, marker.box) < 0) &&
        (isWide
          ? isMirrored(marker, 0.6)
          : widthOf(marker.box) >= 0.8 * heightOf(marker.box) && isMirrored(marker, 0.7)));
    const [last, before] = [head.glyphs.at(-1)!, head.glyphs.at(-2)];
    const isEquals = before && isFlat(before) && gapX(before.box, last.box) < 0;
    if (!rest || isEquals) continue;
    const endsFlat = isFlat(last) && last.box.bottom < baselineOf(rest) - 0.1 * height;
    const isStrung = endsFlat || isWide === true;
    if (
      (isMarker || (endsFlat && head.glyphs.length - tall.length >= 2 && tall.length <= 2)) &&
      !isFlat(rest.glyphs[0]!) &&
      to - from >= (isStrung ? 0.15 * height : Math.max(0.25 * height, 1.3 * usualGap))
    )
      return { rest, isStrung };
  }
  return undefined;
}

/** Cuts a row of entries before each swatch that has passed for a letter: a dense square, nearer the name after it. */
export function partedAtSwatches(line: Line): Line[] {
  const height = letterHeightOf(line);
  const gaps = gapsOf(line);
  const usualGap = median(gaps.map(([from, to]) => to - from));
  const cuts = gaps.slice(0, -1).filter(([from, to], i) => {
    const [end, next] = gaps[i + 1]!;
    const between = line.glyphs.filter(({ box }) => box.left >= to && box.right <= end);
    const box = unionOf(between.map((glyph) => glyph.box));
    const isSquare = Math.abs(Math.log(widthOf(box) / heightOf(box))) < 0.2 && heightOf(box) >= 0.6 * height;
    return (
      isSquare &&
      sum(between.map(({ xs }) => xs.length)) >= 0.55 * areaOf(box) &&
      next - end >= Math.max(0.25 * height, usualGap + 1) &&
      to - from >= Math.max(0.6 * height, 1.3 * (next - end))
    );
  });
  return cutLine(line, cuts.map(middleOf));
}

/** Two letters or more, by their shapes. A swatch that passes for text has one marker at the most. */
function isWord(page: Page, line: Line): boolean {
  const tall = line.glyphs.filter(({ box }) => heightOf(box) > 0.5 * page.letterHeight);
  const spans = mergeSpans(
    tall.map(({ box }) => spanOf(box, false)),
    -1,
  );
  return (
    spans.length >= 2 ||
    tall.some((glyph) => widthOf(glyph.box) > 1.6 * heightOf(glyph.box) && !isMirrored(glyph, 0.75))
  );
}

/** How far it is from a name to the next word in its row. */
function roomBeside(page: Page, name: Line, direction: number): number {
  const rooms = page.lines
    .filter(({ box }) => gapY(box, name.box) < -0.4 * heightOf(name.box) && direction * (box.left - name.box.left) > 0)
    .flatMap((line) => {
      // What is left of the name's own line, if the name was cut from one.
      const glyphs = line.glyphs.filter(({ box }) => gapX(box, name.box) >= 0);
      const part =
        glyphs.length > 0 && gapX(line.box, name.box) < 0
          ? splitLine(lineOf(glyphs, 0), 0.45 * letterHeightOf(name))
          : [line];
      return glyphs.length === 0 ? [] : part.filter((one) => isWord(page, one) && looksLikeText(page, one));
    })
    .map(({ box }) => gapX(box, name.box));
  return Math.min(...rooms);
}

/** The name with its first letter, where that touches the end of a line swatch and so was taken for part of it. */
function withFirstLetter({ ink }: Page, name: Line, { swatch, shape }: Swatch): Line | undefined {
  const [height, baseline] = [letterHeightOf(name), baselineOf(name)];
  if (shape === "patch" || gapX(swatch, name.box) > 0.7 * height || widthOf(swatch) < 1.2 * height) return undefined;
  const colour = colourOfText([name]);
  const pixels: Position[] = [];
  for (let x = Math.round(swatch.right - 0.95 * height); x < swatch.right; x++) {
    for (let y = Math.max(0, Math.round(baseline - 1.15 * height)); y < baseline; y++) {
      const at = y * ink.raster.width + x;
      if (ink.strokes[at] !== 0 && distanceFromBlend(colourAt(ink.raster, x, y), name.glyphs[0]!.ground, colour) < 60)
        pixels.push([x, y]);
    }
  }
  const offLine = pixels.filter(([, y]) => Math.abs(y + 0.5 - (baseline - 0.45 * height)) > 0.3 * height);
  const box = boxAround(offLine);
  if (offLine.length < 0.4 * height || heightOf(box) + 1 < 0.9 * height || baseline - box.bottom > 2) return undefined;
  const own = pixels.filter(([x]) => x >= box.left);
  return lineOf(
    [
      glyphOf(
        ink,
        own.map(([x]) => x),
        own.map(([, y]) => y),
        false,
      ),
      ...name.glyphs,
    ],
    0,
  );
}

/** The entry that this line would make. */
export function entryOf(page: Page, line: Line, direction: number): Entry | undefined {
  const beside = (name: Line): Entry | undefined => {
    const swatch = swatchBeside(page.raster, name, direction, roomBeside(page, name, direction));
    const fuller = swatch && direction < 0 ? withFirstLetter(page, name, swatch) : undefined;
    if (fuller && name === line) return beside(fuller);
    return swatch && { ...swatch, lines: [name] };
  };
  const whole = beside(line);
  const cut = direction < 0 ? withoutSample(line) : undefined;
  if (!cut || (whole && (whole.shape !== "line" || !cut.isStrung))) return whole;
  return beside(cut.rest) ?? whole;
}

export function boxOfEntry({ swatch, lines }: Entry): Box {
  return unionOf([swatch, ...lines.map(({ box }) => box)]);
}

function isInColumn(a: Entry, b: Entry, height: number): boolean {
  const [one, other] = [a.lines[0]!.box, b.lines[0]!.box];
  const edge = a.swatch.left < one.left ? "left" : "right";
  return (
    Math.abs(one[edge] - other[edge]) <= 0.35 * height + 1 &&
    gapX(a.swatch, b.swatch) < 0 &&
    gapY(one, other) < 7 * height
  );
}

function isInRow(a: Entry, b: Entry, height: number): boolean {
  const isLevel =
    sharesRow(a.lines[0]!, b.lines[0]!) && Math.abs(centreOf(a.swatch)[1] - centreOf(b.swatch)[1]) <= 0.3 * height + 1;
  return isLevel && gapX(boxOfEntry(a), boxOfEntry(b)) < 25 * height;
}

/** Gathers entries that stand in rows and columns with each other. */
export function groupsOf(entries: readonly Entry[], height: number): Entry[][] {
  const isAligned = (a: Entry, b: Entry): boolean =>
    Math.abs(Math.log(letterHeightOf(a.lines[0]!) / letterHeightOf(b.lines[0]!))) < 0.5 &&
    (isInColumn(a, b, height) || isInRow(a, b, height));
  const left = new Set(entries);
  return entries.flatMap((seed) => {
    if (!left.delete(seed)) return [];
    const group = [seed];
    for (const member of group)
      for (const other of left) if (isAligned(member, other) && left.delete(other)) group.push(other);
    return [group];
  });
}

/** The lines of text that start where this entry's name does, made afresh from the glyphs to the right of that place. */
function linesFlushWith(page: Page, glyphs: readonly Glyph[], { lines: [name] }: Entry): Line[] {
  const height = letterHeightOf(name!);
  const slack = 0.35 * height + 1;
  const near = glyphs.filter(
    ({ box }) => box.left >= name!.box.left - Math.min(slack, 2) && gapY(box, name!.box) < 12 * height,
  );
  return joinPhrases(linesAt(near, 0, height), 1.6).filter(
    (line) =>
      line.box.left <= name!.box.left + slack && looksLikeText(page, line) && letterHeightOf(line) < 1.5 * height,
  );
}

/** Whether a line was cut out of longer text, which runs on through this column of swatches. */
function isMidWord(page: Page, line: Line, [left, right]: Span): boolean {
  const height = letterHeightOf(line);
  const before = page.lines
    .filter(
      (other) =>
        other.angle === 0 && sharesRow(other, line) && gapX(other.box, line.box) < height && looksLikeText(page, other),
    )
    .flatMap(({ glyphs }) => glyphs)
    .filter(({ box }) => box.left < line.box.left && heightOf(box) > 0.55 * height);
  return before.length >= 3 || before.some(({ box }) => box.left < left - 2 || box.right > right + 1.5);
}

/** The line swatches of a column are all of one length, so a dashed one that was cut short gets the rest of its dashes. */
function widenLines({ raster }: Page, column: readonly Entry[]): void {
  const lengthy = column.filter(({ shape }) => shape === "line");
  if (lengthy.length === 0) return;
  const left = quantile(
    lengthy.map(({ swatch }) => swatch.left),
    0.25,
  );
  for (const entry of column.filter(({ swatch }) => swatch.left > left + 2)) {
    Object.assign(entry, swatchWithin(raster, entry.lines[0]!, [left - 1, entry.swatch.right]));
  }
}

/** Adds the entries above and below that were missed, and the lines that names wrap onto. */
export function completed(page: Page, group: readonly Entry[], glyphs: readonly Glyph[]): Entry[] {
  const entries = group.map((entry) => ({ ...entry, lines: [...entry.lines] }));
  const seeds = group.filter(
    (entry, i) =>
      entry.swatch.left < entry.lines[0]!.box.left &&
      !group.slice(0, i).some((other) => gapX(other.swatch, entry.swatch) < 0),
  );
  for (const seed of seeds) {
    const height = letterHeightOf(seed.lines[0]!);
    const column = (): Entry[] => entries.filter(({ swatch }) => gapX(swatch, seed.swatch) < 0);
    const { left, right } = unionOf(column().map(({ swatch }) => swatch));
    const distanceOf = ({ box }: Line): number => Math.min(...column().map((entry) => gapY(boxOfEntry(entry), box)));
    for (const line of linesFlushWith(page, glyphs, seed).sort(
      (a, b) => gapY(a.box, seed.swatch) - gapY(b.box, seed.swatch),
    )) {
      if (column().some(({ lines }) => lines.some((own) => sharesRow(own, line))) || distanceOf(line) > 3.2 * height)
        continue;
      const swatch = swatchWithin(page.raster, line, [left - 1, Math.min(right + 1, line.box.left - 1)]);
      const isOwn =
        swatch && (swatch.isJoined ? seed.isJoined : column().every((entry) => gapY(entry.swatch, swatch.swatch) > -2));
      if (isOwn && !isMidWord(page, line, [left, right])) entries.push({ ...swatch, lines: [line] });
    }
    for (const line of linesFlushWith(page, glyphs, seed).sort((a, b) => a.box.top - b.box.top)) {
      if (
        column().some(({ lines }) => lines.some((own) => sharesRow(own, line))) ||
        isMidWord(page, line, [left, right])
      )
        continue;
      column()
        .find(
          ({ lines }) =>
            line.box.top > centreOf(lines.at(-1)!.box)[1] && gapY(line.box, lines.at(-1)!.box) < 0.9 * height,
        )
        ?.lines.push(line);
    }
    widenLines(page, column());
  }
  return entries;
}
