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
    two >= 1.6 * one &&
    one < 0.6 * heightOf(labels[0]!.box) &&
    (labels.length > 2 || two < heightOf(labels[1]!.box)) &&
    Math.abs(three - two - (two - one)) <= 1 + 0.2 * (two - one);
  const areStrokes = labels.every(({ text, confidence }) => confidence < 0.7 || /^[IVXⅠ-Ⅻl1|! ]+$/iu.test(text));
  const isOneEach = labels.slice(0, 3).every(({ lines }, i) => lines.length === 1 && lines[0]!.glyphs.length <= i + 1);
  if (!isCounting || !areStrokes || !isOneEach) return undefined;
  return labels.map((label, i) => ({ ...label, text: NUMERALS[i]!, confidence: Math.max(label.confidence, 0.95) }));
}

/** An upright axis may count from the bottom. */
export function asRomanNumerals(labels: readonly TickLabel[]): TickLabel[] | undefined {
  return countedUp(labels) ?? countedUp([...labels].reverse())?.reverse();
}
