import { boxAround, centreOf, type Position } from "@unchart/table";
import type { Scene } from "../scene.ts";
import { bandsAmong, pileOf, standsOnAxis } from "./areas.ts";
import type { Drawn } from "./drawn.ts";
import { linesAmong } from "./lines.ts";
import { markersAmong, scattersOf } from "./markers.ts";
import { type Shape, shows } from "./shapes.ts";

/** In pixels: how closely a copy follows a series, and how closely markers keep to their line. */
const COPY = 0.1;
const MARKED = 1.5;

/** Asks whether nearly all of another series' points lie on this one's, to within about `reach`. */
function carrierTest({ points }: Drawn, reach: number): (other: Drawn) => boolean {
  const cell = (x: number, y: number): string => `${Math.round(x / reach)} ${Math.round(y / reach)}`;
  const offsets = [-reach / 2, reach / 2];
  const around = ([x, y]: Position): string[] => offsets.flatMap((dx) => offsets.map((dy) => cell(x + dx, y + dy)));
  const cells = new Set(points.flatMap(around));
  return (other) => other.points.filter(([x, y]) => cells.has(cell(x, y))).length >= 0.9 * other.points.length;
}

/** An area's edge, a marker's outline and a picture laid over itself all draw a series a second time. */
function withoutCopies(series: readonly Drawn[]): Drawn[] {
  const tests: ((other: Drawn) => boolean)[] = [];
  return series.filter((drawn) => {
    const isCopy = tests.some((carries) => carries(drawn));
    if (!isCopy) tests.push(carrierTest(drawn, COPY));
    return !isCopy;
  });
}

/** A line is looked for between its points, which its markers may hide. */
function isSeen({ kind, points, colour, marker }: Drawn, scene: Scene): boolean {
  const places =
    kind === "line" ? points.slice(1).map((point, index) => centreOf(boxAround([point, points[index]!]))) : points;
  return (
    marker?.endsWith("hollow") || places.filter((place) => shows(colour, place, scene)).length > 0.3 * places.length
  );
}

/** The areas, lines and sets of markers that can be seen, each once. */
export function seriesAmong(shapes: readonly Shape[], scene: Scene): Drawn[] {
  const lines = linesAmong(shapes, scene).filter((line) => isSeen(line, scene));
  const bands = bandsAmong(shapes, scene);
  const pile = pileOf(bands, scene);
  // Beside lines, a fill is shading. Areas that make no pile may be overlaid or stacked: the pixels sort that out.
  const areAreas = lines.length === 0 || bands.filter((band) => standsOnAxis(band, scene)).length > 1;
  if (areAreas && pile.length < bands.length) return [];
  const series = withoutCopies([...(pile.length > 1 || lines.length === 0 ? pile : []), ...lines]);
  const tests = series.map((drawn) => carrierTest(drawn, MARKED));
  const loose = scattersOf(markersAmong(shapes, scene), scene).filter((scatter) => {
    const owners = series.filter((_, index) => tests[index]!(scatter));
    const owner = owners.find(({ colour }) => `${colour}` === `${scatter.colour}`) ?? owners[0];
    if (owner) owner.marker ??= scatter.marker;
    return !owner && isSeen(scatter, scene);
  });
  return [...series, ...withoutCopies(loose)];
}
