import type { Ocr } from "@unchart/ocr";
import {
  faultOfGivenAxes,
  type GivenAxes,
  type Measurement,
  type Raster,
  type VectorPath,
  type Word,
} from "@unchart/table";
import { type Attempt, betterOf, isWorthRetrying, OTHER_WAYS } from "./attempts.ts";
import { valueAxesOf, xAxisOf } from "./axes.ts";
import { cellsOf } from "./cells.ts";
import { chooseReading } from "./choose.ts";
import { withCrowdedYears } from "./crowded-years.ts";
import { flattened } from "./flatten.ts";
import { frameOf } from "./frame.ts";
import type { Choice } from "./judge.ts";
import { readScene, type Way } from "./layout/read-scene.ts";
import { withLostEntry } from "./marks/lost-entry.ts";
import { applyPrint } from "./printed/index.ts";
import { numeralsIn } from "./printed/numerals.ts";
import { withNamesAtBars } from "./row-names.ts";
import type { Scene } from "./scene.ts";
import { tabulate } from "./tabulate.ts";
import { withDoubts } from "./trust.ts";
import { unsupportedKind } from "./unsupported.ts";
import { unveil } from "./unveil.ts";
import { chooseExactly } from "./vector/index.ts";
import { wordingOf } from "./wording.ts";

/** A reading that explains less of the ink than this has misunderstood the chart. */
const LEAST_FIT = 0.4;

export interface FigureToMeasure {
  raster: Raster;
  /** The figure's own text, which spares reading it from the pixels. */
  words?: Word[];
  paths?: VectorPath[];
  /** Scales set by hand, which replace those that are read. */
  axes?: GivenAxes;
}

/** Reads a chart's table from its pixels. A picture that cannot be read gives `unread`, not an error. */
export async function measure(figure: FigureToMeasure, ocr: Ocr): Promise<Measurement> {
  const fault = faultOfGivenAxes(figure.axes ?? {});
  if (fault) throw new RangeError(`The given axes make no scale: ${fault}`);
  const { scene, measurement } = await bestAttempt(figure, ocr);
  const numerals = numeralsIn(scene.words).map(({ value }) => value);
  return { ...measurement, wording: wordingOf(scene), numerals };
}

/** The measurement with the scene that it was made from. A picture that reads poorly is read again in other ways. */
export async function bestAttempt({ raster, words, paths, axes }: FigureToMeasure, ocr: Ocr): Promise<Attempt> {
  const attempt = async (way: Way): Promise<Attempt> => {
    const scene = await readScene(raster, ocr, words, axes, way);
    return { scene, measurement: measureScene(scene, paths) };
  };
  let best = await attempt({});
  for (const way of paths ? [] : OTHER_WAYS)
    if (isWorthRetrying(best, way)) best = betterOf(best, await attempt(way), way);
  return best;
}

export function measureScene(asFound: Scene, paths?: readonly VectorPath[]): Measurement {
  const seen = unveil(paths ? asFound : flattened(asFound));
  const { scene, choice } = paths ? chooseExactly(seen, paths) : chooseFromPixels(seen);
  if (choice && choice.fit >= LEAST_FIT) return measureChoice(scene, choice);
  const hasScale = Object.values(scene.axes).some(({ scale }) => scale);
  return unread(
    scene,
    hasScale
      ? "the marks are of no kind that can be measured"
      : "no chart was found: there is neither a value axis nor a pie",
  );
}

function chooseFromPixels(seen: Scene): { scene: Scene; choice?: Choice } {
  const first = chooseReading(seen);
  const mended = first && withCrowdedYears(seen, first.reading);
  const [scene, choice] = mended ? [mended, chooseReading(mended)] : [seen, first];
  return {
    scene,
    choice: choice && { ...choice, reading: withNamesAtBars(scene, withLostEntry(scene, choice.reading)) },
  };
}

function measureChoice(scene: Scene, choice: Choice): Measurement {
  const { reading } = choice;
  const kind = unsupportedKind(scene, choice);
  if (kind) return unread(scene, `${kind} are not supported`);
  if (reading.rows === "free" && !xAxisOf(scene, reading.horizontal)?.scale)
    return unread(scene, "the x axis could not be read");
  const { cells, ruler, unit } = applyPrint(scene, reading, cellsOf(scene, reading));
  if (cells.length === 0) return unread(scene, "no chart was found that has a value axis or prints its values");
  const frame = frameOf(scene, reading, ruler?.scale);
  const [axis] = valueAxesOf(scene, reading.horizontal);
  const usualUnit = reading.tracks[0]!.kind === "slice" && !ruler ? "%" : axis?.title;
  return {
    table: tabulate(scene, reading, withDoubts(scene, choice, cells), frame?.valueScales ?? []),
    frame,
    rows: reading.rows,
    stacked: reading.stacked,
    title: scene.title,
    unit: (ruler ? unit : (axis?.unit ?? unit)) ?? usualUnit,
  };
}

function unread(scene: Scene, reason: string): Measurement {
  return {
    table: { xName: "", series: [] },
    unread: reason,
    frame: frameOf(scene),
    rows: "marks",
    stacked: false,
    title: scene.title,
  };
}
