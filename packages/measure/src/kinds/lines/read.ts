import type { Colour, DoubtCode, Position } from "@unchart/table";
import { colourAt, medianColour } from "../../pixels/colour.ts";
import type { Mark, Reading, Track } from "../../read/reading.ts";
import { stationsAt } from "../../read/stations.ts";
import type { Axis, Scene } from "../../scene.ts";
import { dodgeOf } from "./dodging.ts";
import type { Drawing } from "./drawing.ts";
import { drawnBy, footprintOf } from "./drawn.ts";
import { extendUnder } from "./join.ts";
import { pitchOf } from "./lattice.ts";
import { freePoints, withMarkersAt } from "./points.ts";
import { restring } from "./restring.ts";
import { chooseRows, type Rows, stationsOf } from "./rows.ts";
import { type Key, type Line, othersThan } from "./series.ts";
import { errorBarAt } from "./stems.ts";
import { isStaircase, stepPoints } from "./steps.ts";
import { untangle } from "./untangle.ts";
import { verticesAt } from "./vertices.ts";

/** A 90% interval reaches this many standard deviations either way. */
const NINETY = 1.645;
/** Ticks are often snapped to whole pixels and strokes not, which leaves this deviation between them. */
const SNAP = 0.25;

export function readingOfLines(scene: Scene, drawing: Drawing, axis: Axis, found: Line[], keys: Key[]): Reading {
  const stairs =
    axis.scale && scene.look !== "bars" ? found.filter((line) => isStaircase(line, scene.look === "survival")) : [];
  const areSteps = stairs.length > 0 && stairs.length >= found.length / 2;
  const rows: Rows = areSteps ? { kind: "free", xs: [] } : chooseRows(drawing, axis, found);
  const rank = ({ key }: Line): number => (key ? keys.indexOf(key) : keys.length);
  const traced = untangle(drawing, carriedOn(scene, drawing, found, rows), keys, rows.xs).sort(
    (a, b) => rank(a) - rank(b),
  );
  const footprint = footprintOf(drawing, traced);
  const looseInk = drawing.pixels.filter((at) => drawing.ink[at] && !footprint[at]);
  const lines = traced.map((line) => {
    if (rows.kind === "free") return line;
    const xs = placesOf(drawing, line, rows, stationsOf(line, rows));
    return restring(drawing, withMarkersAt(line, xs), othersThan(line, traced), xs, looseInk);
  });
  const restrung = lines.filter(({ path }, index) => path !== traced[index]!.path);
  return {
    horizontal: false,
    stacked: false,
    rows: rows.kind,
    stations: stationsAt(axis, rows.xs),
    tracks: areSteps ? lines.map((line) => stepsOf(scene, line)) : tracksOf(scene, drawing, lines, rows),
    drawn: drawnBy(scene, drawing, footprintOf(drawing, restrung, footprint), lines),
  };
}

/** A reading of points with these lines among them, which keep to no rows. */
export function withCurves(scene: Scene, points: Reading, lines: Line[]): Reading {
  const curves = lines.map(
    (line): Track => ({
      kind: "line",
      colour: colourOf(scene, line),
      name: line.key?.entry.name,
      marks: freePoints(line).map((at) => freeMark(line, at)),
    }),
  );
  const loose = points.tracks.map((track) => ({ ...track, marks: track.marks.map(({ station: _, ...mark }) => mark) }));
  return { ...points, rows: "free", stations: [], tracks: [...loose, ...curves] };
}

function stepsOf(scene: Scene, line: Line): Track {
  const marks = stepPoints(line).map((at) => {
    // The corner itself is lost with its riser, so the level just after it bears the point out.
    const { error, doubt } = freeMark(line, [at[0] + line.strokeWidth + 1, at[1]]);
    return { at, error, doubt: doubt ?? swapDoubt(line, at) };
  });
  return { kind: "step", colour: colourOf(scene, line), name: line.key?.entry.name, marks };
}

function tracksOf(scene: Scene, drawing: Drawing, lines: Line[], rows: Rows): Track[] {
  return lines.map((line) => {
    const marks = marksOf(drawing, line, rows).map((mark) => ({
      ...mark,
      errorBar: errorBarAt(drawing, mark.at, line.bulk),
      doubt: mark.doubt ?? swapDoubt(line, mark.at),
    }));
    return { kind: "line", colour: colourOf(scene, line), name: line.key?.entry.name, marks };
  });
}

/**
 * Over a few stations far apart, a series seldom stops short: one that runs into another line or the axis goes on
 * there.
 */
function carriedOn({ plot, textHeight }: Scene, drawing: Drawing, lines: Line[], { xs }: Rows): Line[] {
  if (xs.length < 2 || pitchOf(xs) < 2.5 * textHeight) return lines;
  const axis = xs.map((x): Position => [x, plot.bottom]);
  return lines.map((line) => ({
    ...line,
    ...extendUnder(drawing, line, othersThan(line, lines), 0.6 * textHeight, [axis]),
  }));
}

function placesOf(drawing: Drawing, line: Line, { xs }: Rows, stations: readonly number[]): number[] {
  const own = stations.map((station) => xs[station]!);
  const dodge = dodgeOf(drawing, line, own);
  return own.map((x) => x + dodge);
}

function marksOf(drawing: Drawing, line: Line, rows: Rows): Mark[] {
  if (rows.kind === "free") return freePoints(line).map((at) => freeMark(line, at));
  const stations = stationsOf(line, rows);
  return verticesAt(drawing, line, placesOf(drawing, line, rows, stations)).map(({ index, at, deviation, doubt }) => ({
    at,
    station: stations[index],
    error: NINETY * Math.hypot(deviation, SNAP),
    doubt,
  }));
}

function freeMark(line: Line, at: Position): Mark {
  const reach = line.markers.radius + 2;
  const near = line.sections.filter(({ on }) => Math.abs(on[0] - at[0]) <= reach && Math.abs(on[1] - at[1]) <= reach);
  const isSeen = near.some(({ state, crowded }) => state === "inked" && !crowded);
  return isSeen ? { at, error: 0.5 + line.strokeWidth / 4 } : { at, error: 1 + line.strokeWidth, doubt: "mark-hidden" };
}

function swapDoubt({ contested }: Line, [x]: Position): DoubtCode | undefined {
  return contested.some(([from, to]) => x >= from && x <= to) ? "series-confused" : undefined;
}

function colourOf({ raster }: Scene, { sections, key }: Line): Colour {
  const strongest = sections.filter(({ state }) => state === "inked").sort((a, b) => b.peak - a.peak);
  const colours = strongest.slice(0, Math.ceil(strongest.length / 2)).map(({ at }) => colourAt(raster, ...at));
  return key?.entry.colour ?? medianColour(colours);
}
