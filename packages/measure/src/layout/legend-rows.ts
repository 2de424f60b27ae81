import { type Glyph, gapX, type Line, letterHeightOf, lineOf, splitLine } from "@unchart/ocr";
import { type Box, encloses, heightOf, median, unionOf, widthOf } from "@unchart/table";
import { mergeSpans } from "./lattice.ts";
import type { Entry } from "./legend-entries.ts";
import { baselineOf, looksLikeText, type Page, sharesRow } from "./page.ts";
import { spanOf } from "./sides.ts";
import { swatchBeside } from "./swatch.ts";

/** Whether two swatches are of one size and stand as far from their names. */
function isTwin(a: Entry, b: Entry): boolean {
  const sizes = ({ swatch, lines }: Entry): number[] => [
    widthOf(swatch),
    heightOf(swatch),
    gapX(swatch, lines[0]!.box),
  ];
  return sizes(a).every((size, i) => Math.abs(size - sizes(b)[i]!) <= 2 + 0.1 * size);
}

/** A patch is inked all the way down its right side, where letters such as E are open. */
function isClosed({ ink: { contrast, raster } }: Page, { top, right, bottom }: Box): boolean {
  const side = Array.from({ length: bottom - top - 2 }, (_, i) => {
    const end = (top + 1 + i) * raster.width + right;
    return Math.max(...contrast.subarray(end - 3, end));
  });
  return Math.min(...side) >= 0.45 * Math.max(...side);
}

/**
 * Parts a row of a legend afresh, at every patch like the one that `model` has.
 * Where entries are set close, patches pass for letters and the names run together.
 */
function partedLike(page: Page, model: Entry, glyphs: readonly Glyph[]): Entry[] {
  const [name] = model.lines as [Line];
  const height = letterHeightOf(name);
  const row = glyphs.filter(
    ({ box }) => box.top >= name.box.top - 0.4 * height && box.bottom <= baselineOf(name) + 0.5 * height,
  );
  const starts = mergeSpans(
    row.map(({ box }) => spanOf(box, false)),
    Math.max(1, gapX(model.swatch, name.box) - 1.5),
  ).map(([from]) => from);
  const textFrom = (left: number, right: number): Line | undefined => {
    const own = row.filter(({ box }) => box.left >= left && box.right <= right);
    return own.length > 0 ? splitLine(lineOf(own, 0), 1.5 * height)[0] : undefined;
  };
  const found = starts.flatMap((start): Entry[] => {
    const line = textFrom(start, start + 6 * height);
    const swatch = line && looksLikeText(page, line) ? swatchBeside(page.raster, line, -1, Infinity) : undefined;
    if (!line || swatch?.shape !== "patch" || !isTwin({ ...swatch, lines: [line] }, model)) return [];
    const isClear = row.every(
      ({ box }) => box.right > swatch.swatch.left + 2 || gapX(box, swatch.swatch) >= 0.3 * height,
    );
    return isClear && isClosed(page, swatch.swatch) ? [{ ...swatch, lines: [line] }] : [];
  });
  return found.flatMap((entry, i) => {
    const line = textFrom(entry.lines[0]!.box.left, found[i + 1]?.swatch.left ?? Infinity);
    return line ? { ...entry, lines: [line] } : [];
  });
}

/** The group with the entries of its rows that were missed or had run together. */
export function withRowsParted(page: Page, group: readonly Entry[], glyphs: readonly Glyph[]): Entry[] {
  const model = group.find(
    ({ shape, isJoined, swatch, lines }) => shape === "patch" && !isJoined && swatch.left < lines[0]!.box.left,
  );
  if (!model) return [...group];
  const inRow = group.filter(({ lines }) => sharesRow(lines[0]!, model.lines[0]!));
  const parted = partedLike(page, model, glyphs);
  const isNew = (entry: Entry): boolean => inRow.every(({ swatch }) => gapX(swatch, entry.swatch) >= 0);
  if (!parted.some(isNew)) return [...group];
  return [
    ...group.filter((entry) => !inRow.includes(entry) || parted.every(({ swatch }) => gapX(swatch, entry.swatch) >= 0)),
    ...parted,
  ];
}

/** Drops entries whose swatch is unlike the rest. One that follows a name closely is the rest of that name. */
export function withoutMisfits(group: readonly Entry[], glyphs: readonly Glyph[]): Entry[] {
  const blocks = group.filter(({ shape }) => shape === "patch");
  if (blocks.length <= 0.5 * group.length) return [...group];
  const width = median(blocks.map(({ swatch }) => widthOf(swatch)));
  const kept = group.filter(({ swatch }) => Math.abs(widthOf(swatch) - width) <= 2 + 0.3 * width);
  return kept.map((entry) => {
    const [name, ...wraps] = entry.lines as [Line, ...Line[]];
    const rest = group.find(
      (other) =>
        !kept.includes(other) &&
        sharesRow(other.lines[0]!, name) &&
        other.swatch.left > name.box.left &&
        gapX(other.swatch, name.box) < 1.5 * letterHeightOf(name),
    );
    const span = rest && unionOf([name.box, rest.lines[0]!.box]);
    return span
      ? {
          ...entry,
          lines: [
            lineOf([...new Set([...name.glyphs, ...glyphs.filter(({ box }) => encloses(span, box))])], 0),
            ...wraps,
          ],
        }
      : entry;
  });
}
