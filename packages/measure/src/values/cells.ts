import { type DoubtCode, doubtsAmong, labelSimilarity, median, type Scale, valueAt } from "@unchart/table";
import { type ScaledAxis, valueAxesOf } from "../axes.ts";
import { chroma, distance } from "../pixels/colour.ts";
import { NUDGE, phaseOf, sharedPhase } from "../pixels/snapping.ts";
import type { Mark, Reading, Track } from "../read/reading.ts";
import type { Scene } from "../scene.ts";

/** A mark with its value. */
export interface Cell {
  track: Track;
  mark: Mark;
  /** Which of the value axes applies. */
  axis: number;
  value: number;
  /** Half the width of the value's 90% interval. */
  error: number;
  isPrinted?: boolean;
  /** What the pixels say, where the print disagrees. */
  measured?: number;
  doubts: DoubtCode[];
}

/** What values are read against: an axis, or a scale that printed values imply. */
export type Ruler = Pick<ScaledAxis, "scale" | "error" | "isDoubtful">;

/** In pixels: charts draw ticks and edges to whole pixels and outline their marks, which no fit can see. */
const SNAPPING = 0.65;

export function valuePerPixel(scale: Scale, pixel: number): number {
  return Math.abs(valueAt(scale, pixel + 0.5) - valueAt(scale, pixel - 0.5));
}

/** A mark's place along the value axis; a slice's share stands in for one. */
export function placeOf({ at, share }: Mark, horizontal: boolean): number {
  return share ?? at[horizontal ? 0 : 1];
}

export function cellOf(track: Track, mark: Mark, horizontal: boolean, ruler: Ruler, axis = 0): Cell {
  const { scale } = ruler;
  const place = placeOf(mark, horizontal);
  // The axis's error moves both ends of a segment alike.
  const error =
    Math.hypot(mark.error, ruler.error / (mark.from === undefined ? 1 : 2), mark.exact || mark.share ? 0 : SNAPPING) *
    valuePerPixel(scale, place);
  const value = valueAt(scale, place) - (mark.from === undefined ? 0 : valueAt(scale, mark.from));
  return { track, mark, axis, value, error, doubts: doubtsAmong([mark.doubt, ruler.isDoubtful && "value-axis"]) };
}

/** The value axes, the first moved to where the marks show 0 to be. Each half of a mirrored axis is one. */
export function rulersOf(scene: Scene, { horizontal, zero }: Pick<Reading, "horizontal" | "zero">): ScaledAxis[] {
  const rulers = valueAxesOf(scene, horizontal).map((axis, index) =>
    index > 0 || zero === undefined ? axis : { ...axis, scale: { ...axis.scale, offset: -axis.scale.slope * zero } },
  );
  const [first] = rulers;
  if (!first?.isMirrored) return rulers;
  return [first, { ...first, scale: { log: false, slope: -first.scale.slope, offset: -first.scale.offset } }];
}

