import { labelSimilarity, median } from "@unchart/table";
import { identityOf, type Label, type Matching, matchCheapest, type Pairing, UNMATCHED } from "../grid.ts";

const LEAST_SIMILARITY = 0.5;
// Leftovers are compared with this many places on either side, which keeps long tables linear.
const SEARCH_BAND = 40;

/** How alike two labels are, from 0 to 1. Labels that state different numbers are not alike at all. */
export function likeness(a: Label, b: Label): number {
  if (a.value !== undefined && b.value !== undefined) return Number(a.value === b.value);
  if (a.key === b.key) return 1;
  const similarity = labelSimilarity(a.key, b.key);
  if (similarity < LEAST_SIMILARITY) return 0;
  const [first, second] = [a.key.replace(/\D/g, ""), b.key.replace(/\D/g, "")];
  return first !== second && first.length === second.length ? 0 : similarity;
}

/** Fills the matching with labels of one identity; the n-th of several meets the n-th. */
function matchBy(
  identify: (label: Label) => number | string,
  reference: readonly Label[],
  labels: readonly Label[],
  matching: Matching,
): Matching {
  const taken = new Set(matching);
  const places = new Map<number | string, number[]>();
  for (let index = reference.length - 1; index >= 0; index--) {
    if (taken.has(index)) continue;
    const identity = identify(reference[index]!);
    const known = places.get(identity);
    if (known) known.push(index);
    else places.set(identity, [index]);
  }
  return labels.map((label, index) =>
    matching[index] === UNMATCHED ? (places.get(identify(label))?.pop() ?? UNMATCHED) : matching[index]!,
  );
}

/** Labels that mean the same, by date where both have one; then those that are spelt the same, such as "Jan-12". */
export function matchEqual(reference: readonly Label[], labels: readonly Label[]): Matching {
  const isInStep = (label: Label, index: number): boolean => identityOf(label) === identityOf(reference[index]!);
  if (labels.length === reference.length && labels.every(isInStep)) return labels.map((_, index) => index);
  const byMeaning = matchBy(identityOf, reference, labels, new Array(labels.length).fill(UNMATCHED));
  if (!byMeaning.includes(UNMATCHED)) return byMeaning;
  // "Q1" of one year is not "Q1" of another.
  const isDated = (label: Label): boolean => label.xDate !== undefined;
  const bySpelling = matchBy(({ key }) => key, reference, labels, byMeaning);
  return bySpelling.map((to, from) =>
    to !== UNMATCHED && isDated(labels[from]!) && isDated(reference[to]!) ? byMeaning[from]! : to,
  );
}

/** The usual step between numeric labels; NaN with fewer than two. */
export function spacingOf(labels: readonly Label[]): number {
  const values = [...new Set(labels.flatMap(({ value }) => value ?? []))].sort((a, b) => a - b);
  return median(values.slice(1).map((value, index) => value - values[index]!));
}

/** Pairs of an unmatched index and a free place in the reference that lie near each other among the leftovers. */
export function leftoverPairs(matching: Matching, referenceLength: number): [from: number, to: number][] {
  const taken = new Set(matching);
  const free = Array.from({ length: referenceLength }, (_, index) => index).filter((index) => !taken.has(index));
  const loose = [...matching.keys()].filter((index) => matching[index] === UNMATCHED);
  return loose.flatMap((from, rank) => {
    const centre = Math.round((rank * free.length) / loose.length);
    return free
      .slice(Math.max(0, centre - SEARCH_BAND), centre + SEARCH_BAND)
      .map((to): [number, number] => [from, to]);
  });
}

/** Equal labels first. A leftover number joins the nearest within half the spacing, and leftover text the most alike. */
export function matchLabels(reference: readonly Label[], labels: readonly Label[]): Matching {
  const matching = matchEqual(reference, labels);
  if (!matching.includes(UNMATCHED)) return matching;
  const reach = Math.min(spacingOf(reference) || Infinity, spacingOf(labels) || Infinity) / 2;
  const pairs = leftoverPairs(matching, reference.length).flatMap(([from, to]): Pairing[] => {
    const [own, other] = [labels[from]!, reference[to]!];
    if (own.value === undefined || other.value === undefined) {
      const alike = likeness(own, other);
      return alike > 0 ? [{ from, to, cost: 1 - alike }] : [];
    }
    const gap = Math.abs(own.value - other.value);
    return gap < reach && reach < Infinity ? [{ from, to, cost: gap / reach / 2 }] : [];
  });
  return matchCheapest(matching, pairs);
}
