import { type Box, centreOf, groupBy, grow, leastBy, mean, runsBy, type Statistic, widthOf } from "@unchart/table";
import { assign } from "../../assign.ts";
import { valueAxesOf, xAxisOf } from "../../axes.ts";
import { inkOf } from "../../pixels/ink.ts";
import { type Look, lookDistance, lookOf } from "../../pixels/look.ts";
import type { Mark, Reading, Track } from "../../read/reading.ts";
import { nearestIndex, stationsAt } from "../../read/stations.ts";
import type { Scene } from "../../scene.ts";
import { orient } from "../../spans.ts";
import { type Canvas, canvasOf } from "../canvas.ts";
import { EDGE_ERROR } from "../ground.ts";
import { keysOf, OTHER_SERIES } from "../keys.ts";
import { quartilesOf, whiskerOf } from "./numbers.ts";
import { boxOutlines } from "./outlines.ts";

const MOST_LABELS = 24;

function marksOf(canvas: Canvas, box: Box, station: number, isRising: boolean, textHeight: number): Mark[] {
  const { top, median, bottom, isMedianSeen, hasRival } = quartilesOf(canvas, box);
  const [upper, lower] = ([-1, 1] as const).map((way) => whiskerOf(canvas, box, way, textHeight));
  const heights = [lower?.end ?? bottom, bottom, median, top, upper?.end ?? top];
  const names: Statistic[] = ["min", "q1", "median", "q3", "max"];
  const markAt = (y: number, statistic: Statistic): Mark => ({
    at: orient([centreOf(box)[0], y], canvas.horizontal),
    error: EDGE_ERROR,
    station,
    statistic,
  });
  const isUnclear = [!lower, !isMedianSeen, !isMedianSeen || hasRival, !isMedianSeen, !upper];
  const five = heights.map(
    (y, index): Mark => ({
      ...markAt(y, names[isRising ? index : 4 - index]!),
      doubt: isUnclear[index] ? "mark-unclear" : undefined,
    }),
  );
  // A star or a letter over a whisker looks like an outlier, and outliers hide each other.
  return [
    ...five,
    ...[upper, lower]
      .flatMap((whisker) => whisker?.outliers ?? [])
      .map((y): Mark => ({ ...markAt(y, "outlier"), doubt: "mark-unclear" })),
  ];
}

/** The boxes that share each label, or each box alone where there is a label for each. */
function groupsOf(boxes: readonly Box[], ticks: readonly number[]): Box[][] {
  return boxes.length >= 1.4 * ticks.length && ticks.length > 0
    ? groupBy(boxes, (box) => nearestIndex(ticks, centreOf(box)[0]))
    : boxes.map((box) => [box]);
}

function readWay(scene: Scene, horizontal: boolean): Reading[] {
  const { textHeight } = scene;
  const canvas = canvasOf(scene, horizontal);
  const hasStem = (box: Box): boolean => ([-1, 1] as const).some((way) => whiskerOf(canvas, box, way, textHeight));
  const boxes = boxOutlines(canvas, textHeight, hasStem);
  // A grid line behind a stack of bars runs from one side of the plot to the other.
  const isInPlot = (y = Infinity): boolean => y > canvas.plot.top + canvas.rule && y < canvas.plot.bottom - canvas.rule;
  const haveOneBase = (["top", "bottom"] as const).some((side) =>
    runsBy(boxes, (box) => box[side], 1).some(({ length }) => length > Math.max(1, 0.7 * boxes.length)),
  );
  // A bar with an error bar is a box with one whisker, and no median.
  const isPlain = (box: Box): boolean =>
    ([-1, 1] as const).every((way) => isInPlot(whiskerOf(canvas, box, way, textHeight)?.end)) &&
    quartilesOf(canvas, box).isMedianSeen;
  const axis = xAxisOf(scene, horizontal);
  const plain = boxes.filter(isPlain).length;
  const arePlainly = !haveOneBase && plain >= Math.max(1.5, 0.5 * boxes.length, 0.4 * (axis?.ticks.length ?? 0));
  const areBars = haveOneBase && plain < 0.3 * boxes.length;
  const likely = boxes.filter((box) => hasStem(box) && quartilesOf(canvas, box).isMedianSeen);
  if (likely.length <= boxes.length / 6 || (scene.look === "boxes" ? areBars : !arePlainly)) return [];
  const groups = groupsOf(boxes, axis?.ticks.map(({ pixel }) => pixel) ?? []);
  const stations = stationsAt(
    axis,
    groups.map((group) => mean(group.map((box) => centreOf(box)[0]))),
  );
  const lookIn = (box: Box): Look =>
    lookOf(canvas.raster, grow(box, -Math.min(canvas.rule + 1, widthOf(box) / 4, (box.bottom - box.top) / 3)));
  const fullest = leastBy(groups, ({ length }) => -length)!;
  const keys = keysOf(scene);
  const looks =
    fullest.length > 1 && keys.length >= fullest.length ? keys.map(({ look }) => look) : fullest.map(lookIn);
  const tracks = looks.map(
    ({ colour }, index): Track => ({
      kind: "box",
      colour,
      name: fullest.length > 1 && keys.length >= fullest.length ? keys[index]!.name : undefined,
      marks: [],
    }),
  );
  const isRising = valueAxesOf(scene, horizontal)[0]!.scale.slope < 0;
  for (const [station, group] of groups.entries()) {
    const costs = group.map((box, seat) =>
      looks.map((look, index) => Math.min(OTHER_SERIES, lookDistance(lookIn(box), look)) + 12 * Math.abs(seat - index)),
    );
    for (const [seat, index] of assign(costs, Infinity).entries())
      tracks[index]!.marks.push(...marksOf(canvas, group[seat]!, station, isRising, textHeight));
  }
  return [{ horizontal, stacked: false, rows: "marks", stations, tracks, drawn: inkOf(scene) }];
}

export function readBoxes(scene: Scene): Reading[] {
  const isHorizontal = valueAxesOf(scene, false).length === 0;
  // Boxes stand at a few labels, and never along a scale of time.
  const { ticks = [], calendar, scale } = xAxisOf(scene, isHorizontal) ?? {};
  if (
    scene.look !== "boxes" &&
    (calendar ||
      (scale && scene.look === "scatter") ||
      ticks.length > MOST_LABELS ||
      !["bars", "lying-bars", "scatter"].includes(scene.look))
  )
    return [];
  return valueAxesOf(scene, isHorizontal).length > 0 ? readWay(scene, isHorizontal) : [];
}
