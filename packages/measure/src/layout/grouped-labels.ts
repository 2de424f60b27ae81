import type { Line } from "@unchart/ocr";
import { mean } from "@unchart/table";
import { isLegible, type Page } from "./page.ts";
import { labelRows } from "./rows.ts";
import { boxOfRun, type Run, readTickLabel, type TickLabel } from "./sides.ts";

/** The labels in groups, each of which starts where a label comes round again. */
function roundsOf(labels: readonly TickLabel[]): TickLabel[][] {
  const rounds: TickLabel[][] = [];
  for (const label of labels) {
    const round = rounds.at(-1);
    if (round?.every(({ text }) => text !== label.text)) round.push(label);
    else rounds.push([label]);
  }
  return rounds;
}

/** A row whose labels repeat, each named after the group that is printed under it: "Men Before". `undefined` if there are none. */
export async function withGroupNames(page: Page, run: Run, lines: readonly Line[]): Promise<Run | undefined> {
  const rounds = roundsOf(run.labels);
  if (rounds.length < 2 || rounds.some((round) => round.length < 2)) return undefined;
  const { bottom } = boxOfRun(run);
  const row = labelRows(
    page,
    lines.filter(({ box }) => box.top >= bottom - 1 && box.top < bottom + 4 * page.letterHeight),
  ).find(({ cells }) => cells.some(([line]) => !line!.glyphs[0]!.touchesRule));
  if (row?.cells.length !== rounds.length) return undefined;
  const labels: TickLabel[] = [];
  for (const [index, round] of rounds.entries()) {
    const group = await readTickLabel(page, row.cells[index]!, false);
    const isUnder =
      Math.abs(group.pixel - mean(round.map(({ pixel }) => pixel))) < 0.5 * (round[1]!.pixel - round[0]!.pixel);
    if (!isUnder || !isLegible(group)) return undefined;
    for (const label of round)
      labels.push({ ...label, text: `${group.text} ${label.text}`, isUnsure: label.isUnsure || group.isUnsure });
  }
  return { ...run, labels, groupLines: row.cells.flat() };
}
