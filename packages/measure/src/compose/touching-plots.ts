// Plots that stand close together look like one. Their labels tell them apart, by starting again.
import { type Box, grow, leastBy, listOf, parseNumber, type Raster, sum } from "@unchart/table";
import type { Plot, Text } from "../perceive/elements.ts";
import { findRules } from "../perceive/rules.ts";
import { coloursIn, distance } from "../pixels/colour.ts";
import { gapsOf, isUpright, overlapOf, type Span, spanOf, unevenness } from "../spans.ts";
import { tickTextsOf } from "./tick-labels.ts";
import { roundsOf } from "./tiers.ts";

/** Where one part ends, and where the next starts. */
type Cut = Span;

function placeOf({ centre }: Text, upright: boolean): number {
  return centre[upright ? 1 : 0];
}

/** Numbers in runs that each count one way at even steps, or none if they do not fall so. */
function scalesOf(labels: readonly Text[], upright: boolean): Text[][] {
  const numberOf = ({ number }: Text): number => parseNumber(number ?? "") ?? Number.NaN;
  const numerals = labels.filter((label) => Number.isFinite(numberOf(label)));
  const way = Math.sign(sum(gapsOf(numerals.map(numberOf)).map(Math.sign)));
  const isEven = (steps: number[]): boolean => steps.every((step) => Math.abs(step / steps[0]! - 1) < 0.35);
  const countsEvenly = (run: Text[]): boolean =>
    isEven(gapsOf(run.map((label) => placeOf(label, upright)))) &&
    [run.map(numberOf), run.map(numberOf).map(Math.log)].some((values) => isEven(gapsOf(values)));
  // Without one step back, uneven steps are those of a broken axis.
  if (gapsOf(numerals.map(numberOf)).every((step) => step * way > 0)) return [];
  const runs: Text[][] = [];
  for (const numeral of numerals) {
    const run = runs.at(-1);
    if (run && (numberOf(numeral) - numberOf(run.at(-1)!)) * way > 0 && countsEvenly([...run, numeral]))
      run.push(numeral);
    else runs.push([numeral]);
  }
  const isScale = (run: Text[]): boolean =>
    run.length > 1 &&
    run.every(({ confidence }) => (run.length > 2 ? confidence > 0.9 : confidence === 1)) &&
    unevenness(run.map((label) => placeOf(label, upright))) < 0.3 * run[0]!.height;
  // Weeks and two-digit years start again too, but then take other numbers.
  const ranges = runs.map((run): Span => [Math.min(...run.map(numberOf)), Math.max(...run.map(numberOf))]);
  const areAlike = ranges.every((range) => overlapOf(range, ranges[0]!) > 0);
  const isLongEnough = numerals.length > 0.8 * labels.length && numerals.length > 2 * runs.length;
  return isLongEnough && (upright || areAlike) && runs.every(isScale) ? runs : [];
}

/** The stretch between two places that no mark and no axis line crosses. */
function gutterIn(raster: Raster, plot: Box, [from, to]: Span, upright: boolean): Cut | undefined {
  const isBlank = (at: number): boolean => {
    const colours = coloursIn(raster, {
      ...plot,
      ...(upright ? { top: at, bottom: at + 1 } : { left: at, right: at + 1 }),
    });
    return colours.every((colour) => distance(colour, colours[0]!) < 25);
  };
  const blank = listOf(Math.floor(to - from), (step) => Math.round(from + step)).filter(isBlank);
  return blank.length > 2 ? [blank[0]!, blank.at(-1)!] : undefined;
}

function partedAlong(
  plot: Plot,
  side: "left" | "bottom",
  ticks: readonly Text[],
  texts: readonly Text[],
  raster: Raster,
): Plot[] {
  const upright = isUpright(side);
  const labels = ticks.toSorted((a, b) => placeOf(a, upright) - placeOf(b, upright));
  const namesRows = ["lying-bars", "forest"].includes(plot.look)
    ? upright
    : !upright && !["lines", "scatter", "survival"].includes(plot.look);
  const runs = namesRows ? roundsOf(labels) : scalesOf(labels, upright);
  if (runs.length < 2) return [plot];
  const spans = runs.map((run): Span => [placeOf(run[0]!, upright), placeOf(run.at(-1)!, upright)]);
  const [{ height }] = labels as [Text];
  const [[start, end], across] = [spanOf(plot.box, upright), spanOf(plot.box, !upright)];
  // Rows that repeat are groups of one chart, unless each lot has a title of its own over it.
  const hasTitle = (span: Span): boolean =>
    texts.some(
      ({ role, box }) =>
        role === "title" &&
        box.bottom < plot.box.top + height &&
        box.bottom > plot.box.top - 8 * height &&
        spans.every((other) => overlapOf(other, spanOf(box, false)) > 0 === (other === span)),
    );
  if (namesRows && (upright || runs.some(({ length }) => length < 2) || !spans.every(hasTitle))) return [plot];
  const rules = findRules(raster)
    [upright ? "level" : "upright"].filter(
      ({ from, to }) => overlapOf([from, to], across) > 0.8 * (across[1] - across[0]),
    )
    .map(({ at }) => at);
  const cuts = spans.slice(1).map(([first], index): Cut | undefined => {
    const last = spans[index]![1];
    const rule = leastBy(rules, (at) => Math.abs(at - (last + first) / 2), (first - last) / 2 + height);
    return rule === undefined || namesRows
      ? gutterIn(raster, grow(plot.box, height / 2), [last, first], upright)
      : [rule, rule];
  });
  if (!cuts.every((cut) => cut !== undefined)) return [plot];
  const parts = runs.map((_, index): Span => [cuts[index - 1]?.[1] ?? start, cuts[index]?.[0] ?? end]);
  return parts.some(([from, to]) => to - from < 3 * height)
    ? [plot]
    : parts.map(([from, to]) => ({
        ...plot,
        box: { ...plot.box, ...(upright ? { top: from, bottom: to } : { left: from, right: to }) },
      }));
}

/** Each plot, or its parts where its labels start again beyond a rule or a gutter. */
export function withTouchingParted(plots: readonly Plot[], texts: readonly Text[], raster: Raster): Plot[] {
  const ticks = tickTextsOf(plots, texts);
  return plots.flatMap((plot, index) => {
    const { left = [], bottom = [] } = plot.look === "pie" ? {} : ticks[index]!;
    return partedAlong(plot, "left", left, texts, raster).flatMap((row) =>
      partedAlong(row, "bottom", bottom, texts, raster),
    );
  });
}
