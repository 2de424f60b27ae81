import { distance } from "fastest-levenshtein";
import { parseNumber } from "./numbers.ts";

const MONTHS = "january february march april may june july august september october november december".split(" ");

/** A label without the differences that do not matter: case, width, spacing and the kind of dash or quote. */
export function normaliseLabel(label: string): string {
  if (/^[\w.-]*$/.test(label)) return label.toLowerCase();
  return label
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−‐‑‒–—]/g, "-")
    .replace(/[‘’`´]/g, "'")
    .replace(/\s+/g, " ")
    .trim();
}

/** Normalised Levenshtein similarity, from 0 to 1. */
export function labelSimilarity(a: string, b: string): number {
  return a === b ? 1 : 1 - distance(a, b) / Math.max(a.length, b.length);
}

function monthNumber(name: string): number {
  return name.length < 3 ? 0 : MONTHS.findIndex((month) => month.startsWith(name)) + 1;
}

function yearFraction(year: string, month: number, day = "1"): number | undefined {
  const valid = month >= 1 && month <= 12 && Number(day) >= 1 && Number(day) <= 31;
  return valid ? Number(year) + (month - 1 + (Number(day) - 1) / 31) / 12 : undefined;
}

const DATE_FORMS: readonly RegExp[] = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)$/,
  /^(?<year>\d{4})(?:[-/]| ?m)(?<month>\d\d?)$/,
  /^(?<month>\d\d?)[-/](?<year>\d{4})$/,
  /^(?<year>\d{4})[- ]?q(?<quarter>[1-4])$/,
  /^q(?<quarter>[1-4])[- ]?(?<year>\d{4})$/,
  /^(?:(?<day>\d\d?)[- ])?(?<name>[a-z]+)\.?,?[- ](?<year>\d{4})$/,
  /^(?<name>[a-z]+)\.? (?<day>\d\d?),? (?<year>\d{4})$/,
  /^(?<year>\d{4})[- ](?<name>[a-z]+)$/,
];

function dateValue(label: string): number | undefined {
  for (const form of DATE_FORMS) {
    const parts = form.exec(label)?.groups;
    if (!parts) continue;
    const month = parts.quarter ? Number(parts.quarter) * 3 - 2 : Number(parts.month ?? monthNumber(parts.name!));
    return yearFraction(parts.year!, month, parts.day);
  }
  return undefined;
}

/** The number that a label stands for, if it is a bare number or a date. A date is its year with a fraction. */
export function labelValue(label: string): number | undefined {
  if (/^\d{1,15}$/.test(label)) return Number(label);
  if (!/\d/.test(label)) return undefined;
  // "1a" and "1b" are different categories, so only multipliers may follow the digits.
  const isBare = !/\p{L}/u.test(label.replace(/(?<=\d)(?:[eE](?=[-+]?\d)|(?:[kKM]|bn)$)/g, ""));
  return (isBare && !label.includes("(") ? parseNumber(label) : undefined) ?? dateValue(normaliseLabel(label));
}
