import { widthOf } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "../axes.ts";
import { type Choice, type Judgement, judge } from "../check/judge.ts";
import { readAreas } from "../kinds/areas/index.ts";
import { readBars } from "../kinds/bars/index.ts";
import { readLinesAndScatter } from "../kinds/lines/reader.ts";
import { readPies } from "../kinds/pies/index.ts";
import { chroma, colourAt } from "../pixels/colour.ts";
import type { Scene } from "../scene.ts";
import { withEndsDoubted, withoutOutlines } from "./bar-outlines.ts";
import { withStrokes } from "./combine.ts";
import type { Reader, Reading, Track } from "./reading.ts";

const OTHER_FILL_READERS: Reader[] = [readBars];
const STROKE_READERS: Reader[] = [readLinesAndScatter];

/** Between readings that explain the ink alike, the one with fewer marks is the likelier. */
const COST_OF_A_MARK = 0.0001;

/** Rows that share their labels are out of step with the axis, as are an area's stretches taken for bars. */
const COST_OF_REPEATED_LABELS = 0.1;

/** The likelier readers go first, and the others are not asked if they explain most ink. Nameless series need more. */
function isDecisive({ reading, fit }: Choice): boolean {
  return fit >= (reading.tracks.filter(({ name }) => !name).length > 2 ? 0.95 : 0.8);
}

/** Named areas with a clear edge at each date are no bars that touch, and no lines. That spares the other readers. */
function isPlainlyAreas(scene: Scene, { reading: { tracks }, fit }: Choice): boolean {
  const isClear = ({ name, marks }: Track): boolean =>
    name !== undefined && marks.filter(({ doubt }) => !doubt).length > 0.9 * marks.length;
  return fit > 0.97 && xAxisOf(scene, false)?.calendar !== undefined && tracks.every(isClear);
}

function readingsOf(scene: Scene, readers: readonly Reader[]): Reading[] {
  return readers.flatMap((read) => read(scene)).filter(({ tracks }) => tracks.some(({ marks }) => marks.length > 0));
}

function repeatedShare({ stations }: Reading): number {
  const labels = stations.map(({ label }) => label).filter(Boolean);
  return (labels.length - new Set(labels).size) / (labels.length || 1);
}

function bestOf(choices: readonly Judgement[]): Judgement | undefined {
  const merit = ({ reading, fit }: Choice): number =>
    fit -
    COST_OF_A_MARK * Math.min(500, reading.tracks.flatMap(({ marks }) => marks).length) -
    COST_OF_REPEATED_LABELS * repeatedShare(reading);
  return choices.toSorted((a, b) => merit(b) - merit(a))[0];
}

export function readStrokes(scene: Scene): Choice | undefined {
  return bestOf(readingsOf(scene, STROKE_READERS).map((reading) => judge(scene, reading)));
}

/** The reading, or the pair of a filled and a stroked one, that explains the most ink. */
export function chooseReading(scene: Scene): Choice | undefined {
  const readBy = (readers: readonly Reader[]): Judgement[] =>
    readingsOf(scene, readers).map((reading) => judge(scene, reading));
  if (scene.look === "pie") return readBy([readPies])[0];
  const areas = readBy([readAreas]);
  if (areas.some((choice) => isPlainlyAreas(scene, choice))) return addStrokes(scene, areas[0]!);
  const promisesLines = scene.legend.length > 0 && scene.legend.every(({ shape }) => shape === "line");
  const promised = promisesLines ? readBy(STROKE_READERS) : undefined;
  if (promised?.some(isDecisive)) return linesOrAreas(scene, bestOf(promised)!, bestOf(areas));
  const fills = [...readBy(OTHER_FILL_READERS), ...areas];
  const best = bestOf(fills.some(isDecisive) ? fills : [...fills, ...(promised ?? readBy(STROKE_READERS))]);
  return best && fills.includes(best) ? addStrokes(scene, best) : best;
}

/**
 * A legend may show areas by their outlines. The fills then tell more: that the areas are stacked, or where an outline
 * is lost under another area.
 */
function linesOrAreas({ look }: Scene, lines: Choice, areas?: Choice): Choice {
  // The reader of lines passes over every fill, so its better fit is no proof against a stack that the network sees too.
  const isSeenStack = look === "areas" && areas?.reading.stacked;
  if (!areas || (!isSeenStack && areas.fit < lines.fit - 0.05)) return lines;
  const sureCount = ({ reading }: Choice): number =>
    reading.tracks.flatMap(({ name, marks }) => marks.filter(({ doubt }) => name && !doubt)).length;
  if (areas.reading.stacked && sureCount(areas) > 0.5 * sureCount(lines)) return areas;
  const isAlike = [lines, areas].every(({ reading }) => reading.rows === "steps");
  return isAlike && sureCount(areas) > 1.1 * sureCount(lines) ? areas : lines;
}

export function addStrokes(scene: Scene, filled: Judgement): Choice {
  const { tracks, horizontal } = filled.reading;
  if (horizontal || tracks[0]!.kind === "slice") return filled;
  const legend = scene.legend.filter(
    ({ name, shape }) => shape !== "patch" && !tracks.some((track) => track.name === name && track.marks.length > 0),
  );
  const hasSecondAxis = valueAxesOf(scene, false).length > 1;
  const mayHaveStrokes =
    legend.length > 0 || (scene.legend.length === 0 && (hasSecondAxis || hasColouredStray(scene, filled)));
  const [stroked] = mayHaveStrokes
    ? readingsOf(withoutOutlines({ ...scene, legend }, filled.reading), STROKE_READERS)
    : [];
  const both = stroked && withStrokes(filled.reading, withEndsDoubted(stroked, filled.reading), hasSecondAxis);
  const { length: rows } = filled.reading.stations;
  // Scraps of text can pass for a mark or two.
  if (!both || stroked.tracks.every(({ marks }) => marks.length < Math.min(4, rows / 2))) return filled;
  const joint = judge(scene, both);
  return filled.strayCount - joint.strayCount > (legend.length > 0 ? 0 : widthOf(scene.plot) / 4) ? joint : filled;
}

export function hasColouredStray({ raster, plot }: Scene, { stray }: Judgement): boolean {
  let count = 0;
  for (let at = stray.indexOf(1); at >= 0; at = stray.indexOf(1, at + 1)) {
    if (chroma(colourAt(raster, at % raster.width, at / raster.width)) > 40) count++;
  }
  return count > widthOf(plot) / 2;
}
