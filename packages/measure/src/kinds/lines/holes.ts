import type { Sheet } from "./sheet.ts";

const OPEN = 2;

/** A mask of the small, compact blanks that ink encloses: the insides of hollow markers. */
export function findHoles(sheet: Sheet): Uint8Array {
  const { ink, width } = sheet;
  const widest = Math.ceil(1.4 * sheet.textHeight);
  const state = new Uint8Array(ink.length);
  const opened: number[] = [];
  const isWalled = (at: number, stride: number): boolean => {
    for (let step = 1; step <= widest; step++) if (ink[at + step * stride]) return true;
    return false;
  };
  for (const pixel of sheet.pixels) {
    const seed = pixel + 1;
    if (!ink[pixel] || ink[seed] || state[seed] || !ink[seed - width] || !isWalled(seed, 1) || !isWalled(seed, width))
      continue;
    const { blank, isHole } = flood(sheet, state, seed, widest);
    if (isHole) continue;
    for (const at of blank) state[at] = OPEN;
    opened.push(...blank);
  }
  for (const at of opened) state[at] = 0;
  return state;
}

function flood(
  { ink, width }: Sheet,
  state: Uint8Array,
  seed: number,
  widest: number,
): { blank: number[]; isHole: boolean } {
  const blank = [seed];
  state[seed] = 1;
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const at of blank) {
    const [x, y] = [at % width, Math.floor(at / width)];
    [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x + 1), Math.min(top, y), Math.max(bottom, y + 1)];
    if (right - left > widest || bottom - top > widest) return { blank, isHole: false };
    for (const next of [at - 1, at + 1, at - width, at + width]) {
      if (state[next] === OPEN || state[next] === undefined) return { blank, isHole: false };
      if (ink[next] || state[next]) continue;
      state[next] = 1;
      blank.push(next);
    }
  }
  const [long, short] = [Math.max(right - left, bottom - top), Math.min(right - left, bottom - top)];
  return { blank, isHole: long <= 2.2 * short + 1 && blank.length >= 0.4 * long * short };
}
