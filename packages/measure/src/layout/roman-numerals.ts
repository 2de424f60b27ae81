import { heightOf, widthOf } from "@unchart/table";
import type { TickLabel } from "./sides.ts";

const NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"];

/**
 * The labels as I, II, III and so on, if that is what they are. The recogniser cannot count bare strokes,
 * but each of the first three labels is a stroke wider than the one before.
 */
function countedUp(labels: readonly TickLabel[]): TickLabel[] | undefined {
  if (labels.length < 2 || labels.length > NUMERALS.length) return undefined;
  const [one, two, three = 2 * two - one] = labels.map(({ box }) => widthOf(box)) as [number, number, number?];
  const isCounting =
    one < 0.6 * heightOf(labels[0]!.box) && one < two && two < three && two < 1.2 * heightOf(labels[1]!.box);
  const areStrokes = labels.every(({ text, confidence }) => confidence < 0.7 || /^[IVXⅠ-Ⅻl|! ]+$|^1+$/iu.test(text));
  const isOneEach = labels.slice(0, 3).every(({ lines }, i) => lines.length === 1 && lines[0]!.glyphs.length <= i + 1);
  if (!isCounting || !areStrokes || !isOneEach) return undefined;
  return labels.map((label, i) => ({
    ...label,
    text: NUMERALS[i]!,
    isUnsure: false,
    confidence: Math.max(label.confidence, 0.95),
  }));
}

/** An upright axis may count from the bottom. */
export function asRomanNumerals(labels: readonly TickLabel[]): TickLabel[] | undefined {
  return countedUp(labels) ?? countedUp([...labels].reverse())?.reverse();
}
