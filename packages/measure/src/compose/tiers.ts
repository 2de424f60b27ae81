// Rows of text under an axis's labels look alike, and only their pattern tells what each is.
import { type Box, centreOf, mean, runsBy } from "@unchart/table";
import type { Text } from "../perceive/elements.ts";
import { areInLine, labelsOf } from "./labels.ts";

/** In heights of the text: how far under the labels a tier may stand. */
const DEEPEST = 5;

/** The labels in rounds, each of which starts where a label comes again. */
export function roundsOf(labels: readonly Text[]): Text[][] {
  const rounds: Text[][] = [];
  for (const label of labels) {
    if (rounds.at(-1)?.every(({ text }) => text !== label.text)) rounds.at(-1)!.push(label);
    else rounds.push([label]);
  }
  return rounds;
}

/** What a tier is, if its pattern shows that it does not carry the labels on. */
function roleOf(
  tier: readonly Text[],
  labels: readonly Text[],
  plot: Box,
  hasTitle: boolean,
): Text["role"] | undefined {
  const cells = labelsOf(tier, (a, b) => areInLine(a, b, 1)).sort((a, b) => a.box.left - b.box.left);
  const rounds = roundsOf(labels);
  const isUnder = (round: readonly Text[], index: number): boolean =>
    round.length > 1 &&
    Math.abs(centreOf(cells[index]!.box)[0] - mean(round.map(({ centre }) => centre[0]))) <
      0.5 * (round[1]!.centre[0] - round[0]!.centre[0]);
  if (rounds.length > 1 && cells.length === rounds.length && rounds.every(isUnder)) return "tick-group";
  const [{ box, text, height }] = cells as [(typeof cells)[number]];
  const isCentred = cells.length === 1 && Math.abs(centreOf(box)[0] - centreOf(plot)[0]) < 0.6 * height;
  const isUnderNumbers = labels.every(({ number }) => number) && /\p{L}{3}/u.test(text);
  if (isCentred && (!hasTitle || isUnderNumbers) && labels.length > 2 && /^\p{Lu}/u.test(text)) return "axis-title";
  const isTable = cells.length === labels.length && cells.every((cell) => /^-?\d+[.,]\d+ ?%?$/.test(cell.text));
  return isTable ? "prose" : undefined;
}

/** The bottom axis's labels and the other texts, with groups, a title and the rows of a data table taken from among the labels. */
export function withTiersSorted(
  ticks: readonly Text[],
  texts: readonly Text[],
  plot: Box,
): { ticks: Text[]; texts: Text[] } {
  const [first = []] = runsBy(ticks, ({ centre }) => centre[1], 0.6 * (ticks[0]?.height ?? 0));
  const labels = first.toSorted((a, b) => a.centre[0] - b.centre[0]);
  const roles = new Map<Text, Text["role"]>();
  if (labels.length > 1 && labels.every(({ angle }) => angle === 0)) {
    const [
      {
        centre: [, level],
        height,
      },
    ] = labels as [Text];
    const isBelow = ({ centre: [, y], angle }: Text): boolean =>
      angle === 0 && y > level + height && y < level + DEEPEST * height;
    const hasTitle = texts.some(({ role, centre, angle }) => role === "axis-title" && angle === 0 && centre[1] > level);
    for (const tier of runsBy([...ticks, ...texts].filter(isBelow), ({ centre }) => centre[1], 0.6 * height)) {
      const role = roleOf(tier, labels, plot, hasTitle);
      if (role) for (const text of tier) roles.set(text, role);
    }
  }
  return {
    ticks: ticks.filter((text) => !roles.has(text)),
    texts: [...texts, ...ticks.filter((text) => roles.has(text))].map((text) => ({
      ...text,
      // A share in large type is no title.
      role: roles.get(text) ?? (text.role === "title" && text.number?.endsWith("%") ? "value" : text.role),
    })),
  };
}
