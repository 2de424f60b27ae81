import type { Line } from "@unchart/ocr";
import { decimalMarkOf, parseNumber, valueAt } from "@unchart/table";
import type { Axis } from "../scene.ts";
import { datesOf, isYear } from "./dates.ts";
import { type Anchor, type Fit, fitScale, missOf } from "./fit.ts";
import { trueToShape } from "./number-shapes.ts";
import type { Page } from "./page.ts";
import type { TickLabel } from "./sides.ts";

/** A label that fits its axis's scale. */
export interface Valued extends Anchor {
  label: TickLabel;
}

export interface Numbers extends Fit<Valued> {
  dateUnit?: Axis["dateUnit"];
  unit?: string;
}

const NUMERALS = "0123456789.,-+%$()eEkKMB";
const DATE_UNITS = ["day", "month", "quarter", "year"] as const;

/** Takes off what is no part of a number: a tick mark read as a dash, a stray dot, spaces that group nothing. */
function tidy(text: string): string {
  return text
    .replace(/(?<=\d ?m)[3*"'?]$/, "³")
    .replace(/ ?[-+_·:'.,]+$|^[_·:',]+/g, "")
    .replace(/(?<=[\d.,-]) (?=[.,]|\d{1,2}(?!\d))|(?<=[.,-]) /g, "")
    .replace(/^\(([^()]+)$|^([^()]+)\)$/, "($1$2)")
    .trim();
}

/** The label as a number's text, read again with digits alone if it is none as it stands. */
export async function asNumberText(page: Page, label: TickLabel): Promise<string | undefined> {
  const [line] = label.lines as [Line];
  const asNumber = (text: string): string | undefined => {
    // "S1" names a sample, where "S10.5" or "S200" is a misread price.
    const number = trueToShape(tidy(text).replace(/^S(?=0$|\d[.,]|\d[05]|\d{3}|\d+[kKMB])/, "$"), line);
    return parseNumber(number) === undefined ? undefined : number;
  };
  const plain = asNumber(label.text);
  if (
    plain ||
    label.lines.length > 1 ||
    (label.confidence > 0.9 && /[^\P{L}oOlISB]|^[SB]\d\d?$|\d[-/]\d/u.test(label.text))
  )
    return plain;
  const { text, confidence } = await page.read(line, { alphabet: NUMERALS });
  return confidence > 0.15 && text.length >= label.text.replaceAll(" ", "").length - 1 ? asNumber(text) : undefined;
}

function commonest<T>(values: readonly T[]): T | undefined {
  const count = (value: T): number => values.filter((other) => other === value).length;
  return [...new Set(values)].sort((a, b) => count(b) - count(a))[0];
}

function unitOf(texts: readonly string[]): string | undefined {
  const units = texts.map((text) =>
    text
      .replace(/[eE][-+]?\d|[×x]? ?10\^/, "")
      .replace(/[-+−\d.,'()]/g, "")
      .trim(),
  );
  return (
    commonest(units.map((unit) => unit.replace(/(?<!\p{L})(?:[kKMBT]|bn|mn|[mb]illion)$/u, "").trim())) || undefined
  );
}

function fitValues(
  labels: readonly TickLabel[],
  values: readonly (number | undefined)[],
  slack: number,
): Fit<Valued> | undefined {
  return fitScale(
    labels.flatMap((label, i) => (values[i] === undefined ? [] : { label, pixel: label.pixel, value: values[i] })),
    slack,
  );
}

function fitDates(labels: readonly TickLabel[], slack: number): Numbers | undefined {
  const dates = datesOf(labels.map(({ text }) => text));
  const fit = fitValues(
    labels,
    dates.map((date) => date?.value),
    slack,
  );
  const dateUnit = DATE_UNITS.find((unit) =>
    fit?.inliers.some(({ label }) => dates[labels.indexOf(label)]!.unit === unit),
  );
  return fit && !fit.scale.log ? { ...fit, dateUnit } : undefined;
}

/** The ways to take the labels, the likeliest first, allowing for faults that run through a whole axis. */
function variantsOf(texts: readonly (string | undefined)[]): (string | undefined)[][] {
  const mended = (fault: RegExp, right: string): (string | undefined)[] =>
    texts.map((text) => text?.replace(fault, right));
  const count = (form: RegExp): number => texts.filter((text) => form.test(text ?? "")).length;
  // A small percent sign reads as 96.
  const variants = count(/[05]96$|%6$/) >= 0.5 * texts.length ? [mended(/[9%]6$/, "%")] : [];
  variants.push([...texts]);
  // A faint decimal point is easily lost. A leading zero, or the other labels, show where it was.
  if (count(/^-?0\.\d/) > 0) variants.push(mended(/^(-?0)(?=\d+$)/, "$1."));
  const [, padding] = texts.map((text) => /^-?0(\d{1,3})$/.exec(text ?? "")).find(Boolean) ?? [];
  const pointed = padding ? [mended(new RegExp(`^(-?\\d+)(?=\\d{${padding.length}}$)`), "$1.")] : [];
  variants.splice(count(/^-?0\d{2,}$/) > 1 && count(/^0+$/) > 0 ? 0 : variants.length, 0, ...pointed);
  const [, mark, decimals] = texts.map((text) => /([.,])(\d{1,2})$/.exec(text ?? "")).find(Boolean) ?? [];
  if (decimals) variants.push(mended(new RegExp(`^(-?\\d+)(?=\\d{${decimals.length}}$)`), `$1${mark}`));
  // A comma loses its tail.
  if (count(/,\d{3}$/) > 0) variants.push(mended(/(?<=[1-9]\d*)\.(?=\d{3}(?!\d))/g, ","));
  // A small sign after the number passes for a digit.
  const sign = texts.map((text) => /[%\p{Sc}]$/u.exec(text ?? "")?.[0]).find(Boolean);
  if (sign) variants.push(mended(/(?<=\d)[\dS]$/, sign));
  return variants;
}

/** The scale that the labels fit as numbers or as dates. Labels that fit as numbers get their tidied text. */
export async function numbersOf(page: Page, labels: readonly TickLabel[], slack: number): Promise<Numbers | undefined> {
  const read: (string | undefined)[] = [];
  for (const label of labels) read.push(await asNumberText(page, label));
  const usual = decimalMarkOf(read.filter((text) => text !== undefined)) ?? ".";
  const [best] = variantsOf(read)
    .flatMap((texts) =>
      ([usual, usual === "." ? "," : "."] as const).flatMap((mark) => {
        const fit = fitValues(
          labels,
          texts.map((text) => (text === undefined ? text : parseNumber(text, mark))),
          slack,
        );
        return fit ? { fit, texts } : [];
      }),
    )
    .sort((a, b) => b.fit.inliers.length - a.fit.inliers.length);
  const dates = fitDates(labels, slack);
  if (!best || (dates && dates.inliers.length > best.fit.inliers.length)) return dates;
  const { fit, texts } = best;
  for (const { label } of fit.inliers.length >= 0.5 * labels.length ? fit.inliers : []) {
    if (!/^\d+\+$/.test(label.text)) label.text = texts[labels.indexOf(label)]!;
  }
  const areYears = !fit.scale.log && fit.inliers.every(({ label }) => isYear(label.text));
  return { ...fit, dateUnit: areYears ? "year" : undefined, unit: unitOf(fit.inliers.map(({ label }) => label.text)) };
}

/** The roundest value that the scale allows at this place, given the steps between the labels that were read well. */
export function expectedValue({ scale, inliers }: Numbers, pixel: number, slack: number): number | undefined {
  const exact = valueAt(scale, pixel);
  const steps = inliers.slice(1).map(({ value }, i) => Math.abs(value - inliers[i]!.value));
  const step = scale.log ? 10 ** Math.floor(Math.log10(exact) + 0.02) : Math.min(...steps);
  const origin = scale.log ? 0 : inliers[0]!.value;
  const rounded = [step, step / 2].map((size) => origin + size * Math.round((exact - origin) / size));
  const value = rounded.find((one) => missOf(scale, { pixel, value: one }) <= slack);
  return value === undefined ? undefined : Math.abs(value) < 1e-9 * step ? 0 : Number(value.toPrecision(10));
}
