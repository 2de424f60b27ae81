import { median } from "@unchart/table";
import { chroma, distance } from "../pixels/colour.ts";
import { gapsOf } from "../spans.ts";
import type { Mark, Reading, Track } from "./reading.ts";

/** Adds to bars or areas the lines that lie over them, on the same rows. Nothing if no line is of its own. */
export function withStrokes(filled: Reading, stroked: Reading, hasSecondAxis: boolean): Reading | undefined {
  const pixels = filled.stations.map(({ pixel }) => pixel);
  const reach = median(gapsOf(pixels)) / 3;
  const atStations = (marks: readonly Mark[]): Mark[] =>
    pixels.flatMap((pixel, station) => {
      const [nearest] = marks.toSorted((a, b) => Math.abs(a.at[0] - pixel) - Math.abs(b.at[0] - pixel));
      return nearest && Math.abs(nearest.at[0] - pixel) < reach ? [{ ...nearest, station }] : [];
    });
  // Outlines and error bars are strokes too, but they have no name, and are grey or of a fill's colour.
  const isOwn = ({ name, kind, colour, marks }: Track): boolean =>
    name
      ? marks.length > 0
      : kind === "line" &&
        marks.length > pixels.length / 2 &&
        filled.tracks.every((fill) => distance(fill.colour, colour) > 60) &&
        (chroma(colour) > 40 || hasSecondAxis);
  const strokes = stroked.tracks.map((track) => ({ ...track, marks: atStations(track.marks) })).filter(isOwn);
  if (strokes.length === 0) return undefined;
  const fills = filled.tracks.filter(
    ({ name, marks }) => marks.length > 0 || !strokes.some((stroke) => stroke.name === name),
  );
  return {
    ...filled,
    tracks: [...fills, ...strokes],
    drawn: filled.drawn.map((flag, at) => flag | stroked.drawn[at]!),
  };
}
