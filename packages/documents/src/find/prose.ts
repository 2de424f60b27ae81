import { heightOf, widthOf } from "@unchart/table";
import { groupsOf } from "./groups.ts";
import { type Label, textLength } from "./labels.ts";
import { overlapOf } from "./spans.ts";

/** In heights of the line: about 45 letters. */
const LONG_LINE = 22;

/** True when one label is the next line of the other's paragraph. */
export function isNextLine(above: Label, below: Label): boolean {
  const [small, large] = [Math.min(above.size, below.size), Math.max(above.size, below.size)];
  const gap = -overlapOf(above.box, below.box, "down");
  const narrower = Math.min(widthOf(above.box), widthOf(below.box));
  const isUnder = below.box.top > above.box.top + heightOf(above.box) / 2;
  return (
    isUnder && gap < 0.9 * large && large < 1.7 * small && overlapOf(above.box, below.box, "across") > narrower / 2
  );
}

/** The lines of paragraphs, their short last lines included. */
export function proseIn(labels: readonly Label[]): Set<Label> {
  const isLong = (label: Label): boolean => textLength(label) >= LONG_LINE;
  const level = labels.filter(({ direction }) => direction === "across");
  const blocks = groupsOf(level, 40, (above, below) => isLong(above) && isNextLine(above, below));
  return new Set(blocks.filter((lines) => lines.filter(isLong).length >= 2).flat());
}
