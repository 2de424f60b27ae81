// Reads a vector chart from its drawing, which states every mark and every style exactly.
import {
  boxAround,
  distanceBetween,
  encloses,
  gapBetween,
  groupBy,
  grow,
  heightOf,
  leastBy,
  type Position,
  widthOf,
} from "@unchart/table";
import { assign } from "../assign.ts";
import { valueAxesOf, xAxisOf } from "../axes.ts";
import { type Choice, judge } from "../check/judge.ts";
import { withErrorBars } from "../drawing/error-bars.ts";
import { groundsAmong } from "../drawing/grounds.ts";
import { inkOfShapes } from "../drawing/ink.ts";
import { distanceToLine } from "../drawing/outline.ts";
import { colourOf, type DrawnSeries } from "../drawing/series.ts";
import { asRule, isRectangle, lengthAlong, type Shape } from "../drawing/shapes.ts";
import { isEachLabelled, stationPlaces } from "../drawing/stations.ts";
import { styleOfKey, unlikeness } from "../drawing/style.ts";
import { drawnAreas } from "../kinds/areas/drawn.ts";
import { drawnBars } from "../kinds/bars/drawn.ts";
import { patternsIn } from "../kinds/bars/drawn-patterns.ts";
import { drawnLines } from "../kinds/lines/drawn-paths.ts";
import { drawnPie } from "../kinds/pies/drawn.ts";
import { readingOfPie } from "../kinds/pies/index.ts";
import { drawnMarkers } from "../kinds/scatter/drawn.ts";
import { coloursIn, distance } from "../pixels/colour.ts";
import type { Axis, Scene } from "../scene.ts";
import { gapsOf, orient } from "../spans.ts";
import type { Reading } from "./reading.ts";
import { stationsAt } from "./stations.ts";

/** A series that is more unlike a key than this is not its. */
const UNLIKE = 75;

function isHorizontal(scene: Scene): boolean {
  const [upright, level] = [false, true].map((horizontal) =>
    valueAxesOf(scene, horizontal).some(({ calendar }) => !calendar),
  );
  return scene.look === "lying-bars"
    ? !upright || level!
    : !upright && level! && scene.look !== "bars" && xAxisOf(scene, true) !== undefined;
}

function without(shapes: readonly Shape[], series: readonly DrawnSeries[]): Shape[] {
  const taken = new Set(series.flatMap((each) => each.shapes.map(({ order }) => order)));
  return shapes.filter(({ order }) => !taken.has(order));
}

/** Markers that lie on a line are its points. A smooth line of their colour that passes among them is their fit. */
function withMarkersJoined(
  lines: readonly DrawnSeries[],
  markers: readonly DrawnSeries[],
  textHeight: number,
): DrawnSeries[] {
  const free = new Set(markers.flatMap(({ marks }) => marks));
  const joined = lines.map((line): DrawnSeries => {
    const onLine = (each: DrawnSeries): DrawnSeries["marks"] =>
      each.marks.filter((mark) => free.has(mark) && distanceToLine(line.path!, mark.at) < 0.12 * textHeight + 0.5);
    const hue = (each: DrawnSeries): number => distance(colourOf(each.style), colourOf(line.style));
    const own =
      line.marks.length > 2000 ? undefined : leastBy(markers, (each) => -onLine(each).length + hue(each) / 300);
    const marks = own ? onLine(own) : [];
    const isThrough =
      marks.length >= 2 && (marks.length >= 0.85 * own!.marks.length || marks.length >= 0.8 * line.marks.length);
    if (!isThrough) return line;
    for (const mark of marks) free.delete(mark);
    // Markers may be drawn at only some of the points, or the line smoothed between them.
    const areAll =
      line.kind !== "step" && (marks.length >= 0.5 * line.marks.length || line.shapes.some(({ curve }) => curve));
    return {
      ...line,
      style: { ...line.style, marker: own!.style.marker },
      marks: areAll && marks.length !== line.marks.length ? marks.sort((a, b) => a.at[0] - b.at[0]) : line.marks,
      shapes: [...line.shapes, ...own!.shapes],
    };
  });
  const loose = markers
    .map((each) => ({ ...each, marks: each.marks.filter((mark) => free.has(mark)).sort((a, b) => a.at[0] - b.at[0]) }))
    .filter(({ marks }) => marks.length > 0);
  const isSmooth = ({ marks }: DrawnSeries): boolean => {
    const turns = gapsOf(
      marks.slice(1).map(({ at }, index) => Math.atan2(at[1] - marks[index]!.at[1], at[0] - marks[index]!.at[0])),
    );
    return turns.every((turn) => Math.abs(turn) < 0.35);
  };
  const hasCloud = loose.some(({ marks }) => marks.length >= 4);
  return [
    ...joined.map(
      (line): DrawnSeries => (hasCloud && !line.style.marker && isSmooth(line) ? { ...line, kind: "fit" } : line),
    ),
    ...loose,
  ];
}