/** Reads every mark against its axis. Empty when the chart has no value axis. */
export function cellsOf(scene: Scene, reading: Reading): Cell[] {
  const { tracks, horizontal } = reading;
  if (tracks[0]?.kind === "slice") {
    const percent = { scale: { log: false, offset: 0, slope: 1 }, error: 0 };
    return tracks.flatMap((track) => track.marks.map((mark) => cellOf(track, mark, horizontal, percent)));
  }
  if (tracks[0]?.marks[0]?.stated)
    return tracks[0].marks.map((mark) => ({
      track: tracks[0]!,
      mark,
      axis: 0,
      value: mark.stated!.value,
      error: mark.stated!.step / 2,
      isPrinted: true,
      doubts: doubtsAmong([mark.doubt]),
    }));
  const axes = rulersOf(scene, reading);
  if (axes.length === 0) return [];
  const evident = tracks.map((track) =>
    axes[0]!.isMirrored
      ? Number(median(track.marks.map((mark) => valueAt(axes[0]!.scale, placeOf(mark, horizontal)))) < 0)
      : evidentAxis(track, axes),
  );
  return tracks.flatMap((track, index) => {
    const axis = evident[index] ?? likelyAxis(tracks, evident, index);
    // Where some series say that they are on the second axis, the others are on the first.
    const isGuess =
      evident[index] === undefined &&
      !(evident.includes(1) && !evident.includes(0)) &&
      (tracks.length > 2 || evident.every((each) => each === undefined)) &&
      new Set(tracks.map(({ kind }) => kind)).size === 1;
    const ruler = { ...axes[axis]! };
    if (ruler.isNudged && isNudged(track))
      ruler.scale = { ...ruler.scale, offset: ruler.scale.offset - NUDGE * ruler.scale.slope };
    const cells = track.marks.map((mark) => cellOf(track, mark, horizontal, ruler, axis));
    return isGuess ? cells.map((cell) => ({ ...cell, doubts: doubtsAmong([...cell.doubts, "axis-guessed"]) })) : cells;
  });
}

/** Markers and dead level lines are nudged as tick marks are, and then all stand on the middles of pixels. */
function isNudged({ kind, marks }: Track): boolean {
  if (kind === "bar" || kind === "area" || kind === "box" || marks.some(({ exact }) => exact)) return false;
  const places = marks.map(({ at }) => at[1]);
  const isLevel = places.every((place) => Math.abs(place - places[0]!) < 0.05);
  return Math.abs((isLevel ? phaseOf(places[0]!) : sharedPhase(places, 0.2)) ?? 0) > 0.35;
}

function stemsOf(text: string): string[] {
  return text.toLowerCase().match(/(?<!\p{L})\p{L}{4,5}/gu) ?? [];
}

/** The axis that the chart ties a series to, by a note in its name, by the axis's title or by colour. */
function evidentAxis({ side, name = "", colour }: Track, axes: readonly ScaledAxis[]): number | undefined {
  const [first, second] = axes;
  if (!first || !second || isSameScale(first, second)) return 0;
  if (side) return side === second.side ? 1 : 0;
  if (/\b(right|rhs|secondary)\b/i.test(name)) return 1;
  if (/\b(left|lhs|primary)\b/i.test(name)) return 0;
  const [a, b] = axes.map((axis) => {
    const title = axis.title?.toLowerCase() ?? "";
    const isNamed =
      name.length > 2 && title.length > 2 && (title.includes(name.toLowerCase()) || name.toLowerCase().includes(title));
    const isTinted = chroma(axis.colour) > 40 && distance(axis.colour, colour) < 80;
    const sharesWord = stemsOf(title).some(
      (stem) =>
        stemsOf(name).includes(stem) &&
        axes.every((other) => other === axis || !stemsOf(other.title ?? "").includes(stem)),
    );
    return (isNamed ? 1 : Math.max(labelSimilarity(name, title), sharesWord ? 0.8 : 0)) + Number(isTinted);
  });
  return Math.abs(a! - b!) > 0.3 ? Number(b! > a!) : undefined;
}

function isSameScale(first: ScaledAxis, second: ScaledAxis): boolean {
  return second.ticks.every(
    ({ pixel }) =>
      Math.abs(valueAt(first.scale, pixel) - valueAt(second.scale, pixel)) < 3 * valuePerPixel(first.scale, pixel),
  );
}

/** By custom the second axis serves the lines that lie over bars, or else the last series. */
function likelyAxis(tracks: readonly Track[], evident: readonly (number | undefined)[], index: number): number {
  const known = evident.filter((axis) => axis !== undefined);
  if (known.length > 0 && known.every((axis) => axis === known[0])) return 1 - known[0]!;
  if (tracks.some(({ kind }) => kind !== tracks[0]!.kind)) return Number(tracks[index]!.kind !== tracks[0]!.kind);
  return Number(index > 0 && index === tracks.length - 1);
}
