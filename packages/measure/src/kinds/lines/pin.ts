import { median } from "@unchart/table";
import { assign } from "../../assign.ts";
import { gapsOf } from "../../spans.ts";
import type { Drawing } from "./drawing.ts";
import { pitchOf } from "./lattice.ts";
import { centreMarker } from "./markers.ts";
import { distanceToPath, endOf, heightAt, startOf } from "./path.ts";
import { areAlike, type Key, type Line, othersThan, UNLIKE } from "./series.ts";
import { difference, markerStyle } from "./style.ts";
import { strokeOf, traceAlong } from "./trace.ts";
import { verticesAt } from "./vertices.ts";

type Pin = (line: Line) => Line;

/** Where stations stand well apart, they tell where a line's corners and markers must be. */
export function pinner(drawing: Drawing, keys: Key[], xs: number[]): Pin {
  if (xs.length < 2 || pitchOf(xs) < 2 * drawing.textHeight) return (line) => line;
  const radii = keys.flatMap(({ style }) => style.marker?.radius ?? []);
  return (line) => {
    const sharp = withSharpCorners(drawing, line, xs);
    return radii.length > 0.7 * keys.length ? withStationMarkers(drawing, sharp, xs, median(radii)) : sharp;
  };
}

/** Pins the lines that share a colour with another, and deals their names out again by what that shows. */
export function pinRivals(drawing: Drawing, found: Line[], keys: Key[], pin: Pin): Line[] {
  const lines = found.map((line) =>
    othersThan(line, found).some((other) => areAlike(drawing, line, other)) ? pin(line) : line,
  );
  const pinned = lines.filter((line) => !found.includes(line));
  const open = keys.filter((key) => !lines.some((line) => line.key === key && found.includes(line)));
  const costs = pinned.map(({ style }) => open.map((key) => difference(drawing, key.style, style)));
  assign(costs, UNLIKE + 3).forEach((key, line) => {
    pinned[line]!.key = open[key];
  });
  return lines;
}

/** In a knot of ink a route takes short cuts. The strokes on either side show where the corner is. */
function withSharpCorners(drawing: Drawing, line: Line, xs: number[]): Line {
  const corners = verticesAt(drawing, line, xs)
    .map(({ at }) => at)
    .filter((at) => distanceToPath(line.path, at, 3) > 2);
  if (corners.length === 0) return line;
  const reach = Math.min(0.3 * pitchOf(xs), 1.5 * drawing.textHeight);
  const kept = line.path.filter(([x]) => corners.every((corner) => Math.abs(corner[0] - x) > reach));
  const path = [...kept, ...corners].sort((a, b) => a[0] - b[0]);
  return path.length < 2 ? line : { ...line, ...traceAlong(drawing, line.pen, path, line.score) };
}

/** Takes whatever a line shows at the stations for its markers, as thin or crowded ones make no clear swelling. */
function withStationMarkers(drawing: Drawing, line: Line, xs: number[], radius: number): Line {
  const centres = xs
    .filter((x) => x > startOf(line.path) - radius && x < endOf(line.path) + radius)
    .map((x) => centreMarker(strokeOf(drawing, line.pen), [x, heightAt(line.path, x)], radius).centre);
  const isSparser =
    line.markers.centres.length >= 3 && median(gapsOf(line.markers.centres.map(([x]) => x))) > 2.5 * pitchOf(xs);
  if (centres.length === 0 || isSparser) return line;
  return {
    ...line,
    markers: { radius, centres },
    style: { ...line.style, marker: markerStyle(drawing, centres, radius) },
  };
}
