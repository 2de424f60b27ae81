import { median, sum } from "@unchart/table";
import type { Strict } from "./rms.ts";

/** A value is wrong when it is further from the truth than this share of the table's largest. */
const WRONG = 0.02;

/** How a reader's claims stand up on one chart, in cells. */
export interface TrustCounts {
  cells: number;
  trusted: number;
  /** Of the trusted. */
  wrong: number;
  /** Of the trusted, those whose row or series the truth lacks. */
  notFound: number;
  /** Intervals that hold the truth. */
  held: number;
  /** Of every interval that has a truth, as a share of the table's largest value. */
  widths: number[];
}

/** In percent. `wrong` and `notFound` are of the trusted cells, and null where there are none to count. */
export interface Trust {
  trusted: number | null;
  wrong: number | null;
  notFound: number | null;
  intervalsHold: number | null;
  medianWidth: number | null;
}

export function countTrust({ found, size }: Strict): TrustCounts {
  const claims = found.flatMap(({ entry: { value, claim }, truth }) => (claim ? [{ ...claim, value, truth }] : []));
  const trusted = claims.filter((claim) => claim.trusted);
  const checked = claims.filter(({ truth }) => truth !== undefined);
  return {
    cells: claims.length,
    trusted: trusted.length,
    wrong: trusted.filter(({ value, truth = value }) => Math.abs(value - truth) > WRONG * size).length,
    notFound: trusted.filter(({ truth }) => truth === undefined).length,
    held: checked.filter(({ low, high, truth }) => low <= truth! && truth! <= high).length,
    widths: checked.map(({ low, high }) => (high - low) / size),
  };
}

export function trustOver(charts: readonly TrustCounts[]): Trust {
  const total = (count: Exclude<keyof TrustCounts, "widths">): number => sum(charts.map((chart) => chart[count]));
  const percent = (part: number, whole: number): number | null => (whole === 0 ? null : (100 * part) / whole);
  const widths = charts.flatMap((chart) => chart.widths);
  return {
    trusted: percent(total("trusted"), total("cells")),
    wrong: percent(total("wrong"), total("trusted")),
    notFound: percent(total("notFound"), total("trusted")),
    intervalsHold: percent(total("held"), widths.length),
    medianWidth: widths.length === 0 ? null : 100 * median(widths),
  };
}
