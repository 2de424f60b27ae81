import { readFile, stat } from "node:fs/promises";
import { boxAround, type Position, type TextLine } from "@unchart/table";
import { z } from "zod";
import { UnchartError } from "../failure.ts";

const LARGEST_FILE = 16 * 2 ** 20;

const corners = z.union(
  [
    z
      .tuple([z.number(), z.number(), z.number(), z.number()])
      .transform(([left, top, right, bottom]) => ({ left, top, right, bottom })),
    z.object({ left: z.number(), top: z.number(), right: z.number(), bottom: z.number() }),
    z
      .array(z.tuple([z.number(), z.number()]))
      .min(2)
      .transform((points: Position[]) => boxAround(points)),
  ],
  "must be [left, top, right, bottom], an object with those names, or a list of [x, y] corners",
);
const box = corners.refine(
  ({ left, top, right, bottom }) => right > left && bottom > top,
  "must have its right and bottom edges past its left and top ones; it holds no width or height",
);
const line = z.object({ text: z.string(), page: z.int().min(1).nullish(), box: box.nullish() });

/** One line of a user's own OCR: its text alone, or with its box in the page's units and its page, from 1. */
export type GivenLine = string | z.input<typeof line>;

function refuse(source: string, why: string): never {
  throw new UnchartError("bad-usage", `${source}: ${why}`);
}

export function checkLines(given: unknown, source = "lines"): TextLine[] {
  if (!Array.isArray(given)) refuse(source, 'must be a list of lines, each a string or {"text", "box", "page"}');
  const lines = given.map((item, index): TextLine => {
    const { data, error } = line.safeParse(typeof item === "string" ? { text: item } : item);
    if (error) refuse(source, `item ${index + 1}: ${[...error.issues[0]!.path, error.issues[0]!.message].join(": ")}`);
    return { text: data.text.trim(), page: data.page ?? 1, box: data.box ?? undefined };
  });
  return lines.filter(({ text }) => text !== "");
}

/** Reads a `.txt` file with a line for each line, or else JSON. `name` is the file's as its owner knows it. */
export async function readLines(path: string, name = path): Promise<TextLine[]> {
  let given: unknown;
  try {
    if ((await stat(path)).size > LARGEST_FILE) throw new Error(`it is over ${LARGEST_FILE / 2 ** 20} MB`);
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
    given = /\.txt$/i.test(name) ? text.split(/\r\n?|\n/) : JSON.parse(text);
  } catch (error) {
    refuse(name, `OCR lines must be JSON or a .txt file, in UTF-8: ${(error as Error).message}`);
  }
  return checkLines(given, name);
}
