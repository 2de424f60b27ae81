import { type Position, sum } from "@unchart/table";
import type { Drawing } from "./drawing.ts";
import { distanceToPath, heightAt } from "./path.ts";
import type { Section, Stroke } from "./sections.ts";
import { strongestAround } from "./sheet.ts";
import { strokeOf, type Trace } from "./trace.ts";

export interface Markers {
  /** 0 when the line has none. */
  radius: number;
  centres: Position[];
}

/** The swellings of a stroke: places where it is clearly wider than on either side. */
function swellingsOf(sections: Section[], strokeWidth: number, textHeight: number): Section[] {
  const widths = sections.map(({ width }, index) => {
    const around = [sections[index - 1]?.width ?? 0, width, sections[index + 1]?.width ?? 0];
    return around.sort((a, b) => a - b)[1]!;
  });
  const swellings: Section[] = [];
  const reach = Math.ceil(1.2 * textHeight);
  for (let index = 0; index < widths.length; index++) {
    const width = widths[index]!;
    if (width < 1.3 * strokeWidth + 1 || width < (widths[index - 1] ?? 0) || width < (widths[index + 1] ?? 0)) continue;
    const waist = Math.max(0.72 * width, Math.min(width - 1, (width + strokeWidth) / 2));
    const edge = (direction: number): number | undefined => {
      for (let step = 1; step <= reach; step++) {
        const other = widths[index + direction * step] ?? 0;
        if (other > width) return undefined;
        if (other < waist) return index + direction * step;
      }
      return undefined;
    };
    const [from, to] = [edge(-1), edge(1)];
    if (from === undefined || to === undefined) continue;
    swellings.push({ ...sections[Math.round((from + to) / 2)]!, width });
    index = to;
  }
  return swellings;
}

export function findMarkers(drawing: Drawing, line: Trace, others: Trace[]): Markers {
  const swellings = swellingsOf(line.sections, line.strokeWidth, drawing.textHeight);
  const isClear = ({ at, width }: Section): boolean =>
    others.every(({ path }) => distanceToPath(path, at, width) > width / 2 + 1);
  const clear = swellings.filter(isClear);
  const size = usualSize(clear.length >= 2 ? clear : swellings, line.strokeWidth);
  if (!(size > Math.max(1.4 * line.strokeWidth + 1, 0.28 * drawing.textHeight))) return { radius: 0, centres: [] };
  const alike = swellings
    .filter((swelling) => swelling.state === "inked" || isClear(swelling))
    .filter(({ width }) => width > 0.68 * size && width < 1.6 * size);
  const centres = alike
    .map(({ at }) => centreMarker(strokeOf(drawing, line.pen), at, size / 2))
    .filter(({ filled }) => filled > 0.5)
    .map(({ centre }) => centre)
    .filter(
      ([x, y], index, all) => index === 0 || Math.hypot(x - all[index - 1]![0], y - all[index - 1]![1]) > size / 2,
    );
  // The inside of a sharp corner swells the stroke as well, but leaves the tip bare.
  const round = centres.filter((centre) => !isCorner(line, centre, size));
  return centres.length >= 2 && (round.length >= 0.4 * centres.length || size > 2.5 * line.strokeWidth + 2)
    ? { radius: size / 2, centres }
    : { radius: 0, centres: [] };
}

function isCorner({ path }: Trace, [x, y]: Position, size: number): boolean {
  const [before, after] = [
    Math.atan2(y - heightAt(path, x - size), size),
    Math.atan2(heightAt(path, x + size) - y, size),
  ];
  return Math.abs(after - before) > 0.8;
}

/**
 * The median width, with each swelling weighed by how far it stands out, as dashes and crossings swell a little
 * too.
 */
function usualSize(swellings: Section[], strokeWidth: number): number {
  const widths = swellings.map(({ width }) => width).sort((a, b) => a - b);
  let half = sum(widths.map((width) => width - strokeWidth)) / 2;
  for (const width of widths) {
    half -= width - strokeWidth;
    if (half <= 0) return width;
  }
  return 0;
}

export interface MarkerFit {
  centre: Position;
  /** How much of the marker's disc is inked. */
  filled: number;
}

/** Lets a disc settle on the ink near a place. */
export function centreMarker(stroke: Stroke, near: Position, radius: number): MarkerFit {
  let weighed = weighDisc(stroke, near, radius + 1);
  for (let round = 0, moved = 1; round < 5 && moved > 0.08; round++) {
    const [x, y] = weighed.centre;
    weighed = weighDisc(stroke, [x, y], radius + 1);
    moved = Math.abs(weighed.centre[0] - x) + Math.abs(weighed.centre[1] - y);
  }
  return { centre: weighed.centre, filled: weighDisc(stroke, weighed.centre, radius).filled };
}

export function weighDisc({ sheet, holes, share }: Stroke, [x, y]: Position, radius: number): MarkerFit {
  const { width, ink, strength } = sheet;
  let [area, mass, sumX, sumY] = [0, 0, 0, 0];
  for (let row = Math.floor(y - radius - 0.5); row <= y + radius; row++) {
    for (let column = Math.floor(x - radius - 0.5); column <= x + radius; column++) {
      const inside = Math.min(1, radius + 0.5 - Math.sqrt((column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2));
      if (inside <= 0) continue;
      area += inside;
      const at = row * width + column;
      if (!strength[at] && !holes[at]) continue;
      const strongest = strongestAround(sheet, at);
      const cover = ink[at] ? Math.min(1, (1.3 * strength[at]!) / strongest) : (0.7 * strength[at]!) / strongest;
      // Ink of another colour may be the marker's own fill or edge, or lie over it.
      const weight = inside * (holes[at] ? 1 : (cover || 0) * Math.max(0.35, share[at]! / 255));
      mass += weight;
      sumX += weight * (column + 0.5);
      sumY += weight * (row + 0.5);
    }
  }
  return { centre: mass > 0 ? [sumX / mass, sumY / mass] : [x, y], filled: mass / area };
}
