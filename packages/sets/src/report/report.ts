import type { Evaluation, Summary } from "../evaluate/assess.ts";

/** All that one run found. */
export interface Report {
  set: string;
  models: readonly string[];
  /** The calls that this run made, and their cost; replies kept from earlier runs are free. */
  paid: { calls: number; dollars: number | undefined };
  ways: Evaluation[];
}

export function namedWays({ ways }: Report): [string, Summary][] {
  return ways.map((evaluation) => [evaluation.way, evaluation]);
}

/** The way that is shown in detail: what `extract` does with the same options, if that was run. */
export function mainWay({ ways }: Report): Evaluation {
  return ways.find(({ way }) => way === "fusion") ?? ways.at(-1)!;
}

export function reportJson({ ways, ...report }: Report): string {
  const brief = ways.map(({ each, ...summary }) => ({
    ...summary,
    each: each.map(({ chart: { name, kind, library }, read: _, trust, ...scores }) => ({
      name,
      kind,
      library,
      ...scores,
      trust: trust && { ...trust, widths: undefined },
    })),
  }));
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === "number" ? Number(value.toPrecision(6)) : value;
  return `${JSON.stringify({ version: 1, ...report, ways: brief }, rounded)}\n`;
}
