import type { Scene } from "../scene.ts";
import type { Reading } from "./reading.ts";

/** One series and one legend entry that are left over belong together, in doubt. */
export function withLeftoverName({ legend, isLegendShared }: Scene, reading: Reading): Reading {
  const { tracks, stations } = reading;
  const used = new Set([...tracks.map(({ name }) => name), ...stations.map(({ label }) => label)]);
  const [entry, ...entries] = legend.filter(({ name }) => !used.has(name));
  const [track, ...others] = tracks.filter(({ name, kind }) => !name && kind !== "fit" && kind !== "slice");
  if (!entry || !track || entries.length + others.length > 0 || isLegendShared || legend.length < 2) return reading;
  return {
    ...reading,
    tracks: tracks.map((each) => (each === track ? { ...each, name: entry.name, isNameGuessed: true } : each)),
  };
}
