import { distance } from "fastest-levenshtein";
import { dateIn, decimalYearOf } from "./dates.ts";
import { parseNumber } from "./numbers.ts";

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

/** The number that a label is, if it is nothing else. */
export function numberIn(label: string): number | undefined {
  if (/^\d{1,15}$/.test(label)) return Number(label);
  if (!/\d/.test(label)) return undefined;
  // "1a" and "1b" are different categories, so only multipliers may follow the digits.
  const isBare = !/\p{L}/u.test(label.replace(/(?<=\d)(?:[eE](?=[-+]?\d)|(?:[kKM]|bn)$)/g, ""));
  return isBare && !label.includes("(") ? parseNumber(label) : undefined;
}

/** The number that a label stands for, if it is a bare number or a date. A date is its year with a fraction. */
export function labelValue(label: string): number | undefined {
  const number = numberIn(label);
  if (number !== undefined || !/\d{4}/.test(label)) return number;
  const date = dateIn(normaliseLabel(label));
  return date === undefined ? undefined : decimalYearOf(date);
}
