import { type Interval, parseNumber } from "@unchart/table";

export interface Estimate {
  value: number;
  interval: Interval;
  /** The worth of its last digit. */
  step: number;
}

const NUMBER = String.raw`[-−–]?\d+(?:[.·]\d+)?`;
/** Such as "1.14 (0.87, 1.49)", "1·14 [0·87–1·49]" or "-0.2 (-0.5 to 0.1)". */
const ESTIMATE = new RegExp(
  String.raw`(?<![\d.·])(${NUMBER}) ?[([] ?(${NUMBER}) ?(?:[,;]|[-–—]|to) ?(${NUMBER}) ?[)\]]`,
  "g",
);

/** The estimates with an interval in a row of text. */
export function estimatesIn(text: string): Estimate[] {
  return [...text.matchAll(ESTIMATE)].map((match) => {
    const [value, low, high] = match.slice(1).map((number) => parseNumber(number.replace("·", "."))!) as [
      number,
      number,
      number,
    ];
    return { value, interval: [low, high], step: 10 ** -(match[1]!.split(/[.·]/)[1]?.length ?? 0) };
  });
}
