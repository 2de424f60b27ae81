import { type Glyph, gapX, gapY, type Line, letterHeightOf, lineOf, linesAt, splitLine } from "@unchart/ocr";
import { type Box, centreOf, heightOf, quantile, unionOf, widthOf } from "@unchart/table";
import { mergeSpans, type Span } from "./lattice.ts";
import { isMirrored, withFirstLetter, withoutSample } from "./legend-cuts.ts";
import { joinPhrases, looksLikeText, type Page, sharesRow } from "./page.ts";
import { spanOf } from "./sides.ts";
import { type Swatch, swatchBeside, swatchWithin } from "./swatch.ts";

/** A name and the sample of ink beside it, which may be an entry of a legend. */
export interface Entry extends Swatch {
  lines: Line[];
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
