import {
  type Box,
  boxAround,
  centreOf,
  decimalMarkOf,
  gapBetween,
  heightOf,
  holds,
  parseNumber,
  type Word,
  widthOf,
} from "@unchart/table";
import type { Mark } from "../../read/reading.ts";

/** A number printed in the plot. */
export interface Numeral {
  text: string;
  value: number;
  /** The worth of its last digit. */
  step: number;
  box: Box;
  confidence: number;
  /** The one mark that it can label, where a reader has settled that. */
  owner?: Mark;
}

const ONE_NUMBER = /[-−]?\p{Sc}?\d+(?:[.,]\d+)*%?/gu;

/** Neighbouring labels may have been read as one word. */
function partsOf(word: Word): Word[] {
  const { text, box } = word;
  if (parseNumber(text) !== undefined || word.angle !== 0 || /\p{L}{2}|=/u.test(text)) return [word];
  const edge = (index: number): number => box.left + (widthOf(box) * index) / text.length;
  return [...text.matchAll(ONE_NUMBER)].map(({ 0: part, index }) => ({
    ...word,
    text: part,
    box: { ...box, left: edge(index), right: edge(index + part.length) },
  }));
}

export function numeralsIn(words: readonly Word[]): Numeral[] {
  const parts = words.flatMap(partsOf);
  const mark = decimalMarkOf(parts.map(({ text }) => text));
  return parts.flatMap(({ text, box, confidence }) => {
    const value = parseNumber(text, mark);
    if (value === undefined) return [];
    const digits = Number(/^\D*([\d., ]*)/.exec(text)![1]!.replace(/\D/g, ""));
    return [
      { text, value, step: digits > 0 ? 10 ** Math.round(Math.log10(Math.abs(value) / digits)) : 0, box, confidence },
    ];
  });
}

/** The values that a reader found with its marks' names. */
export function captionNumerals(marks: readonly Mark[]): Numeral[] {
  return marks.flatMap((owner) =>
    numeralsIn([{ text: owner.printed ?? "", box: boxAround([owner.at]), angle: 0, confidence: 1 }]).map((numeral) => ({
      ...numeral,
      owner,
    })),
  );
}

/** How far a numeral lies from where a mark's label would, in heights of its text. */
export function remoteness(mark: Mark, { box, owner }: Numeral, horizontal: boolean): number {
  if (owner) return owner === mark ? 0 : Number.POSITIVE_INFINITY;
  const { at, body, errorBar } = mark;
  const size = Math.min(heightOf(box), Math.max(widthOf(box), heightOf(box) / 1.5));
  const [across, along] = horizontal ? ([1, 0] as const) : ([0, 1] as const);
  const aside = Math.abs(centreOf(box)[across] - at[across]) / size;
  if (body && holds(body, centreOf(box))) return Math.min(0.5, aside / 4);
  const gaps = [at[along], ...(errorBar ?? [])].map((place) => {
    const [x, y] = horizontal ? [place, at[1]] : [at[0], place];
    return gapBetween(box, { left: x, right: x, top: y, bottom: y });
  });
  return Math.min(...gaps, body ? gapBetween(box, body) + size : Number.POSITIVE_INFINITY) / size + aside / 2;
}
