import { type Box, heightOf, widthOf } from "@unchart/table";
import { accentsOf, applyAccent } from "./accents.ts";
import { padded } from "./boxes.ts";
import { cropOf, patchOf } from "./crop.ts";
import { decode } from "./decode.ts";
import { extentOf, type Glyph } from "./glyphs.ts";
import type { Ink } from "./ink.ts";
import { gapsOf, type Line, letterHeightOf, lineOf } from "./lines.ts";
import { CROP_HEIGHT, type Networks, type Step } from "./networks.ts";
import { isDash, restorePunctuation } from "./punctuation.ts";
import { spell, type Text } from "./spelling.ts";

export interface ReadOptions {
  /** The only characters that may be read. */
  alphabet?: string;
  /** Below 1, lets the text be squeezed to this share of its width, which takes that much less time. */
  stretch?: number;
}

const MARGIN = 0.22;
const LEAST_PITCH = 17;
// No line of text is longer than this many heights, and the recogniser's memory grows with the square of it.
const LONGEST = 150;

// A line is often read again, with another alphabet or in another role, which needs no second run of the network.
const stepsByFirstGlyph = new WeakMap<Glyph, Map<string, Step[]>>();

async function stepsOf(
  networks: Networks,
  ink: Ink,
  line: Line,
  window: Box,
  erased: Glyph[],
  stretch?: number,
): Promise<Step[]> {
  const seen = stepsByFirstGlyph.get(line.glyphs[0]!) ?? new Map<string, Step[]>();
  const key = [line.glyphs.length, line.angle, line.extent.right, stretch].join();
  const steps =
    seen.get(key) ?? (await networks.recognise(cropOf(patchOf(ink, line, erased), window, line.angle, stretch)));
  stepsByFirstGlyph.set(line.glyphs[0]!, seen.set(key, steps));
  return steps;
}

/** Squeezes broad text to save time, and widens narrow text, since each letter needs two of the recogniser's steps. */
function stretchOf(line: Line, window: Box, { stretch = 1 }: ReadOptions): number {
  const pitch = (widthOf(line.extent) * CROP_HEIGHT) / heightOf(window) / (gapsOf(line).length + 1);
  return Math.max(stretch, Math.min(1.3, LEAST_PITCH / pitch));
}

async function readPlain(networks: Networks, ink: Ink, line: Line, options: ReadOptions): Promise<Text> {
  const [height, letterHeight] = [heightOf(line.extent), letterHeightOf(line)];
  if (widthOf(line.extent) > LONGEST * height) return { text: "", confidence: 0 };
  // A wider margin shrinks the text in the crop, which saves time where the text is large enough to bear it.
  const window = padded(line.extent, MARGIN * height + 0.5, (letterHeight > 8 ? 1.5 : 1) * MARGIN * height + 0.5);
  const shareOf = (place: number): number => (place - window.left) / widthOf(window);
  const accents = accentsOf(line);
  const steps = await stepsOf(
    networks,
    ink,
    line,
    window,
    accents.flatMap(({ glyphs }) => glyphs),
    stretchOf(line, window, options),
  );
  const characters = decode(steps, options.alphabet);
  if (!options.alphabet) for (const { mark, at } of accents) applyAccent(characters, mark, shareOf(at));
  restorePunctuation(characters, line, shareOf);
  const gaps = gapsOf(line).map(([from, to]) => ({ at: shareOf((from + to) / 2), size: (to - from) / letterHeight }));
  return spell(characters, steps, gaps, 1 / letterHeight);
}

/** The recogniser drops a leading minus and is sure of itself, so the dash is found by its shape. */
function startsWithDash({ glyphs, angle }: Line): boolean {
  const [dash, next, third] = glyphs.slice(0, 3).map((glyph) => extentOf(glyph, angle));
  if (!dash || !next) return false;
  const letter = third && heightOf(third) > 2 * heightOf(next) ? third : next;
  return isDash(dash, letter) && dash.right <= next.left + 1;
}

async function readSigned(networks: Networks, ink: Ink, line: Line, options: ReadOptions): Promise<Text> {
  if (!startsWithDash(line)) return readPlain(networks, ink, line, options);
  const rest = await readPlain(networks, ink, lineOf(line.glyphs.slice(1), line.angle), options);
  return { ...rest, text: `-${rest.text}` };
}

/** Where the glyphs start that are raised above the rest up to the line's end, or 0. */
function raisedFrom({ glyphs, angle }: Line): number {
  const extents = glyphs.map((glyph) => extentOf(glyph, angle));
  for (let start = Math.max(1, extents.length - 3); start < extents.length; start++) {
    const [base, raised] = [extents[start - 1]!, extents.slice(start)];
    const isRaised = raised.every(({ bottom }) => bottom <= base.bottom - 0.27 * heightOf(base));
    const last = raised.at(-1)!;
    if (isRaised && heightOf(last) >= 0.45 * heightOf(base) && last.top <= base.top + 0.5) return start;
  }
  return 0;
}

/** Reads a line. A power of ten comes back as "10^-3", since the recogniser alone would flatten it to "103". */
export async function readLine(networks: Networks, ink: Ink, line: Line, options: ReadOptions = {}): Promise<Text> {
  const start = raisedFrom(line);
  if (start > 0 && start <= 8) {
    const base = await readSigned(networks, ink, lineOf(line.glyphs.slice(0, start), line.angle), options);
    if (/[1lI] ?[0oO]$/.test(base.text)) {
      const raised = lineOf(line.glyphs.slice(start), line.angle);
      const power = await readSigned(networks, ink, raised, { ...options, alphabet: "0123456789-+" });
      const text = `${base.text.replace(/. ?.$/, "10")}^${power.text}`;
      return { text, confidence: Math.min(base.confidence, power.confidence) };
    }
  }
  return readSigned(networks, ink, line, options);
}
