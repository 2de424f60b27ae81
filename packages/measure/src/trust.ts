import { type DoubtCode, doubtsAmong, isValueDoubted, labelValue, normaliseLabel, sum } from "@unchart/table";
import { xAxisOf } from "./axes.ts";
import { inkDoubt } from "./cell-doubts.ts";
import type { Cell } from "./cells.ts";
import type { Choice } from "./judge.ts";
import type { Reading } from "./reading.ts";
import type { Scene } from "./scene.ts";
import { gapsOf } from "./stations.ts";

const SURE_FIT = 0.93;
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

function nameDoubts(scene: Scene, { stations, horizontal, tracks }: Reading, { mark, track }: Cell): DoubtCode[] {
  const row = stations[mark.station ?? -1]?.label;
  const isUnsureInLegend = (text?: string): boolean =>
    scene.legend.some(({ name, isUnsure }) => isUnsure && name === text);
  const isUnsureOnAxis = xAxisOf(scene, horizontal)?.ticks.some(({ label, isUnsure }) => isUnsure && label === row);
  const hasNamesake = Boolean(track.name) && tracks.some((other) => other !== track && other.name === track.name);
  return doubtsAmong([
    (isUnsureOnAxis || isUnsureInLegend(row)) && "row-label",
    tracks.length > 1 && !track.name && "unnamed-series",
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
    fit < SURE_FIT && !isBorneOut && "unexplained-ink",
    lacksSeries && "missing-series",
    // In a stack, a series that was missed may have been measured as part of its neighbour.
    lacksSeries && stacked && "stacking",
    rows !== "marks" && xAxis?.isDoubtful && "x-axis",
    unused.length > labelled.length / 3 && "missing-rows",
  ]);
}

function rowDoubts(scene: Scene, { stations, horizontal }: Reading): DoubtCode[][] {
  const labels = stations.map(({ label }) => normaliseLabel(label));
  const values = labels.map(labelValue);
  const steps = gapsOf(values.map((value) => value ?? Number.NaN)).map(Math.sign);
  const direction = Math.sign(sum(steps.filter(Number.isFinite)));
  const isOrdered = labels.length > 4 && steps.filter((step) => step === direction).length > 0.7 * steps.length;
  const xAxis = xAxisOf(scene, horizontal);
  const printed = new Set(xAxis?.ticks.map(({ label }) => normaliseLabel(label)));
  return labels.map((label, index) => {
    if (!/[\p{L}\p{N}]/u.test(label) || /[-=_]{3}/.test(label)) return ["unnamed-row"];
    const namesakes = labels.filter((other) => other === label).length;
    const isRepeated = namesakes > (printed.has(label) ? Math.max(2, labels.length / 2) : 1);
    const isOutOfOrder = isOrdered && [steps[index - 1], steps[index]].includes(-direction);
    return doubtsAmong([
      !printed.has(label) && xAxis?.isDoubtful && "x-axis",
      (isRepeated || isOutOfOrder) && "row-label",
    ]);
  });
}
