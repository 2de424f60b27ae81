import { listOf } from "@unchart/table";
import { chroma, distance } from "../pixels/colour.ts";
import { middleOf, piecesOf, seamBetween, walk } from "../pixels/profile.ts";
import { isNudgedAt, NUDGE, phaseOf } from "../pixels/snapping.ts";
import type { Canvas } from "./canvas.ts";

const COLUMNS = 64;
const SAME = 12;
const MOST_GREY_CHROMA = 30;

/** The first thing that a column meets on its way into the plot, across the baseline. */
interface Border {
  y: number;
  /** An axis line, the edge of a tinted plot, or the foot of a fill. */
  kind: "line" | "ground" | "foot";
  isNudged?: boolean;
}

function borderAt({ raster, rule, background }: Canvas, x: number, zero: number, inward: number): Border | undefined {
  const start = Math.round(zero) - inward * (2 * rule + 2);
  const profile = walk(raster, [x, start + inward / 2], [0, inward], 5 * rule + 8);
  const [outside, inside] = piecesOf(profile, rule + 1);
  if (outside?.from !== 0 || !inside) return undefined;
  if (distance(outside.colour, background) > SAME && chroma(outside.colour) > MOST_GREY_CHROMA) return undefined;
  const seam = seamBetween(profile, outside, inside);
  const isBare = distance(inside.colour, background) < SAME;
  if (seam.ink && chroma(seam.ink) < MOST_GREY_CHROMA && seam.stroke < rule + 1) {
    const y = start + inward * middleOf(seam);
    const isNudged = isNudgedAt(raster, [x, y], [0, 1]);
    return { y: y - (isNudged ? NUDGE : 0), kind: isBare ? "line" : "foot", isNudged };
  }
  if (!seam.ink && distance(outside.colour, inside.colour) < SAME) return undefined;
  const y = start + inward * seam.start;
  if (!isBare || seam.ink) return { y, kind: "foot" };
  // A plot's ground has crisp edges, unless an axis line in the page's colour covers them.
  const isCovered = Math.abs(phaseOf(y)) > 0.05;
  return { y: isCovered ? Math.round(y - inward * Math.max(0.6, rule / 6)) : y, kind: "ground", isNudged: isCovered };
}

/** The middle one of the largest crowd of these borders, if it has at least `least`. */
function agreed(borders: readonly Border[], least: number): Border | undefined {
  const crowds = borders.map(({ y }) => borders.filter((other) => Math.abs(other.y - y) < 0.25));
  const [largest = []] = crowds.sort((a, b) => b.length - a.length);
  return largest.length >= least ? largest.sort((a, b) => a.y - b.y)[largest.length >> 1] : undefined;
}

/**
 * Where the picture shows 0 to be, near where labels with no tick marks put it: on the axis line, else where the fills
 * or the tinted plot start. A pale line may hide the start of either, so the outer one counts.
 */
export function zeroNear(canvas: Canvas, zero: number): Pick<Border, "y" | "isNudged"> | undefined {
  const { plot, rule } = canvas;
  const inward = zero > (plot.top + plot.bottom) / 2 ? -1 : 1;
  const borders = listOf(COLUMNS, (n) => plot.left + ((n + 0.5) * (plot.right - plot.left)) / COLUMNS)
    .flatMap((x) => borderAt(canvas, x, zero, inward) ?? [])
    .filter(({ y }) => Math.abs(y - zero) <= rule + 2);
  const usual = (kind: Border["kind"], least: number): Border | undefined =>
    agreed(
      borders.filter((border) => border.kind === kind),
      least,
    );
  const foot = usual("foot", COLUMNS / 6);
  // Feet that start well inside of 0 are under a thick axis line in the colour of the ground.
  const isSunk = foot && inward * (foot.y - zero) > 1 && Math.abs(phaseOf(foot.y)) > 0.05;
  const ground = usual("ground", 3);
  const isMargin = foot && ground && Math.abs(ground.y - zero) > Math.abs(foot.y - zero) + 2.5;
  const starts = [isMargin ? undefined : ground, isSunk ? undefined : foot].filter((border) => border !== undefined);
  return usual("line", 3) ?? starts.sort((a, b) => inward * (a.y - b.y))[0];
}
