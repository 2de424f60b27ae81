import type { Scene } from "@unchart/measure";
import { DOUBTS, isValueDoubted, type Measurement } from "@unchart/table";

const LEAST_TRUSTED_SHARE = 0.7;
/** Pies and forest plots lack an axis, so nothing bears out where their text belongs. */
const KINDS_WITHOUT_TWO_AXES = ["pie", "forest"];

/** Why a reading is not sound enough to learn from, if it is not. */
export function faultOf({ axes }: Scene, { unread, kind = "bar", table }: Measurement): string | undefined {
  const points = table.series.flatMap((series) => series.points);
  if (unread || points.length < 2) return "unread";
  const hasBothAxes = (axes.left ?? axes.right) && (axes.bottom ?? axes.top);
  if (!hasBothAxes || KINDS_WITHOUT_TWO_AXES.includes(kind)) return "an axis is missing";
  if (Object.values(axes).some(({ isDoubtful }) => isDoubtful)) return "an axis is in doubt";
  const subjects = points.flatMap(({ doubts = [] }) => doubts.map((code) => DOUBTS[code].about));
  if (subjects.includes("x")) return "a row's label is in doubt";
  if (subjects.includes("series")) return "a series' name is in doubt";
  const trusted = points.filter((point) => !isValueDoubted(point));
  return trusted.length < LEAST_TRUSTED_SHARE * points.length ? "too many values are in doubt" : undefined;
}
