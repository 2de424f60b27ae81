import {
  type DoubtCode,
  distanceBetween,
  doubtsAmong,
  groupBy,
  heightOf,
  isValueDoubted,
  labelValue,
  normaliseLabel,
  sum,
} from "@unchart/table";
import { xAxisOf } from "../axes.ts";
import { seenMarkers } from "../perceive/seen-markers.ts";
import { hasRivals, type Reading } from "../read/reading.ts";
import type { Scene } from "../scene.ts";
import { gapsOf } from "../spans.ts";
import type { Cell } from "../values/cells.ts";
import { inkDoubt } from "./cell-doubts.ts";
import type { Choice } from "./judge.ts";

const SURE_FIT = 0.93;
const MOST_MARKS = 2000;
/** Past this share of doubtful cells, what went wrong there has likely touched the rest. */
const MOST_DOUBTFUL = 0.45;

/** Gives each cell every reason why it cannot be vouched for. */
export function withDoubts(scene: Scene, choice: Choice, cells: readonly Cell[]): Cell[] {
  const rows = rowDoubts(scene, choice.reading);
  const doubted = cells.map((cell) => ({
    ...cell,
    doubts: doubtsAmong([
      ...cell.doubts,
      inkDoubt(scene, choice, cell),
      ...(rows[cell.mark.station ?? -1] ?? []),
      lacksErrorBar(cell) && "error-bar",
      ...nameDoubts(scene, choice.reading, cell),
    ]),
  }));
  const isRiddled = doubted.filter(isValueDoubted).length > MOST_DOUBTFUL * cells.length;
  const general = chartDoubts(scene, choice, cells);
  return doubted.map((cell) => ({
    ...cell,
    doubts: doubtsAmong([...cell.doubts, ...general, isRiddled && !isValueDoubted(cell) && "many-doubts"]),
  }));
}

/** Where most marks of a series have an error bar, one that has none may have lost it. */
function lacksErrorBar({ mark, track: { marks } }: Cell): boolean {
  return (
    !mark.errorBar &&
    !mark.exact &&
    !mark.stated &&
    marks.filter(({ errorBar }) => errorBar).length > 0.6 * marks.length
  );
}

function nameDoubts(scene: Scene, { stations, horizontal, tracks }: Reading, { mark, track }: Cell): DoubtCode[] {
  const row = stations[mark.station ?? -1]?.label;
  const isUnsureInLegend = (text?: string): boolean =>
    scene.legend.some(({ name, isUnsure }) => isUnsure && name === text);
  const isUnsureOnAxis = xAxisOf(scene, horizontal)?.ticks.some(({ label, isUnsure }) => isUnsure && label === row);
  const hasNamesake = Boolean(track.name) && tracks.some((other) => other !== track && other.name === track.name);
  const own = { line: "line", bar: "patch" }[track.kind as "line"];
  const isKeyedAsPoints =
    scene.legend.filter(({ shape }) => shape === own).length > (own === "line" ? 0 : scene.legend.length - 2) &&
    scene.legend.some(({ name, shape }) => name === track.name && shape === "marker") &&
    (own === "line" || track.marks.every(({ body }) => body && heightOf(body) < scene.textHeight));
  return doubtsAmong([
    isKeyedAsPoints && !mark.exact && "mark-unclear",
    (isUnsureOnAxis || isUnsureInLegend(row)) && "row-label",
    hasRivals({ tracks }, track) && !track.name && "unnamed-series",
    (track.isNameGuessed || hasNamesake || isUnsureInLegend(track.name)) && "series-name",
  ]);
}

