import { type Glyph, gapX, gapY, isShape, type Line, letterHeightOf, linesAt } from "@unchart/ocr";
import { type Colour, centreOf, gapBetween, heightOf, mean, widthOf } from "@unchart/table";
import { distance } from "../pixels/colour.ts";
import { overlapOf, type Span } from "./lattice.ts";
import { type Entry, groupsOf } from "./legend-entries.ts";
import { glyphsAlong, nameWithin, wrappedNames } from "./legend-names.ts";
import {
  isInitial,
  isInRow,
  isSwatchOf,
  type Pattern,
  patternOf,
  type Slot,
  slotOf,
  windowAt,
} from "./legend-pattern.ts";
import { colourOfText, looksLikeText, type Page, sharesRow } from "./page.ts";
import { isTwin, type Strip, stripMiddleOf, stripOf, swatchWithin } from "./swatch.ts";

/** The swatches in a slot's row, itself among them. */
function rowThrough(pattern: Pattern, slot: Slot): Slot[] {
  const { strip } = slot;
  const row = glyphsAlong(strip, pattern.glyphs);
  const slots = [slot];
  for (const { box } of row) {
    const start = box.left;
    const isFirst = row.every((other) => other.box.left >= start || other.box.right < start);
    if (!isFirst || heightOf(box) < 0.4 * strip.height) continue;
    const found = swatchWithin(strip, windowAt(pattern, start));
    if (!found || slots.some(({ swatch }) => gapX(swatch, found.swatch) < 0)) continue;
    const before = row.filter(
      (other) => other.box.left < found.swatch.left - 1 && heightOf(other.box) > 0.45 * strip.height,
    );
    const blank = found.swatch.left - Math.max(...before.map((other) => other.box.right));
    const isLevel = Math.abs(centreOf(found.swatch)[1] - centreOf(slot.swatch)[1]) <= 0.25 * strip.height + 0.5;
    if (isLevel && isSwatchOf(pattern, { ...found, strip, start }, blank)) slots.push({ ...found, strip, start });
  }
  return slots;
}

