import { labelValue, normaliseLabel, sum } from "@unchart/table";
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

/** Gives each cell that cannot be vouched for the reason. */
export function withDoubts(scene: Scene, choice: Choice, cells: readonly Cell[]): Cell[] {
  const rows = rowDoubts(scene, choice.reading);
  const doubted = cells.map((cell) => ({
    ...cell,
    doubt: cell.doubt ?? rows[cell.mark.station ?? -1] ?? inkDoubt(scene, choice, cell),
  }));
  const isRiddled = doubted.filter(({ doubt }) => doubt).length > MOST_DOUBTFUL * cells.length;
  const general =
    chartDoubt(scene, choice, cells) ?? (isRiddled ? "too many of the chart's other cells are in doubt" : undefined);
  return doubted.map((cell) => ({
    ...cell,
    doubt: cell.doubt ?? general ?? spellingDoubt(scene, choice.reading, cell),
  }));
}

function spellingDoubt(scene: Scene, { stations, horizontal }: Reading, { mark, track }: Cell): string | undefined {
  const row = stations[mark.station ?? -1]?.label;
  if (xAxisOf(scene, horizontal)?.ticks.some(({ label, isUnsure }) => isUnsure && label === row))
    return "the row's label may be misspelt";
  const isMisspelt = scene.legend.some(({ name, isUnsure }) => isUnsure && (name === track.name || name === row));
  return isMisspelt ? "a name in the legend may be misspelt" : undefined;
}

function chartDoubt(scene: Scene, { reading, fit }: Choice, cells: readonly Cell[]): string | undefined {
  const { tracks, stations, rows, horizontal } = reading;
  const xAxis = xAxisOf(scene, horizontal);
  const names = [
    ...tracks.flatMap(({ name, marks }) => (marks.length > 0 ? [name] : [])),
    ...stations.map(({ label }) => label),
  ];
  const isBorneOut = cells.every(({ isPrinted, measured }) => isPrinted && measured === undefined);
  if (fit < SURE_FIT && !isBorneOut) return "much of the ink is not explained by any cell";
  if (tracks.length > 1 && tracks.some(({ name }) => !name)) return "a series has no name";
  if (new Set(tracks.map(({ name }) => name)).size < tracks.length) return "two series have one name";
  if (tracks.some(({ name }) => name) && scene.legend.some(({ name }) => !names.includes(name)))
    return "a legend entry has no marks";
  if (rows !== "marks") return xAxis?.doubt;
  const labelled = xAxis && !xAxis.scale && tracks[0]!.kind !== "slice" ? xAxis.ticks : [];
  const unused = labelled.filter(({ label }) => !names.includes(label));
  return unused.length > labelled.length / 3 ? "many labels have no marks" : undefined;
}

function rowDoubts(scene: Scene, { stations, horizontal }: Reading): (string | undefined)[] {
  const labels = stations.map(({ label }) => normaliseLabel(label));
  const values = labels.map(labelValue);
  const steps = gapsOf(values.map((value) => value ?? Number.NaN)).map(Math.sign);
  const direction = Math.sign(sum(steps.filter(Number.isFinite)));
  const isOrdered = labels.length > 4 && steps.filter((step) => step === direction).length > 0.7 * steps.length;
  const xAxis = xAxisOf(scene, horizontal);
  const printed = new Set(xAxis?.ticks.map(({ label }) => normaliseLabel(label)));
  return labels.map((label, index) => {
    if (!/[\p{L}\p{N}]/u.test(label) || /[-=_]{3}/.test(label)) return "the row has no label";
    if (!printed.has(label) && xAxis?.doubt) return xAxis.doubt;
    const namesakes = labels.filter((other) => other === label).length;
    if (namesakes > (printed.has(label) ? Math.max(2, labels.length / 2) : 1)) return "two rows have one label";
    const isAmiss = [steps[index - 1], steps[index]].includes(-direction);
    return isOrdered && isAmiss ? "the row's label is out of order" : undefined;
  });
}