function chartDoubts(scene: Scene, { reading, fit }: Choice, cells: readonly Cell[]): DoubtCode[] {
  const { tracks, stations, rows, horizontal, stacked } = reading;
  const xAxis = xAxisOf(scene, horizontal);
  const names = [
    ...tracks.flatMap(({ name, marks }) => (marks.length > 0 ? [name] : [])),
    ...stations.map(({ label }) => label),
  ];
  const isBorneOut = cells.every(({ isPrinted, measured }) => isPrinted && measured === undefined);
  const lacksSeries = tracks.some(({ name }) => name) && scene.legend.some(({ name }) => !names.includes(name));
  const labelled = rows === "marks" && xAxis && !xAxis.scale && tracks[0]!.kind !== "slice" ? xAxis.ticks : [];
  const unused = labelled.filter(({ label }) => !names.includes(label));
  return doubtsAmong([
    (fit < SURE_FIT || missesMarkers(scene, reading) || hasStrayBars(reading)) && !isBorneOut && "unexplained-ink",
    lacksSeries && "missing-series",
    // In a stack, a series that was missed may have been measured as part of its neighbour.
    lacksSeries && stacked && "stacking",
    rows !== "marks" && xAxis?.isDoubtful && "x-axis",
    unused.length > labelled.length / 3 && "missing-rows",
  ]);
}

/** A line explains the ink of the markers that it runs by, though they and not the line are the data. */
function missesMarkers(scene: Scene, { tracks }: Reading): boolean {
  const marks = tracks.flatMap((track) => track.marks);
  if (marks.length > MOST_MARKS || tracks.some(({ kind }) => kind !== "line") || marks[0]?.exact) return false;
  const seen = seenMarkers(scene);
  const missed = seen.filter((place) =>
    marks.every(({ at }) => distanceBetween(at, place) > 0.3 * scene.textHeight + 2),
  );
  return missed.length >= Math.max(3, 0.35 * seen.length);
}

/** Bars with no label that keep to no even steps are parts of others, such as the sides of blocks in 3D. */
function hasStrayBars({ tracks, stations }: Reading): boolean {
  const unnamed = stations.filter(({ label }) => !label).length;
  const gaps = gapsOf(stations.map(({ pixel }) => pixel));
  const isOffStep = (gap: number): boolean =>
    Math.abs(gap / Math.min(...gaps) - Math.round(gap / Math.min(...gaps))) > 0.2;
  return (
    tracks.length > 1 &&
    tracks[0]!.kind === "bar" &&
    unnamed > stations.length / 4 &&
    unnamed < stations.length &&
    gaps.some(isOffStep)
  );
}

function rowDoubts(scene: Scene, { stations, horizontal }: Reading): DoubtCode[][] {
  const labels = stations.map(({ label }) => normaliseLabel(label));
  const values = labels.map(labelValue);
  const steps = gapsOf(values.map((value) => value ?? Number.NaN)).map(Math.sign);
  const direction = Math.sign(sum(steps.filter(Number.isFinite)));
  const isOrdered = labels.length > 4 && steps.filter((step) => step === direction).length > 0.7 * steps.length;
  const xAxis = xAxisOf(scene, horizontal);
  // On a time axis each series dates its own points.
  if (xAxis?.calendar && !xAxis.names) return labels.map(() => (xAxis.isDoubtful ? ["x-axis"] : []));
  const counts = new Map(groupBy(labels, (label) => label).map((same) => [same[0], same.length]));
  const printed = new Set(xAxis?.ticks.map(({ label }) => normaliseLabel(label)));
  return labels.map((label, index) => {
    if (!/[\p{L}\p{N}]/u.test(label) || /[-=_]{3}/.test(label)) return ["unnamed-row"];
    const namesakes = counts.get(label)!;
    const isRepeated = namesakes > (printed.has(label) ? Math.max(2, labels.length / 2) : 1);
    const isOutOfOrder = isOrdered && [steps[index - 1], steps[index]].includes(-direction);
    return doubtsAmong([
      !printed.has(label) && (xAxis?.isDoubtful || xAxis?.between !== undefined) && "x-axis",
      (isRepeated || isOutOfOrder) && "row-label",
    ]);
  });
}