/** Names each series by the legend entry that is drawn as it is. A forecast that carries a line on in dashes is part of it. */
function named(scene: Scene, series: readonly DrawnSeries[]): DrawnSeries[] {
  const keys = scene.legend.map((entry) => styleOfKey(entry, scene.raster));
  const most = Math.max(...series.map(({ marks }) => marks.length));
  const costs = keys.map((key) =>
    series.map(
      ({ style, marks }) =>
        unlikeness(style, key) + 4 * (1 - Math.min(1, marks.length / Math.min(most, 8))) - marks.length / most,
    ),
  );
  const chosen = assign(costs, UNLIKE);
  const all = series.map((each, index) => ({ ...each, name: scene.legend[chosen.indexOf(index)]?.name }));
  for (const each of all.filter(({ name, kind }) => !name && kind !== "bar")) {
    const isKin = (other: DrawnSeries): boolean =>
      other.name !== undefined && distance(colourOf(other.style), colourOf(each.style)) < 8;
    const kin = all.filter(isKin);
    const start = each.marks[0]!.at;
    const before = kin.find(
      ({ kind, marks }) =>
        each.path &&
        kind !== "point" &&
        distanceBetween(marks.at(-1)!.at, start) < 1.5 * scene.textHeight &&
        start[0] > marks.at(-1)!.at[0] - 1,
    );
    if (before) {
      before.marks = [...before.marks, ...each.marks.filter(({ at }) => at[0] > before.marks.at(-1)!.at[0] + 0.2)];
      before.shapes = [...before.shapes, ...each.shapes];
      each.marks = [];
    } else if (each.kind === "fit" && kin.length === 1 && kin[0]!.kind === "point") each.name = kin[0]!.name;
  }
  const rank = ({ name }: DrawnSeries): number =>
    scene.legend.findIndex((entry) => entry.name === name) + 1 || Infinity;
  return all
    .filter(({ marks }) => marks.length > 0)
    .sort((a, b) => rank(a) - rank(b) || Number(a.kind === "fit") - Number(b.kind === "fit"));
}

/** Bars that each have a place to themselves are one series, whatever their colours, unless a legend says what those mean. */
function withLoneBarsJoined(
  series: readonly DrawnSeries[],
  axis: Axis | undefined,
  horizontal: boolean,
): DrawnSeries[] {
  const bars = series.filter(({ kind }) => kind === "bar");
  const marks = bars
    .flatMap((each) => each.marks)
    .sort((a, b) => orient(a.at, horizontal)[0] - orient(b.at, horizontal)[0]);
  const gaps = gapsOf(marks.map(({ at }) => orient(at, horizontal)[0]));
  const least = Math.min(...gaps);
  const isEven = gaps.every((gap) => Math.abs(gap / least - Math.round(gap / least)) < 0.12) && least > 1;
  const areTakingTurns =
    bars.every((each) => each.marks.length > 1 && each.marks.length === bars[0]!.marks.length) &&
    marks.every(
      (mark, index) =>
        index === 0 || !bars.some((each) => each.marks.includes(mark) && each.marks.includes(marks[index - 1]!)),
    );
  const areLone = (isEven && !areTakingTurns) || (least > 1 && isEachLabelled(bars, axis, horizontal));
  if (bars.length < 2 || bars.filter(({ name }) => name).length > 1 || !areLone) return [...series];
  const main = leastBy(bars, (each) => (each.name ? -Infinity : -each.marks.length))!;
  return [
    { ...main, marks, shapes: bars.flatMap(({ shapes }) => shapes) },
    ...series.filter(({ kind }) => kind !== "bar"),
  ];
}

