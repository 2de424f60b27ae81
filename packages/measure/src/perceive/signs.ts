// A sign within a name, as in "Trinidad & Tobago", or the first letter of a word can pass for a second name's swatch.
import { gapX, leastBy } from "@unchart/table";
import type { SeenLine } from "./bands.ts";
import type { Text } from "./elements.ts";

/** "&", or a capital that runs on into its word. Other signs, such as "=" or "/", look too much like swatches. */
const SIGN = /^ ?& ?.$|^ (?![AOVXY])[A-Z][a-z]$/u;
/** A patterned swatch may read as a sign too, but less surely. */
const SURELY_READ = 0.995;
/** In heights of the text: a sign, with a wide space on each side. */
const WIDEST_GAP = 3.6;

function isName({ role, angle, confidence, text }: Text): boolean {
  return role === "legend-label" && angle === 0 && confidence < 1 && text !== "";
}

function lineAcross(first: Text, last: Text): SeenLine {
  const { centre, height, role, roles, block } = first.length > last.length ? first : last;
  const [top, bottom] = [centre[1] - height / 2, centre[1] + height / 2];
  return { extent: { left: first.box.left, right: last.box.right, top, bottom }, angle: 0, role, roles, block };
}

/** Reads across the gap between two names of a row, and makes one of them if it holds only a sign. */
export async function joinedAtSigns(
  texts: readonly Text[],
  read: (line: SeenLine) => Promise<Text[]>,
): Promise<Text[]> {
  const all = new Set(texts);
  // A set's loop also visits what is added to it, so a name may have several signs.
  for (const first of all) {
    if (!isName(first)) continue;
    const isNext = (text: Text): boolean =>
      isName(text) && text.box.left > first.box.right && Math.abs(text.centre[1] - first.centre[1]) < 0.4 * text.height;
    const last = leastBy([...all].filter(isNext), ({ box, height }) => gapX(first.box, box) / height, WIDEST_GAP);
    if (!last) continue;
    const [whole] = await read(lineAcross(first, last));
    if (!whole || whole.confidence < SURELY_READ) continue;
    const isKept = whole.text.startsWith(first.text) && whole.text.endsWith(last.text);
    if (!isKept || !SIGN.test(whole.text.slice(first.text.length, whole.text.length - last.text.length + 1))) continue;
    all.delete(first);
    all.delete(last);
    all.add(whole);
  }
  return [...all];
}
