import { faultOfGivenAxes, type GivenAxes, type Measurement } from "@unchart/table";
import { valueAxesOf, xAxisOf } from "./axes.ts";
import type { Choice } from "./check/judge.ts";
import { soundnessOf } from "./check/soundness.ts";
import { withDoubts } from "./check/trust.ts";
import { unsupportedKind } from "./check/unsupported.ts";
import { sceneOf } from "./compose/index.ts";
import type { Figure } from "./figures.ts";
import { withNamesAtBars } from "./read/names-at-bars.ts";
import { withNamesAtMarks } from "./read/names-at-marks.ts";
import { withLeftoverName } from "./read/names-left-over.ts";
import type { Reading } from "./read/reading.ts";
import { WAYS } from "./read/ways.ts";
import type { Scene } from "./scene.ts";
import { cellsOf } from "./values/cells.ts";
import { frameOf } from "./values/frame.ts";
import { applyPrint } from "./values/printed/index.ts";
import { numeralsIn } from "./values/printed/numerals.ts";
import { tabulate } from "./values/tabulate.ts";
import { unitsOf } from "./values/units.ts";
import { wordingOf } from "./values/wording.ts";

/** A reading that explains less of the ink than this has misunderstood the chart. */
const LEAST_FIT = 0.4;
const SOUND_FIT = 0.85;
const SOUND_ENOUGH = 0.92;

/** Reads a figure's table. One that cannot be read gives `unread`, not an error. `axes` replace the scales that are read. */
export function measure(figure: Figure, axes: GivenAxes = {}): Measurement {
  const fault = faultOfGivenAxes(axes);
  if (fault) throw new RangeError(`The given axes make no scale: ${fault}`);
  const scene = sceneOf(figure.cutting, figure, axes);
  const isChart = figure.plotScore > 0 || Object.keys(axes).length > 0;
  const measurement = isChart ? measureScene(scene) : unread(scene, "no chart was found in the picture");
  return { ...measurement, wording: wordingOf(scene), numerals: numeralsIn(scene.words).map(({ value }) => value) };
}

/** The first way's table, unless it is poor and a later one's is clearly sounder. */
export function measureScene(found: Scene): Measurement {
  let best = { measurement: unread(found, "the marks are of no kind that can be measured"), merit: -1 };
  for (const { read, lead } of WAYS) {
    const { scene = found, choice } = read(found) ?? {};
    if (!choice || choice.fit < LEAST_FIT) continue;
    const measurement = measureChoice(scene, {
      ...choice,
      reading: withNamesAtBars(scene, withNamesAtMarks(scene, withLeftoverName(scene, choice.reading))),
    });
    const soundness = soundnessOf(measurement, found) * Math.min(1, choice.fit / SOUND_FIT) ** 2;
    if (soundness > best.merit)
      best = {
        measurement,
        merit: measurement.unread ? 0 : soundness + lead(choice, scene),
      };
    if (best.merit >= SOUND_ENOUGH || (best.merit <= 0 && choice.reading.unsupported)) break;
  }
  return best.measurement;
}

/** A curve that was squeezed onto a few labels would give a column for each of its points. */
function hasCurveAtOneRow({ tracks, stations }: Reading): boolean {
  return tracks.some(({ kind, marks }) => kind === "line" && marks.length > 2 * stations.length + 20);
}

function measureChoice(scene: Scene, choice: Choice): Measurement {
  const { reading } = choice;
  const kind = unsupportedKind(scene, reading);
  if (kind) return unread(scene, `${kind} are not supported`);
  if ((reading.rows === "free" || hasCurveAtOneRow(reading)) && !xAxisOf(scene, reading.horizontal)?.scale)
    return unread(scene, "the x axis could not be read");
  if (["lines", "scatter"].includes(scene.look) && valueAxesOf(scene, reading.horizontal)[0]?.calendar)
    return unread(scene, "the value axis could not be read");
  const { cells, ruler, unit, secondUnit } = applyPrint(scene, reading, cellsOf(scene, reading));
  if (cells.length === 0) return unread(scene, "the chart has no value axis that could be read, and prints no values");
  const frame = frameOf(scene, reading, ruler?.scale);
  const units = unitsOf(scene, reading, { unit, gaveScale: ruler !== undefined });
  units[1] ??= secondUnit;
  return {
    kind: reading.kind,
    table: tabulate(scene, reading, withDoubts(scene, choice, cells), frame?.valueScales ?? [], units),
    frame,
    rows: reading.rows,
    stacked: reading.stacked,
    title: scene.title,
    unit: units[0],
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
