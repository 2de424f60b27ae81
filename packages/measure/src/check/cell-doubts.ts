import {
  type Colour,
  type DoubtCode,
  grow,
  heightOf,
  holds,
  listOf,
  median,
  type Position,
  widthOf,
} from "@unchart/table";
import { colourAt, coloursIn, distance, distanceFromBlend } from "../pixels/colour.ts";
import { ruleWidth } from "../pixels/ink.ts";
import { countIn } from "../pixels/mask.ts";
import { legendBoxOf } from "../read/legend-box.ts";
import type { Mark, Reading } from "../read/reading.ts";
import type { Scene } from "../scene.ts";
import { gapsOf, orient, orientBox } from "../spans.ts";
import type { Cell } from "../values/cells.ts";
import type { Choice } from "./judge.ts";

const SAME_FILL = 15;

/** Why the picture does not bear a cell out, where it was measured. */
export function inkDoubt(
  scene: Scene,
  { reading, stray }: Choice,
  { mark, track, isPrinted }: Cell,
): DoubtCode | undefined {
  if (isPrinted || mark.exact || track.kind === "slice" || track.kind === "box") return undefined;
  const isFilled = track.kind === "bar" || track.kind === "area";
  const [across, along] = orient(mark.at, reading.horizontal);
  const ends = [mark.at, orient([across, mark.from ?? along], reading.horizontal)];
  if (isFilled && ends.some((end) => isAtLegend(scene, end))) return "mark-hidden";
  // Painting out text moves an area's edge to the rim of the text's box, and with it the foot of the area above.
  const [reach, hideable] = track.kind === "area" ? [2, ends] : [-1, [mark.at]];
  if (scene.covered.some((box) => hideable.some((end) => holds(grow(box, reach), end)))) return "mark-hidden";
  if (isFilled && leavesPlot(scene, mark, reading)) return "mark-hidden";
  if (!isFilled && !isOnInk(scene, mark.at, track.colour)) return "mark-unclear";
  const isUnexplained = stray && track.kind !== "point" && isBeset(scene, reading, stray, mark, isFilled);
  return isUnexplained ? "unexplained-ink" : undefined;
}

function isAtLegend(scene: Scene, place: Position): boolean {
  const legend = scene.unveiled ?? legendBoxOf(scene);
  return legend !== undefined && holds(grow(legend, scene.unveiled ? ruleWidth(scene) + 2 : scene.textHeight), place);
}

/** True for a fill that was cut off at the end of the plot's box and goes on beyond it, or beyond a break in the axis. */
function leavesPlot(scene: Scene, { at }: Mark, { horizontal }: Reading): boolean {
  const { top, bottom } = orientBox(scene.plot, horizontal);
  const [across, along] = orient(at, horizontal);
  const rule = ruleWidth(scene);
  if (along > top + rule + 1 && along < bottom - 2) return false;
  const outwards = along < (top + bottom) / 2 ? -1 : 1;
  const colourOut = (step: number): Colour =>
    colourAt(scene.raster, ...orient([across, along + outwards * step], horizontal));
  const fill = colourOut(-rule - 1);
  const isFill = (step: number): boolean => distance(colourOut(step), fill) < SAME_FILL;
  const resumes = listOf(scene.textHeight, (gap) => rule + 1 + gap).some((step) =>
    [0, 1, 2].every((times) => isFill(step + times * rule)),
  );
  return (isFill(rule + 1) || resumes) && distance(fill, scene.background) > 2 * SAME_FILL;
}

function isOnInk({ raster, textHeight, background }: Scene, [x, y]: Position, ink: Colour): boolean {
  const isOwn = (colour: Colour): boolean =>
    distance(colour, background) > distance(ink, background) / 3 && distanceFromBlend(colour, background, ink) < 60;
  return coloursIn(raster, grow({ left: x, right: x, top: y, bottom: y }, 2 + textHeight / 2)).some(isOwn);
}

function isBeset(
  { raster, textHeight }: Scene,
  reading: Reading,
  stray: Uint8Array,
  mark: Mark,
  isFilled: boolean,
): boolean {
  const { horizontal, stations } = reading;
  const body = mark.body && orientBox(mark.body, horizontal);
  const pitch = median(gapsOf(stations.map(({ pixel }) => pixel))) || textHeight;
  const lane = body ? widthOf(body) : Math.min(pitch, 2 * textHeight);
  const [across, along] = orient(mark.at, horizontal);
  const around = {
    left: across - lane / 2,
    right: across + lane / 2,
    top: along - 2 * textHeight,
    bottom: along + 2 * textHeight,
  };
  // A bar that seems to have no height may be a blank one whose outline was missed.
  const isStub = body !== undefined && heightOf(body) < textHeight / 2;
  const allowed = isStub ? 1.5 * textHeight : lane * (isFilled ? textHeight / 2 : 1.5);
  return countIn(stray, raster, orientBox(grow(around, Number(isStub)), horizontal)) > allowed;
}
