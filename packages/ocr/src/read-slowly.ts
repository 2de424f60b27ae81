import { type Box, heightOf, padded, widthOf } from "@unchart/table";
import { accentsOf, applyAccent } from "./accents.ts";
import { cropOf, patchOf } from "./crop.ts";
import { decode, type Step } from "./decode.ts";
import type { Ink } from "./ink.ts";
import { gapsOf, type Line, letterHeightOf, lineOf } from "./lines.ts";
import { PADDLE_HEIGHT, recognise } from "./paddle.ts";
import { restorePunctuation } from "./punctuation.ts";
import { rememberedByLine } from "./remembered.ts";
import { raisedFrom, startsWithDash } from "./signs.ts";
import { spell, type Text } from "./spelling.ts";

export interface ReadOptions {
  /** The only characters that may be read. */
  alphabet?: string;
  /** Below 1, lets the text be squeezed to this share of its width, which takes that much less time. */
  stretch?: number;
}

const MARGIN = 0.22;
const LEAST_PITCH = 17;

const stepsOf = rememberedByLine<Step[]>();

/** Squeezes broad text to save time, and widens narrow text, since each letter needs two of the recogniser's steps. */
function stretchOf(line: Line, window: Box, { stretch = 1 }: ReadOptions): number {
  const pitch = (widthOf(line.extent) * PADDLE_HEIGHT) / heightOf(window) / (gapsOf(line).length + 1);
  return Math.max(stretch, Math.min(1.3, LEAST_PITCH / pitch));
}

async function readPlain(ink: Ink, line: Line, options: ReadOptions): Promise<Text> {
  const [height, letterHeight] = [heightOf(line.extent), letterHeightOf(line)];
  // A wider margin shrinks the text in the crop, which saves time where the text is large enough to bear it.
  const window = padded(line.extent, MARGIN * height + 0.5, (letterHeight > 8 ? 1.5 : 1) * MARGIN * height + 0.5);
  const shareOf = (place: number): number => (place - window.left) / widthOf(window);
  const accents = accentsOf(line);
  const steps = await stepsOf(line, options.stretch, () => {
    const patch = patchOf(
      ink,
      line,
      accents.flatMap(({ glyphs }) => glyphs),
    );
    return recognise(cropOf(patch, window, line.angle, PADDLE_HEIGHT, stretchOf(line, window, options)));
  });
  const characters = decode(steps, options.alphabet);
  if (!options.alphabet) for (const { mark, at } of accents) applyAccent(characters, mark, shareOf(at));
  restorePunctuation(characters, line, shareOf);
  const gaps = gapsOf(line).map(([from, to]) => ({ at: shareOf((from + to) / 2), size: (to - from) / letterHeight }));
  return spell(characters, steps, gaps, 1 / letterHeight);
}

async function readSigned(ink: Ink, line: Line, options: ReadOptions): Promise<Text> {
  if (!startsWithDash(line)) return readPlain(ink, line, options);
  const rest = await readPlain(ink, lineOf(line.glyphs.slice(1), line.angle), options);
  return { ...rest, text: `-${rest.text}` };
}

/** Reads a line with PP-OCR. A power of ten comes back as "10^-3", since the recogniser alone would flatten it to "103". */
export async function readSlowly(ink: Ink, line: Line, options: ReadOptions = {}): Promise<Text> {
  const start = raisedFrom(line);
  if (start > 0 && start <= 8) {
    const base = await readSigned(ink, lineOf(line.glyphs.slice(0, start), line.angle), options);
    if (/[1lI] ?[0oO]$/.test(base.text)) {
      const raised = lineOf(line.glyphs.slice(start), line.angle);
      const power = await readSigned(ink, raised, { ...options, alphabet: "0123456789-+" });
      const text = `${base.text.replace(/. ?.$/, "10")}^${power.text}`;
      return { text, confidence: Math.min(base.confidence, power.confidence) };
    }
  }
  return readSigned(ink, line, options);
}
