import type { Mark, Track } from "../../read/reading.ts";
import type { Scene } from "../../scene.ts";
import { EDGE_ERROR, yAt } from "../ground.ts";
import type { Outline, Side } from "./outline.ts";
import type { Piling } from "./piling.ts";
import type { Shading } from "./shades.ts";

const LEAST_HEIGHT = 0.3;
const MOST_SPREAD = 1.5;
const MOST_MISFIT = 15;
const MOST_TINT = 0.63;

/** Each series' marks. Areas that are coloured like a stack may still overlap, which `piling` may settle. */
export function tracksOf({ legend }: Scene, outline: Outline, piling: Piling): Track[] {
  const { shading, stations, sides } = outline;
  // Areas that overlap are painted in the legend's order, so the last is in front and shows lowest.
  const mayOverlap = piling !== "stacked" && legend.length > 1 && shading.series[0]?.name === legend.at(-1)!.name;
  const areLines = shading.stacked && mayOverlap && areTintedLines(outline);
  const readAs = areLines ? { ...shading, stacked: false } : shading;
  return shading.series.map(({ name, colour }, series) => ({
    name,
    colour,
    kind: "area",
    marks: stations
      .flatMap(({ pixel }, station) => markOf(sides, readAs, series, station, pixel) ?? [])
      .map((mark) =>
        areLines && series > 0
          ? { ...mark, doubt: "stacking" }
          : withPiling(mark, piling === "overlapping", mayOverlap),
      ),
  }));
}

/** Lines with a tint under them may or may not be stacked. Their heights are at least what the chart shows. */
function areTintedLines({ painting }: Outline): boolean {
  if (!painting || painting.brush.rimInk) return false;
  return painting.brush.coats.every(({ line, opacity }) => line > 0.5 && opacity < MOST_TINT);
}

/** Reads a mark that is coloured like a part of a stack from the baseline, or doubts it, if the areas may overlap. */
function withPiling(mark: Mark, overlaps: boolean, mayOverlap: boolean): Mark {
  if (mark.from === undefined) return mark;
  if (overlaps) return { ...mark, from: undefined, doubt: "stacking" };
  return mayOverlap ? { ...mark, doubt: "stacking" } : mark;
}

function markOf(
  sides: readonly Side[],
  shading: Shading,
  series: number,
  station: number,
  x: number,
): Mark | undefined {
  const bands = sides.map(({ ground, vertices }) => {
    const top = vertices[series]![station];
    const base = shading.stacked ? vertices[series - 1]?.[station] : undefined;
    return { ground, top, base, size: (top?.height ?? 0) - Math.max(0, base?.height ?? 0) };
  });
  const { ground, top, base, size } = bands.reduce((best, band) => (band.size > best.size ? band : best));
  const spread = Math.hypot(top?.spread ?? 0, base?.spread ?? 0);
  if (!top || size < LEAST_HEIGHT) return undefined;
  const from = base && base.height > LEAST_HEIGHT ? yAt(ground, base.height) : undefined;
  return {
    at: [x, yAt(ground, top.height)],
    from,
    station,
    error: Math.hypot(from === undefined ? EDGE_ERROR : EDGE_ERROR * Math.SQRT2, spread),
    doubt: shading.misfit > MOST_MISFIT ? "series-confused" : spread > MOST_SPREAD ? "mark-unclear" : undefined,
  };
}
