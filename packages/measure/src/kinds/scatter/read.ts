import { colourAt, distance } from "../../pixels/colour.ts";
import { fillDisc, type Size } from "../../pixels/mask.ts";
import type { Mark, Reading, Track } from "../../read/reading.ts";
import { nearestIndex, stationsAt } from "../../read/stations.ts";
import type { Axis, Scene } from "../../scene.ts";
import { armsAt } from "../lines/arms.ts";
import type { Drawing } from "../lines/drawing.ts";
import { drawnBy, footprintOf } from "../lines/drawn.ts";
import { latticesOf, pitchOf, shareOnLattice } from "../lines/lattice.ts";
import type { Line } from "../lines/series.ts";
import { errorBarAt } from "../lines/stems.ts";
import type { Swarm } from "./dots.ts";
import type { Dot } from "./stamps.ts";

/** `guides` are the lines drawn among the markers, such as a fitted one: they explain ink but are no data. */
export function readingOfSwarms(scene: Scene, drawing: Drawing, axis: Axis, swarms: Swarm[], guides: Line[]): Reading {
  const xs = latticeUnder(drawing, axis, swarms);
  const tracks = swarms.map(
    (swarm): Track => ({
      kind: "point",
      colour: swarm.key?.entry.colour ?? colourOf(scene, swarm),
      name: swarm.key?.entry.name,
      marks: xs ? marksAtStations(drawing, swarm, xs) : swarm.dots.map((dot) => markOf(drawing, swarm, dot)),
    }),
  );
  for (const { marks } of tracks) marks.sort((a, b) => a.at[0] - b.at[0]);
  return {
    horizontal: false,
    stacked: false,
    rows: xs ? "marks" : "free",
    stations: stationsAt(axis, xs ?? []),
    tracks,
    drawn: drawnBy(scene, drawing, withSwarms(footprintOf(drawing, guides), drawing, swarms), []),
  };
}

/** The stations, where each series has at most one marker at each. */
function latticeUnder(drawing: Drawing, axis: Axis, swarms: Swarm[]): number[] | undefined {
  const xsOf = ({ dots }: Swarm): number[] => dots.map(({ centre }) => centre[0]);
  const lattices = latticesOf(axis, drawing.area.left, drawing.area.right).filter(({ length }) => length > 0);
  if (!axis.scale) return lattices[0];
  return lattices.find(
    (lattice) =>
      shareOnLattice(lattice, swarms.flatMap(xsOf), 1.5) > 0.95 &&
      swarms.map(xsOf).every((xs) => new Set(xs.map((x) => nearestIndex(lattice, x))).size === xs.length),
  );
}

function marksAtStations(drawing: Drawing, swarm: Swarm, xs: number[]): Mark[] {
  const placed = swarm.dots
    .map((dot) => ({ dot, station: nearestIndex(xs, dot.centre[0]) }))
    .filter(({ dot, station }) => Math.abs(xs[station]! - dot.centre[0]) < 0.45 * pitchOf(xs));
  return xs.flatMap((_, station) => {
    const [first, second] = placed
      .filter((one) => one.station === station)
      .sort((a, b) => b.dot.exposed - a.dot.exposed);
    if (!first) return [];
    const mark = { ...markOf(drawing, swarm, first.dot), station };
    return [second ? { ...mark, doubt: "mark-unclear" } : mark];
  });
}

function markOf(drawing: Drawing, { size }: Swarm, { centre, exposed, isAlone }: Dot): Mark {
  const bars = { errorBar: errorBarAt(drawing, centre, size), xErrorBar: armsAt(drawing.arms, centre) };
  if (isAlone) return { at: centre, error: 0.4 + size / 12, ...bars };
  const doubt = exposed < 0.7 ? "mark-hidden" : undefined;
  return { at: centre, error: 0.7 + (size * (1 - exposed)) / 2, ...bars, doubt };
}

function colourOf({ raster, background }: Scene, { dots }: Swarm): Track["colour"] {
  const colours = dots[0]!.shape.model.blob.pixels.map((at) => colourAt(raster, at % raster.width, at / raster.width));
  return colours.sort((a, b) => distance(b, background) - distance(a, background))[colours.length >> 3]!;
}

/** Adds the markers to a mask. */
export function withSwarms(mask: Uint8Array, size: Size, swarms: Swarm[]): Uint8Array {
  for (const swarm of swarms) for (const { centre } of swarm.dots) fillDisc(mask, size, centre, 0.7 * swarm.size + 1);
  return mask;
}
