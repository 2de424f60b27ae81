import { type Box, median, parseNumber } from "@unchart/table";
import { boxOfAll } from "./groups.ts";
import { isStroke, type Label, textLength } from "./labels.ts";
import { DIRECTIONS, type Direction, middleOf, other, overlapOf, spanOf } from "./spans.ts";

/** Labels in a row or a column at even steps, as along an axis. */
export interface Ladder {
  rungs: Label[];
  direction: Direction;
  box: Box;
  size: number;
  /** The usual distance from rung to rung. */
  pitch: number;
  /** "numbers" rise or fall in the text layer; "short" labels are only pixels, and could be numbers. */
  kind: "numbers" | "short" | "names";
}

const LONGEST_NUMBER = 8;

function numberOf({ word }: Label): number | undefined {
  return word && parseNumber(word.text);
}

function areAligned(a: Label, b: Label, direction: Direction): boolean {
  if (Math.max(a.size, b.size) > 1.5 * Math.min(a.size, b.size) || !a.word !== !b.word) return false;
  const [first, second] = [spanOf(a.box, other(direction)), spanOf(b.box, other(direction))];
  const [start, end] = [first[0] - second[0], first[1] - second[1]];
  return Math.min(Math.abs(start), Math.abs(end), Math.abs(start + end) / 2) <= 1 + 0.25 * a.size;
}

/** True when `next` keeps the step of the rungs so far, or their numbers' order, as on a log axis. */
function keepsStep(rungs: readonly Label[], next: Label, direction: Direction): boolean {
  const [before, last] = [rungs.at(-2), rungs.at(-1)!];
  const step = middleOf(next.box, direction) - middleOf(last.box, direction);
  if (step > 45 * last.size) return false;
  const [a, b, c] = [before && numberOf(before), numberOf(last), numberOf(next)];
  // Up the page, a value axis rises; one that starts again belongs to the next panel.
  if (b !== undefined && b === c) return false;
  if (!before) return true;
  const lastStep = middleOf(last.box, direction) - middleOf(before.box, direction);
  if (a !== undefined && b !== undefined && c !== undefined) {
    return (b - a) * (c - b) > 0 && step < 3 * lastStep && lastStep < 3 * step;
  }
  const pitch = (middleOf(last.box, direction) - middleOf(rungs[0]!.box, direction)) / (rungs.length - 1);
  return Math.abs(step - pitch) <= 2 + 0.06 * pitch;
}

/** For each label, the nearest one further on that is aligned with it. */
function successors(sorted: readonly Label[], direction: Direction): Map<Label, Label> {
  const next = new Map<Label, Label>();
  sorted.forEach((label, index) => {
    const limit = middleOf(label.box, direction) + 45 * label.size;
    for (let at = index + 1; at < sorted.length && middleOf(sorted[at]!.box, direction) < limit; at++) {
      const candidate = sorted[at]!;
      if (overlapOf(label.box, candidate.box, other(direction)) <= 0) continue;
      if (overlapOf(label.box, candidate.box, direction) > 0.3 * label.size && !label.word?.angle) continue;
      if (!areAligned(label, candidate, direction)) continue;
      next.set(label, candidate);
      return;
    }
  });
  return next;
}

export function ladderOf(rungs: Label[], direction: Direction): Ladder {
  const middles = rungs.map(({ box }) => middleOf(box, direction));
  const isShort = rungs.every((rung) => !rung.word && textLength(rung) <= LONGEST_NUMBER);
  return {
    rungs,
    direction,
    box: boxOfAll(rungs),
    size: median(rungs.map(({ size }) => size)),
    pitch: median(middles.slice(1).map((middle, index) => middle - middles[index]!)),
    kind: rungs.every((rung) => numberOf(rung) !== undefined) ? "numbers" : isShort ? "short" : "names",
  };
}

function laddersAlong(labels: readonly Label[], direction: Direction): Ladder[] {
  const sorted = labels.toSorted((a, b) => middleOf(a.box, direction) - middleOf(b.box, direction));
  const next = successors(sorted, direction);
  const passed = new Set<Label>();
  const ladders: Ladder[] = [];
  for (const first of sorted) {
    if (passed.has(first)) continue;
    const rungs = [first];
    for (let rung = next.get(first); rung && keepsStep(rungs, rung, direction); rung = next.get(rung)) rungs.push(rung);
    if (rungs.length < 2 || rungs.every(({ box, word }) => !word && isStroke(box))) continue;
    // The last rung may also be the first of another ladder.
    for (const rung of rungs.slice(0, -1)) passed.add(rung);
    ladders.push(ladderOf(rungs, direction));
  }
  return ladders;
}

/** Two labels make a ladder too, though a weak one. */
export function laddersOf(labels: readonly Label[]): Ladder[] {
  return DIRECTIONS.flatMap((direction) => laddersAlong(labels, direction));
}
