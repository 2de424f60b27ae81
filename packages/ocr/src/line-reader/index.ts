// A small network for a chart's lines of text. tools/networks trains it.
import { readFile } from "node:fs/promises";
import type { Grey } from "../crop.ts";
import { stepsOf } from "../decode.ts";
import { networkFrom } from "../runtime.ts";
import alphabet from "./alphabet.json" with { type: "json" };
import { type Guess, wordsIn } from "./words.ts";

/** What the line reader makes of a crop. */
export interface Sight {
  words: Guess[];
  /** How probably the crop is an upright line in the reader's alphabet, and not marks or text at another angle. */
  isText: number;
  /** How probably it is Chinese or Japanese. */
  isChinese: number;
}

export const LINE_HEIGHT = 24;

const CLASSES = ["", ...alphabet];
const reader = networkFrom(() => readFile(new URL("./line-reader.onnx", import.meta.url)));

/** Takes a crop that is `LINE_HEIGHT` tall. */
export async function look({ width, height, values }: Grey): Promise<Sight> {
  const plane = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) plane[i] = values[i]! / 255;
  const [scores, kinds] = await reader(plane, width, height);
  const [isText, , isChinese] = kinds!;
  return { words: isText! < 0.5 ? [] : wordsIn(stepsOf(scores!, CLASSES)), isText: isText!, isChinese: isChinese! };
}
