import { centreOf, type Word } from "@unchart/table";
import type { Reading } from "../reading.ts";
import type { Scene } from "../scene.ts";

/** The rows of leftover text that start where the legend's names do, just above, between or below them. */
function rowsInLegend({ legend, words, textHeight }: Scene): string[] {
  const isFlush = ({ box, angle, text }: Word): boolean =>
    angle === 0 &&
    /\p{L}{2}/u.test(text) &&
    legend.some(({ swatch }) => {
      const [indent, away] = [box.left - swatch.right, Math.abs(centreOf(box)[1] - centreOf(swatch)[1])];
      return indent > 0 && indent < 2.5 * textHeight && away > textHeight && away < 4.5 * textHeight;
    });
  return words.filter(isFlush).map((first) => {
    const row = [first];
    for (const word of words.toSorted((a, b) => a.box.left - b.box.left)) {
      const gap = word.box.left - row.at(-1)!.box.right;
      if (gap > 0 && gap < 1.5 * textHeight && Math.abs(word.box.top - first.box.top) < textHeight / 2) row.push(word);
    }
    return row.map(({ text }) => text).join(" ");
  });
}

/** A legend's entry is lost if its swatch cannot be seen. One series and one row of the legend left over belong together. */
export function withLostEntry(scene: Scene, reading: Reading): Reading {
  const [track, ...moreTracks] = reading.tracks.filter(({ name }) => !name);
  if (!track || moreTracks.length > 0 || reading.tracks.length < 2) return reading;
  const [name, ...moreNames] = rowsInLegend(scene).filter((text) => reading.tracks.every((each) => each.name !== text));
  if (!name || moreNames.length > 0) return reading;
  const named = { ...track, name, isNameGuessed: true };
  return { ...reading, tracks: reading.tracks.map((each) => (each === track ? named : each)) };
}
