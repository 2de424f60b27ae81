// A forest plot: a row for each study, from the numbers printed in it or else from its marks.
import { type Box, centreOf, listOf, median, pixelOf, runsBy } from "@unchart/table";
import { valueAxesOf } from "../../axes.ts";
import { labelOf } from "../../compose/labels.ts";
import type { Text } from "../../perceive/elements.ts";
import { colourAt, distance } from "../../pixels/colour.ts";
import { inkOf } from "../../pixels/ink.ts";
import type { Mark, Reading } from "../../read/reading.ts";
import type { Scene } from "../../scene.ts";
import { type Estimate, estimatesIn } from "./intervals.ts";

const CONTRAST = 60;
/** Follows the name of a pooled row, as in "Overall (I-squared = 64%, p = 0.03)". */
const HETEROGENEITY = / ?\([^()]*= ?[\d.]+ ?%.*$/;

/** The middle of a row's square or diamond, and the ends of its line. */
function markAt(
  { raster, plot, background, textHeight, covered }: Scene,
  y: number,
): Pick<Mark, "at" | "errorBar"> | undefined {
  const reach = Math.round(0.7 * textHeight);
  const isInk = (x: number, row: number): boolean => distance(colourAt(raster, x, row), background) > CONTRAST;
  const texts = covered.filter(({ top, bottom }) => top < y && bottom > y);
  const columns = listOf(plot.right - plot.left, (step) => Math.floor(plot.left) + step).flatMap((x) => {
    const depth = listOf(2 * reach + 1, (step) => y - reach + step).filter((row) => isInk(x, row)).length;
    // An upright rule runs on through the rows above and below.
    const isRule = listOf(8, (step) => y + (step - 3.5) * 0.6 * textHeight).filter((row) => isInk(x, row)).length >= 5;
    return depth > 0 && !isRule && texts.every(({ left, right }) => x < left - 1 || x > right) ? { x, depth } : [];
  });
  const [own] = runsBy(columns, ({ x }) => x, 0.6 * textHeight).sort((a, b) => b.length - a.length);
  if (!own || own.length < 3) return undefined;
  const deepest = Math.max(...own.slice(1, -1).map(({ depth }) => depth));
  const body = own.slice(1, -1).filter(({ depth }) => depth >= 0.85 * deepest);
  return { at: [median(body.map(({ x }) => x)) + 0.5, y], errorBar: [own[0]!.x, own.at(-1)!.x + 1] };
}

function statedMark(scene: Scene, y: number, stated: Estimate): Omit<Mark, "station"> {
  const scale = valueAxesOf(scene, true)[0]?.scale;
  const { plot, textHeight } = scene;
  const [seen, x] = [markAt(scene, y), scale ? pixelOf(scale, stated.value) : Number.NaN];
  const [low, high] = stated.interval;
  const isInPlot = x > plot.left && x < plot.right;
  const isOnMark = seen && x > seen.errorBar![0] - textHeight && x < seen.errorBar![1] + textHeight;
  // An interval is even about its estimate, or on a log scale, which a misread digit would spoil.
  const isEven = [(number: number): number => number, Math.log].some(
    (on) => Math.abs(on(low) + on(high) - 2 * on(stated.value)) < 0.25 * (on(high) - on(low)) + stated.step,
  );
  const isSound = low <= stated.value && stated.value <= high && (isInPlot ? isOnMark : isEven);
  return {
    at: isInPlot ? [x, y] : (seen?.at ?? [plot.left, y]),
    error: 0,
    stated,
    doubt: isSound ? undefined : "print-disagrees",
  };
}

/** The study's name is the row's first cell, with a year that stands in a column of its own. */
function nameOf(row: readonly Text[], plot: Box): string {
  const [first, second] = row.filter(({ box }) => box.left < centreOf(plot)[0]);
  const hasYear = second && /^\(?(?:19|20)\d\d[a-z]?\)?$/.test(second.text);
  return first && estimatesIn(first.text).length === 0
    ? labelOf(hasYear ? [first, second] : [first]).text.replace(HETEROGENEITY, "")
    : "";
}

export function readForest(scene: Scene): Reading[] {
  const { table, textHeight, plot } = scene;
  const rows = runsBy(table, ({ centre }) => centre[1], 0.45 * textHeight).map((cells) => {
    const row = cells.sort((a, b) => a.box.left - b.box.left);
    const estimates = estimatesIn(row.map(({ text }) => text).join(" "));
    return { y: median(row.map(({ centre }) => centre[1])), label: nameOf(row, plot), stated: estimates.at(-1) };
  });
  const isPrinted = rows.filter(({ stated }) => stated).length >= 2;
  const found = rows.flatMap(({ y, label, stated }) => {
    const seen = isPrinted || y < plot.top || y > plot.bottom - textHeight / 2 ? undefined : markAt(scene, y);
    const mark = stated ? statedMark(scene, y, stated) : seen && { ...seen, error: 1 };
    return mark ? { mark, station: { label, pixel: y } } : [];
  });
  if (found.length < 2) return [];
  const marks = found.map(({ mark }, station) => ({ ...mark, station }));
  const stations = found.map(({ station }) => station);
  return [
    {
      kind: "forest",
      horizontal: true,
      stacked: false,
      rows: "marks",
      stations,
      tracks: [{ kind: "point", colour: [0, 0, 0], marks }],
      drawn: inkOf(scene),
    },
  ];
}
