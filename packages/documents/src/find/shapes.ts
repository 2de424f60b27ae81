import {
  type Box,
  type Colour,
  centreOf,
  encloses,
  gapBetween,
  grow,
  heightOf,
  median,
  unionOf,
  widthOf,
} from "@unchart/table";
import { colourAt, differ } from "../raster.ts";
import { type BarSet, barsAmong } from "./bars.ts";
import { type Boxed, boxOfAll, groupsOf } from "./groups.ts";
import type { Label } from "./labels.ts";
import type { Plot } from "./plots.ts";
import { groundOf, LARGEST_GLYPH, type Sheet } from "./sheet.ts";
import { inLine, lengthOf, other, overlapOf, spanOf } from "./spans.ts";

// Charts that print their values need no axis, so these are known by their marks.

/** The rim of a fill is ink, and so is not part of its patch. */
const RIM = 2;
const SPOKES = 120;

/** The labels that stand at the bars' base, and not in boxes of their own, as in a flow chart. */
function namesOf({ box, direction }: BarSet, sheet: Sheet): Label[] {
  return sheet.labels.filter((label) => {
    const gap = direction === "across" ? label.box.top - box.bottom : box.left - label.box.right;
    const reach = direction === "across" ? 3 : 12;
    const isAtBase = gap > -RIM && gap < reach * label.size && overlapOf(label.box, box, direction) > 0;
    return isAtBase && encloses(grow(groundOf(label.box, sheet), 2 * RIM), box);
  });
}

/** With the segments that are stacked on the bars, and the bars that hang on the other side of the base. */
function withStacks({ bars, direction }: BarSet, rectangles: readonly Box[]): Box {
  const all = [...bars];
  for (const bar of all) {
    const isStacked = (box: Box): boolean =>
      inLine(box, bar, direction, RIM) && overlapOf(box, bar, other(direction)) > -3 * RIM && !all.includes(box);
    all.push(...rectangles.filter(isStacked));
  }
  return unionOf(all);
}

export function barPlotsOf(sheet: Sheet): Plot[] {
  const rectangles = sheet.patches
    .filter(({ filled, fullness }) => filled && fullness > 0.75)
    .map(({ box }) => grow(box, RIM));
  const plots = barsAmong(rectangles, 2).flatMap((set) => {
    const box = withStacks(set, rectangles);
    const names = namesOf({ ...set, box }, sheet);
    const size = median(names.map((name) => name.size));
    const isLong = lengthOf(set.box, other(set.direction)) > Math.max(LARGEST_GLYPH, 4 * size);
    const [start, end] = spanOf(box, set.direction);
    return names.length >= 2 && isLong && end - start > 3 * size ? [{ box, axes: [], size }] : [];
  });
  // Groups of bars stand further apart than the bars in them.
  const onOneBase = (a: Plot, b: Plot): boolean =>
    gapBetween(a.box, b.box) < 0 ||
    (gapBetween(a.box, b.box) < 4 * a.size &&
      (Math.abs(a.box.bottom - b.box.bottom) <= RIM || Math.abs(a.box.left - b.box.left) <= RIM));
  return groupsOf(plots, Infinity, onOneBase).map((group) => ({ ...group[0]!, box: boxOfAll(group) }));
}

function ringOf(box: Box, share: number, { raster }: Sheet): Colour[] {
  const [x, y] = centreOf(box);
  return Array.from({ length: SPOKES }, (_, spoke) => {
    const angle = (2 * Math.PI * spoke) / SPOKES;
    const [across, down] = [Math.cos(angle) * widthOf(box), Math.sin(angle) * heightOf(box)];
    return colourAt(raster, x + (share * across) / 2, y + (share * down) / 2);
  });
}

/** A disc or a ring whose colour changes a few times on the way round, and not on the way out. */
function isPie(box: Box, sheet: Sheet): boolean {
  if (widthOf(box) < 1.5 * LARGEST_GLYPH || Math.abs(widthOf(box) / heightOf(box) - 1) > 0.08) return false;
  const [inner, rim, outer] = [0.82, 0.94, 1.08].map((share) => ringOf(box, share, sheet)) as Colour[][];
  const changes = (ring: Colour[]): number => rim!.filter((colour, at) => differ(colour, ring[at]!)).length / SPOKES;
  const onward = changes([...rim!.slice(1), rim![0]!]);
  const hasSlices = rim!.filter((colour) => differ(colour, rim![SPOKES / 3]!)).length >= 3;
  return hasSlices && onward < 0.35 && changes(inner!) < 0.25 && changes(outer!) > 0.85;
}

export function piesOf(sheet: Sheet): Plot[] {
  const slices = sheet.patches.filter(
    ({ box, filled, fullness }) => filled && fullness < 0.9 && widthOf(box) + heightOf(box) > LARGEST_GLYPH,
  );
  // The panel that a pie lies on is a patch too, and holds all the slices.
  const areNeighbours = ({ box: a }: Boxed, { box: b }: Boxed): boolean =>
    gapBetween(a, b) < 6 * RIM && !encloses(grow(a, -3 * RIM), b) && !encloses(grow(b, -3 * RIM), a);
  return groupsOf(slices, 6 * RIM, areNeighbours).flatMap((group) => {
    const box = grow(boxOfAll(group), RIM);
    const labels = sheet.labels.filter((label) => gapBetween(label.box, box) < 0.5 * widthOf(box));
    const size = median(labels.map((label) => label.size));
    return labels.length >= 2 && isPie(box, sheet) ? [{ box, axes: [], size }] : [];
  });
}
