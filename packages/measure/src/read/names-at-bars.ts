import { centreOf, median, parseNumber } from "@unchart/table";
import type { Scene } from "../scene.ts";
import { gapsOf, orient } from "../spans.ts";
import type { Reading } from "./reading.ts";

/** Where no axis names the bars, each takes the one name that is written in it or at its end. */
export function withNamesAtBars({ words }: Scene, reading: Reading): Reading {
  const { stations, horizontal, tracks } = reading;
  if (
    tracks[0]!.kind !== "bar" ||
    stations.length < 2 ||
    stations.filter(({ label }) => label).length > stations.length / 3
  )
    return reading;
  const pitch = median(gapsOf(stations.map(({ pixel }) => pixel)));
  const names = words.filter(({ text }) => /\p{L}/u.test(text) && parseNumber(text) === undefined);
  const own = stations.map(({ pixel }) =>
    names.filter(({ box }) => Math.abs(orient(centreOf(box), horizontal)[0] - pixel) < 0.3 * pitch),
  );
  const labels = own.map((found, index) => stations[index]!.label || (found.length === 1 ? found[0]!.text : ""));
  // Letters that mark significance are short, and repeat.
  const areNames = new Set(labels.filter(({ length }) => length > 2)).size >= 0.7 * stations.length;
  return areNames ? { ...reading, stations: stations.map(({ pixel }, i) => ({ pixel, label: labels[i]! })) } : reading;
}
