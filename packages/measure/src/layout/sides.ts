import { type Line, letterHeightOf, type ReadOptions, type Text, turned } from "@unchart/ocr";
import { type Box, centreOf, heightOf, mean, median, unionOf } from "@unchart/table";
import type { Side } from "../scene.ts";
import { middleOf, type Span } from "./lattice.ts";
import { joinWrapped, type Label, type Page } from "./page.ts";
import type { Numbers } from "./tick-values.ts";

export function isUpright(side: Side): boolean {
  return side === "left" || side === "right";
}

/** What a box covers from top to bottom, or from left to right. */
export function spanOf(box: Box, upright: boolean): Span {
  return upright ? [box.top, box.bottom] : [box.left, box.right];
}

/** One tick's label, which may wrap. */
export interface TickLabel extends Text {
  lines: Line[];
  box: Box;
  /** Along the axis. */
  pixel: number;
}

/** The labels of one axis, in order along it. */
export interface Run {
  upright: boolean;
  labels: TickLabel[];
  /** Present when the labels fit a scale. */
  numbers?: Numbers;
  /** With `numbers`: all the text in line with the labels, whether it fits the scale or not. */
  inLine?: TickLabel[];
  /** A second level of labels, whose names have been put before those of the first. */
  groupLines?: Line[];
}

export type Runs = Partial<Record<Side, Run>>;

export function boxOfRun({ labels }: Run): Box {
  return unionOf(labels.map(({ box }) => box));
}

export function linesOfRun({ labels }: Run): Line[] {
  return labels.flatMap(({ lines }) => lines);
}

/** From the first label's place to the last's. */
export function reachOf({ labels }: Run): Span {
  return [labels[0]!.pixel, labels.at(-1)!.pixel];
}

export function heightOfRun(run: Run): number {
  return median(linesOfRun(run).map(letterHeightOf));
}

/** The places along a level axis that a slanted label may point at: its upper end, that end's corner, its middle. */
export function slantAnchorsOf({ angle, extent, box }: Line): number[] {
  const [end] = turned([angle > 0 ? extent.right : extent.left, centreOf(extent)[1]], -angle);
  const [corner] = turned([angle > 0 ? extent.right : extent.left, extent.bottom + 0.25 * heightOf(extent)], -angle);
  return [end, corner, centreOf(box)[0]];
}

export function isSlanted({ angle }: Line): boolean {
  return angle % 90 !== 0;
}

/** Where a label stands along its axis. A comma's tail or a raised power does not move it. */
export function placeOf(lines: readonly Line[], upright: boolean): number {
  const [line] = lines as [Line];
  if (isSlanted(line) && !upright) return mean(lines.map((one) => slantAnchorsOf(one)[0]!));
  if (!upright || lines.length > 1 || line.angle !== 0)
    return middleOf(spanOf(unionOf(lines.map(({ box }) => box)), upright));
  const height = letterHeightOf(line);
  const tall = line.glyphs.filter(({ box }) => heightOf(box) > 0.85 * height);
  return median(tall.map(({ box }) => centreOf(box)[1]));
}

export async function readTickLabel(
  page: Page,
  lines: Line[],
  upright: boolean,
  options?: ReadOptions,
): Promise<TickLabel> {
  const labels: Label[] = [];
  for (const line of lines) labels.push(await page.read(line, options));
  return {
    text: joinWrapped(labels.map(({ text }) => text)),
    confidence: mean(labels.map(({ confidence }) => confidence)),
    isUnsure: labels.some(({ isUnsure }) => isUnsure),
    lines: labels.map(({ line }) => line),
    box: unionOf(lines.map(({ box }) => box)),
    pixel: placeOf(lines, upright),
  };
}