/** A file may hold a line that is painted over. */
function isShown({ raster, background }: Scene, { marks }: DrawnSeries): boolean {
  const isInked = ({ at }: DrawnSeries["marks"][number]): boolean =>
    coloursIn(raster, grow(boxAround([at]), 2)).some((colour) => distance(colour, background) > 8);
  return marks.filter(isInked).length > 0.4 * marks.length || marks.length < 4;
}

/** An outline round some words, such as that of a callout. It may well be drawn just as its series is. */
function isCallout({ words, plot, textHeight }: Scene, { path, shapes }: DrawnSeries): boolean {
  const box = boxAround(path!);
  return (
    (shapes.every(({ closed }) => closed) || distanceBetween(path![0]!, path!.at(-1)!) < textHeight) &&
    words.some((word) => encloses(grow(box, 2), word.box)) &&
    widthOf(box) < 0.4 * widthOf(plot)
  );
}

/** Arrows, leaders, brackets and lone symbols are no series. */
function isScrap(
  { plot, words, textHeight }: Scene,
  { name, kind, marks, path, style, shapes }: DrawnSeries,
  all: readonly DrawnSeries[],
): boolean {
  if (name || kind === "bar" || kind === "area") return false;
  if (kind === "point")
    return (
      marks.length < 3 &&
      all.some((other) => other.marks.length > 2 * marks.length) &&
      !(all.some((other) => other.kind === "point") && style.marker!.outline === "round")
    );
  const box = boxAround(path!);
  const isGuide = heightOf(box) < 0.5 && !style.marker && all.length > 1;
  const isAtText = [path![0]!, path!.at(-1)!].some((end) =>
    words.some((word) => gapBetween(word.box, boxAround([end])) < 1.5 * word.height),
  );
  const isShort = lengthAlong(path!) < 0.35 * widthOf(plot) && !style.marker;
  const isFigure =
    shapes.every(({ closed }) => closed) && marks.length <= 12 && marks[0]!.exact === true && !style.marker;
  return (
    isGuide ||
    isFigure ||
    Math.max(widthOf(box), heightOf(box)) < 2.2 * textHeight ||
    (isShort && (marks.length <= 3 ? isAtText || all.some((other) => other.marks.length > 4) : false))
  );
}

