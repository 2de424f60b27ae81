import { type Colour, grow, heightOf, holds, labelValue, median, normaliseLabel, sum, widthOf } from "@unchart/table";
import { xAxisOf } from "./axes.ts";
import type { Cell } from "./cells.ts";
import type { Choice } from "./judge.ts";
import { legendBoxOf } from "./legend-box.ts";
import { orientBox } from "./marks/canvas.ts";
import { coloursIn, distance, distanceFromBlend } from "./pixels/colour.ts";
import { ruleWidth } from "./pixels/ink.ts";
import { countIn } from "./pixels/mask.ts";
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
  return doubted.map((cell) => ({ ...cell, doubt: cell.doubt ?? general }));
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

function inkDoubt(scene: Scene, { reading, stray }: Choice, { mark, track, isPrinted }: Cell): string | undefined {
  if (isPrinted || mark.exact || track.kind === "slice") return undefined;
  const { raster, textHeight, background } = scene;
  const [x, y] = mark.at;
  const spot = { left: x, right: x, top: y, bottom: y };
  const isFilled = track.kind === "bar" || track.kind === "area";
  const legend = isFilled ? (scene.unveiled ?? legendBoxOf(scene)) : undefined;
  const border = scene.unveiled ? ruleWidth(scene) + 2 : textHeight;
  if (legend && [y, mark.from ?? y].some((end) => holds(grow(legend, border), reading.horizontal ? mark.at : [x, end])))
    return "the legend lies over the mark";
  // Painting out text moves an area's edge to the rim of the text's box, and with it the foot of the area above.
  const [reach, ends]: [number, number[]] = track.kind === "area" ? [2, [y, mark.from ?? y]] : [-1, [y]];
  if (scene.covered.some((box) => ends.some((end) => holds(grow(box, reach), [x, end]))))
    return "text lies over the mark";
  if (!isFilled) {
    const isOwn = (colour: Colour): boolean =>
      distance(colour, background) > distance(track.colour, background) / 3 &&
      distanceFromBlend(colour, background, track.colour) < 60;
    if (!coloursIn(raster, grow(spot, 2 + textHeight / 2)).some(isOwn)) return "the point is off its series' ink";
  }
  if (!stray || track.kind === "scatter") return undefined;
  const pitch = median(gapsOf(reading.stations.map(({ pixel }) => pixel))) || textHeight;
  const lane = mark.body ? widthOf(orientBox(mark.body, reading.horizontal)) : Math.min(pitch, 2 * textHeight);
  const [across, along] = reading.horizontal ? [y, x] : [x, y];
  const around = {
    left: across - lane / 2,
    right: across + lane / 2,
    top: along - 2 * textHeight,
    bottom: along + 2 * textHeight,
  };
  // A bar that seems to have no height may be a blank one whose outline was missed.
  const isStub = mark.body !== undefined && heightOf(orientBox(mark.body, reading.horizontal)) < textHeight / 2;
  const allowed = isStub ? 1.5 * textHeight : lane * (isFilled ? textHeight / 2 : 1.5);
  const isBeset = countIn(stray, raster, orientBox(grow(around, Number(isStub)), reading.horizontal)) > allowed;
  return isBeset ? "ink beside the mark is not explained by any cell" : undefined;
}
