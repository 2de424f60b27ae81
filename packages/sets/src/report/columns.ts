import { LOSSES, type Summary } from "../evaluate/assess.ts";

interface Column {
  heading: string;
  of(summary: Summary): number | null | undefined;
  digits: number;
  unit?: string;
}

export const SCORES: readonly Column[] = [
  { heading: "f1", of: ({ f1 }) => f1, digits: 1 },
  { heading: "strict", of: ({ strict }) => strict, digits: 1 },
  { heading: "hits", of: ({ hits }) => hits, digits: 1 },
];

export const LOSS: readonly Column[] = LOSSES.map((part) => ({
  heading: part,
  of: ({ loss }) => loss?.[part],
  digits: 1,
}));

export const COST: readonly Column[] = [
  { heading: "unread", of: ({ unread }) => unread, digits: 0 },
  { heading: "calls", of: ({ calls }) => calls, digits: 2 },
  { heading: "$ per 1,000", of: ({ dollars }) => dollars && dollars * 1000, digits: 2 },
];

export const TRUST: readonly Column[] = [
  { heading: "trusted", of: ({ trust }) => trust.trusted, digits: 1, unit: "%" },
  { heading: "wrong", of: ({ trust }) => trust.wrong, digits: 1, unit: "%" },
  { heading: "not found", of: ({ trust }) => trust.notFound, digits: 1, unit: "%" },
  { heading: "intervals hold", of: ({ trust }) => trust.intervalsHold, digits: 1, unit: "%" },
  { heading: "width", of: ({ trust }) => trust.medianWidth, digits: 2, unit: "%" },
  { heading: "ranking", of: ({ ranking }) => ranking, digits: 2 },
];

/** A header and a row for each named summary, without the columns in which none has a figure. */
export function tabulate(
  corner: string,
  summaries: readonly (readonly [name: string, summary: Summary])[],
  columns: readonly Column[],
): string[][] {
  const shown = columns.filter(({ of }) => summaries.some(([, summary]) => typeof of(summary) === "number"));
  const written = (summary: Summary, { of, digits, unit = "" }: Column): string => {
    const figure = of(summary);
    return typeof figure === "number" ? Number(figure.toFixed(digits)).toFixed(digits) + unit : "–";
  };
  return [
    [corner, ...shown.map(({ heading }) => heading)],
    ...summaries.map(([name, summary]) => [name, ...shown.map((column) => written(summary, column))]),
  ];
}