/** The series that these shapes draw. */
export function readShapes(scene: Scene, all: readonly Shape[]): Reading | undefined {
  const { plot, textHeight } = scene;
  const horizontal = isHorizontal(scene);
  const shapes = all.filter(({ box }) => gapBetween(box, plot) < 0.4 * textHeight);
  const { series: bars, baseline } = drawnBars(scene, shapes, horizontal);
  const patterns = patternsIn(bars, shapes);
  const afterBars = without(shapes, bars).filter((shape) => !patterns.has(shape));
  const { series: areas, bands } = horizontal ? { series: [], bands: [] } : drawnAreas(scene, afterBars);
  const grounds = new Set(groundsAmong(scene, afterBars));
  const overGrounds = afterBars.filter((shape) => !grounds.has(shape));
  const markers = drawnMarkers(scene, overGrounds);
  const strokes = without(overGrounds, [...markers, ...areas]);
  const { lines, levels } = horizontal ? { lines: [], levels: [] } : drawnLines(scene, strokes);
  const isEdge = (line: DrawnSeries): boolean =>
    areas.some(
      ({ marks }) => marks.filter(({ at }) => distanceToLine(line.path!, at) < 0.5).length > 0.9 * marks.length,
    );
  const callouts = lines.filter((line) => isCallout(scene, line));
  const found = named(scene, [
    ...bars,
    ...areas,
    ...withMarkersJoined(
      lines.filter((line) => !isEdge(line) && !callouts.includes(line) && isShown(scene, line)),
      markers,
      textHeight,
    ),
    ...levels,
  ]);
  const isLevel = (each: DrawnSeries): boolean =>
    !each.name && levels.some((level) => level.shapes[0] === each.shapes[0]);
  const scraps = found.filter((each) => isLevel(each) || isScrap(scene, each, found));
  const rules = without(strokes, lines);
  const axis = xAxisOf(scene, horizontal);
  const series = withLoneBarsJoined(
    found.filter((each) => !scraps.includes(each)),
    axis,
    horizontal,
  ).map((each) => withErrorBars(each, rules, horizontal, [widthOf(plot), heightOf(plot)], textHeight));
  // A scan that was traced into outlines has fills of no meaning.
  const isTraced =
    scene.look !== "areas" &&
    series.some(({ kind, name, style }) => kind === "area" && !name && Math.max(...colourOf(style)) < 60);
  if (series.length === 0 || isTraced) return undefined;
  const places = stationPlaces(series, axis, horizontal);
  const pixels = [...new Set(places?.values())].sort((a, b) => a - b);
  const stationOf = new Map(pixels.map((pixel, index) => [pixel, index]));
  const furniture = shapes.filter(
    (shape) =>
      asRule(shape, 0.25 * textHeight) ||
      (isRectangle(shape) && !shape.fill && !scene.look.endsWith("bars")) ||
      (isRectangle(shape) &&
        shape.fill &&
        heightOf(shape.box) > 0.9 * heightOf(plot) &&
        widthOf(shape.box) < 0.9 * widthOf(plot)),
  );
  const frames = shapes
    .filter((shape) => isRectangle(shape) && scene.legend.some(({ box }) => encloses(grow(shape.box, 1), box)))
    .map((frame) => ({ ...frame, fill: undefined }));
  const leaders = [
    ...scraps.flatMap(({ path }) => (path ? [path] : [])),
    ...rules
      .filter(
        (shape) =>
          shape.stroke &&
          !shape.closed &&
          lengthAlong(shape.vertices) < 0.4 * Math.min(widthOf(plot), heightOf(plot)) &&
          lengthAlong(shape.vertices) > textHeight,
      )
      .map(({ vertices }) => vertices),
  ];
  const [valueAxis] = valueAxesOf(scene, horizontal);
  const zeroAt = valueAxis && -valueAxis.scale.offset / valueAxis.scale.slope;
  return {
    horizontal,
    stacked: series.some(({ marks }) => marks.some(({ from }) => from !== undefined)),
    rows: places ? "marks" : "free",
    stations: stationsAt(axis, pixels),
    tracks: series.map(({ kind, name, style, marks }) => ({
      kind,
      name,
      colour: colourOf(style),
      marks: places
        ? marks
            .map((mark) => ({ ...mark, station: stationOf.get(places.get(mark)!) }))
            .sort((a, b) => a.station! - b.station!)
        : marks,
    })),
    zero:
      bars.length > 0 &&
      !valueAxis?.scale.log &&
      (valueAxis?.error ?? 0) > 0.4 &&
      Math.abs(baseline! - zeroAt!) < 0.6 * textHeight
        ? baseline
        : undefined,
    pointers: leaders.map((path): [Position, Position] => [path[0]!, path.at(-1)!]),
    drawn: inkOfShapes(
      scene,
      [
        ...groupBy(
          found.flatMap(({ kind, shapes: own }) =>
            kind === "bar" ? own.map((bar): Shape => ({ ...bar, fill: bar.fill ?? scene.background })) : own,
          ),
          ({ order }) => order,
        ).map(([shape]) => shape!),
        ...bands.filter(({ fill }) => Math.max(...fill!) > 120),
        ...furniture,
        ...frames,
        ...callouts.flatMap((callout) => callout.shapes),
      ],
      [...grounds],
    ),
  };
}

/** The reading of a vector chart's drawing, and how much of the ink it explains. Nothing for a picture. */
export function readDrawing(scene: Scene): Choice | undefined {
  if (scene.shapes.length === 0) return undefined;
  const pie = scene.look === "pie" ? drawnPie(scene) : undefined;
  if (pie) return { reading: readingOfPie(scene, pie.disc, pie.slices, { exact: true }), fit: 1 };
  const reading = scene.look === "pie" ? undefined : readShapes(scene, scene.shapes);
  return reading && { reading, fit: judge(scene, reading).fit };
}