/** The rows of text that start where a slot's name does, from the top down, made afresh from the glyphs. */
function rowsFlushWith({ page, glyphs, height, window, ink }: Pattern, { start, swatch }: Slot): Line[] {
  // A small bold capital is as solid as a marker.
  const isInitialLike = ({ box, colour }: Glyph): boolean => box.left <= start + 2 && distance(colour, ink) < 40;
  const near = glyphs
    .filter(({ box }) => box.left >= start - 2 && box.left < start + 12 * height)
    .filter((glyph) => !isShape(glyph, height) || isInitialLike(glyph));
  return linesAt(near, 0, height)
    .filter((line) => line.box.left <= start + 0.35 * height + 1 && looksLikeText(page, line))
    .filter(
      (line) =>
        Math.abs(Math.log(letterHeightOf(line) / height)) < 0.5 &&
        !isMidWord(page, line, [swatch.left, Math.max(swatch.right, start + window[1])]),
    )
    .sort((a, b) => a.box.top - b.box.top);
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

/** The swatches above and below a column's: beside a row of text, or between two rows of one name. */
function restOfColumn(pattern: Pattern, column: readonly Slot[], rows: readonly Line[]): Slot[] {
  const { page, height } = pattern;
  const [seed] = column as [Slot];
  const beside = rows.map((row) => ({ strip: stripOf(page.raster, row), start: row.box.left }));
  const between = beside.slice(1).flatMap(({ strip, start }, i) => {
    const isClose = gapY(rows[i]!.box, rows[i + 1]!.box) < 0.9 * height;
    return isClose ? { start, strip: { ...strip, middle: mean([strip.middle, beside[i]!.strip.middle]) } } : [];
  });
  const [left] = windowAt(pattern, seed.start);
  const found = [...beside, ...between].flatMap((place): Slot[] => {
    const slot = swatchWithin(place.strip, [left, place.start - 1]);
    if (!slot || (slot.shape === "patch" && slot.swatch.left <= Math.round(left) && !seed.isJoined)) return [];
    const isLevel = Math.abs(centreOf(slot.swatch)[1] - place.strip.middle) <= 0.35 * height + 0.5;
    const isOwn = beside.includes(place)
      ? slot.isJoined
        ? seed.isJoined
        : isLevel
      : isLevel && slot.isDrawn && !slot.isJoined;
    return isOwn && !isInitial(pattern, { ...slot, ...place }) ? [{ ...slot, ...place }] : [];
  });
  const slots = [...column];
  const distanceOf = ({ strip }: Slot): number =>
    Math.min(...slots.map((slot) => Math.abs(slot.strip.middle - strip.middle)));
  for (const slot of found.sort((a, b) => distanceOf(a) - distanceOf(b))) {
    const isNew = slot.isJoined
      ? distanceOf(slot) > 0.8 * height
      : slots.every(({ swatch }) => gapY(swatch, slot.swatch) > -2);
    if (isNew && distanceOf(slot) > 0.8 * height && distanceOf(slot) < (slot.isDrawn ? 7 : 4.5) * height)
      slots.push(slot);
  }
  return slots.slice(column.length);
}

/** Each column begins with the slot whose name starts furthest left. */
function columnsOf(slots: readonly Slot[]): Slot[][] {
  const columns: Slot[][] = [];
  for (const slot of [...slots].sort((a, b) => a.start - b.start)) {
    const column = columns.find(([first]) => gapX(first!.swatch, slot.swatch) < 0);
    if (column) column.push(slot);
    else columns.push([slot]);
  }
  return columns;
}

/** The entries of a column. Each name runs up to the next swatch in its row. */
function entriesOf(pattern: Pattern, column: Slot[], slots: readonly Slot[]): Entry[] {
  const { page, glyphs, height, ink } = pattern;
  const start = Math.max(column[0]!.swatch.right, column[0]!.start - 0.35 * height);
  const nameAlong = (strip: Strip, colour: Colour): Line | undefined => {
    const next = slots.filter(
      (slot) => slot.swatch.left > start && Math.abs(slot.strip.middle - strip.middle) < 1.5 * height,
    );
    return nameWithin(
      { ...strip, height: Math.max(strip.height, height) },
      glyphs,
      [start, Math.min(...next.map(({ swatch }) => swatch.left + 1))],
      colour,
    );
  };
  const flush = rowsFlushWith(pattern, column[0]!);
  const unseen = column.filter(({ strip }) =>
    flush.every((row) => Math.abs(stripMiddleOf(row) - strip.middle) > height),
  );
  const rows = [
    ...flush.flatMap((row) => nameAlong(stripOf(page.raster, row), colourOfText([row])) ?? []),
    ...unseen.flatMap(({ strip }) => nameAlong(strip, ink) ?? []),
  ].sort((a, b) => a.box.top - b.box.top);
  column.sort((a, b) => a.strip.middle - b.strip.middle);
  const names = wrappedNames(
    rows,
    column.map(({ strip }) => strip.middle),
    height,
  );
  return column.flatMap(({ strip, start: own, ...swatch }, i) => {
    // A dashed line may have been cut short, so it is taken again at the length of the others.
    const isShort =
      swatch.shape !== "patch" && pattern.model.shape === "line" && swatch.swatch.left > own + pattern.window[0] + 2;
    const whole = isShort ? swatchWithin(strip, windowAt(pattern, own)) : undefined;
    return names[i]!.length > 0 ? { ...(whole ?? swatch), lines: names[i]! } : [];
  });
}

/**
 * The whole legend of which these entries are a part. Its rows and columns are searched for swatches set as the
 * model's is, and the names are then taken afresh from between the swatches.
 */
export function grownLegend(page: Page, group: readonly Entry[], model: Entry, glyphs: readonly Glyph[]): Entry[] {
  const pattern = patternOf(page, glyphs, group, model);
  const { height, ink } = pattern;
  const slots = [slotOf(page, model)];
  const add = (found: readonly Slot[]): void => {
    const claimOf = ({ swatch, start }: Slot): Span => [swatch.left, start + 0.5 * height];
    const isRival = (a: Slot, b: Slot): boolean => overlapOf(claimOf(a), claimOf(b)) > 0 && isInRow(a, b);
    for (const slot of found) if (!slots.some((other) => isRival(other, slot))) slots.push(slot);
  };
  const seen = group
    .filter(
      ({ swatch, lines: [name] }) =>
        widthOf(name!.box) > 0.5 * height && gapX(swatch, name!.box) >= -pattern.window[1] - 0.5 * height - 1,
    )
    .map((entry) => slotOf(page, entry));
  add(seen.filter((slot) => isTwin(slot, model) && (slot.shape !== "marker" || distance(slot.colour, ink) > 70)));
  for (let count = 0, round = 0; count < slots.length && round < 3; round++) {
    count = slots.length;
    for (const column of columnsOf(slots)) add(restOfColumn(pattern, column, rowsFlushWith(pattern, column[0]!)));
    const firsts = slots.filter((slot, i) => !slots.slice(0, i).some((other) => isInRow(other, slot)));
    const rows = model.isDrawn
      ? firsts.sort((a, b) => a.swatch.top - b.swatch.top).map((slot) => rowThrough(pattern, slot))
      : [];
    // A legend fills its first row before any other.
    if (rows[0] && rows[0].length > 1) add(rows.flat());
  }
  const isSure = ({ swatch, shape, colour, isDrawn, start }: Slot): boolean =>
    !model.isDrawn ||
    slots.some((slot) => Math.abs(slot.start - start) <= 0.35 * height + 1) ||
    (distance(colour, ink) > 70 && Math.abs(Math.log(widthOf(swatch) / widthOf(model.swatch))) < 0.4) ||
    (widthOf(swatch) > 1.5 * height &&
      ((isDrawn && shape === "line") || Math.abs(widthOf(swatch) / widthOf(model.swatch) - 1) < 0.15));
  const isAstray = ({ swatch, start }: Slot): boolean =>
    slots.some((slot) => gapX(slot.swatch, swatch) < 0 && Math.abs(slot.start - start) > 0.35 * height + 1);
  add(
    seen
      .filter((slot) => isSure(slot) && !isAstray(slot) && !isInitial(pattern, slot))
      .sort((a, b) => widthOf(b.swatch) - widthOf(a.swatch)),
  );
  const entries = columnsOf(slots).flatMap((column) => entriesOf(pattern, column, slots));
  return (
    groupsOf(entries, height).find((near) => near.some(({ swatch }) => gapBetween(swatch, model.swatch) < 0)) ?? []
  );
}
