import type { Axis } from "../scene.ts";

export interface Dated {
  /** The year with a fraction, at the start of the period named. */
  value: number;
  unit: NonNullable<Axis["dateUnit"]>;
}

const MONTHS = [
  "january",
  "february",
  "march",
  "april",
  "may",
  "june",
  "july",
  "august",
  "september",
  "october",
  "november",
  "december",
];
const MONTH = String.raw`(?<month>\p{L}{3,9})\.?`;
const YEAR = String.raw`(?<year>[12]\d{3})`;
const SHORT_YEAR = String.raw`['’]?(?<year>[12]\d{3}|\d\d)`;
const FORMS = [
  `${YEAR}[-/](?<month>[01]\\d)(?:[-/](?<day>[0-3]\\d))?`,
  `(?<month>[01]?\\d)/${YEAR}`,
  `${MONTH} ?(?<day>[0-3]?\\d)(?:, ?| )${SHORT_YEAR}`,
  `(?<day>[0-3]?\\d)[- ]?${MONTH}[- ,]*${SHORT_YEAR}`,
  `${MONTH}[- ,]*${SHORT_YEAR}`,
  `${YEAR}[- ]?${MONTH}`,
  `Q(?<quarter>[1-4])[- /]?${SHORT_YEAR}`,
  `${YEAR}[- :]?Q(?<quarter>[1-4])`,
].map((form) => new RegExp(`^${form}$`, "u"));

/** From 1 to 12, or 0 for text that is no month. */
function monthOf(text: string): number {
  if (/^\d+$/.test(text)) return Number(text) <= 12 ? Number(text) : 0;
  return text.length < 3 ? 0 : 1 + MONTHS.findIndex((name) => name.startsWith(text.toLowerCase()));
}

export function parseDate(text: string): Dated | undefined {
  const parts = FORMS.map((form) => form.exec(text)?.groups).find(Boolean);
  if (!parts) return undefined;
  const written = Number(parts.year);
  const year = written >= 100 ? written : written + (written < 50 ? 2000 : 1900);
  if (parts.quarter) return { value: year + (Number(parts.quarter) - 1) / 4, unit: "quarter" };
  const month = monthOf(parts.month!);
  if (month === 0) return undefined;
  if (!parts.day) return { value: year + (month - 1) / 12, unit: "month" };
  const start = Date.UTC(year, 0);
  return {
    value: year + (Date.UTC(year, month - 1, Number(parts.day)) - start) / (Date.UTC(year + 1, 0) - start),
    unit: "day",
  };
}

export function isYear(text: string): boolean {
  return /^(?:1[5-9]|2[01])\d\d$/.test(text);
}

/** Such as 2001/02, which could also be a month. */
function isSeason(text: string): boolean {
  const [, from, to] = /^\d\d(\d\d)[-/](\d\d)$/.exec(text) ?? [];
  return (Number(from) + 1) % 100 === Number(to);
}

/** The dates that an axis's labels name. A bare month, as in "2020, Apr, Jul", takes the year of the labels around it. */
export function datesOf(texts: readonly string[]): (Dated | undefined)[] {
  if (texts.filter(isSeason).length > 0.6 * texts.length) return texts.map(() => undefined);
  const dates = texts.map((text): Dated | undefined =>
    isYear(text) ? { value: Number(text), unit: "year" } : parseDate(text),
  );
  const known = dates.findIndex(Boolean);
  if (known < 0) return dates;
  const fill = (index: number, neighbour: Dated | undefined, round: (years: number) => number): void => {
    const month = /\d/.test(texts[index]!) ? 0 : monthOf(texts[index]!);
    if (dates[index] || !neighbour || month === 0) return;
    const share = (month - 1) / 12;
    dates[index] = { value: round(neighbour.value - share) + share, unit: "month" };
  };
  for (let i = known + 1; i < texts.length; i++) fill(i, dates[i - 1], (years) => Math.floor(years + 1e-6) + 1);
  for (let i = known - 1; i >= 0; i--) fill(i, dates[i + 1], (years) => Math.ceil(years - 1e-6) - 1);
  return dates;
}
