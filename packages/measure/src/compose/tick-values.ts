import { commonest, type DecimalMark, decimalMarkOf, parseNumber, valueAt } from "@unchart/table";
import { type Anchor, type Fit, fitScale, missOf } from "../fit.ts";
import { fitTime, type TimeContext } from "../time/axis.ts";
import type { Calendar } from "../time/calendar.ts";
import type { Run, TickLabel } from "./tick-run.ts";

/** A label that fits its axis's scale. */
export interface Valued extends Anchor {
  label: TickLabel;
  /** As it had to be read to fit. */
  text: string;
}

export interface Numbers extends Fit<Valued> {
  calendar?: Calendar;
  unit?: string;
}

/** How far a label may stand from where its scale puts it. */
export function slackOf(letterHeight: number): number {
  return 1.3 + 0.15 * letterHeight;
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
  // Some programs write no 0 before it, and then "8" comes just before "1".
  if (count(/^-?\.\d|^1$/) > 0) variants.push(mended(/^(-?)(?=[2-9]$|\d\d$)/, "$1."));
  const [, padding] = texts.map((text) => /^-?0(\d{1,3})$/.exec(text ?? "")).find(Boolean) ?? [];
  const pointed = padding ? [mended(new RegExp(`^(-?\\d+)(?=\\d{${padding.length}}$)`), "$1.")] : [];
  variants.splice(count(/^-?0\d{2,}$/) > 1 && count(/^0+$/) > 0 ? 0 : variants.length, 0, ...pointed);
  const [, mark, decimals] = texts.map((text) => /([.,])(\d{1,2})$/.exec(text ?? "")).find(Boolean) ?? [];
  // But one speck among many whole numbers, such as years, is no decimal point.
  const isSpeck = count(/^-?\d{2,}$/) > 6 * count(/[.,]\d{1,2}$/) || count(/^(?:19|20)\d\d$/) > texts.length / 2;
  if (decimals && !isSpeck) variants.push(mended(new RegExp(`^(-?\\d+)(?=\\d{${decimals.length}}$)`), `$1${mark}`));
  // A comma loses its tail.
  if (count(/,\d{3}$/) > 0) variants.push(mended(/(?<=[1-9]\d*)\.(?=\d{3}(?!\d))/g, ","));
  // A small sign after the number passes for a digit.
  const sign = texts.map((text) => /[%\p{Sc}]$/u.exec(text ?? "")?.[0]).find(Boolean);
  if (sign) variants.push(mended(/(?<=\d)[\dS]$/, sign));
  return variants;
}

/** A tick mark may be typed as a dash beside every label, and then also stands beside 0 or before a minus. */
function withoutTickDashes(labels: readonly TickLabel[]): (string | undefined)[] {
  const texts = labels.map(({ text }) => text);
  const bare = (text: string): string => text.replace(/^[-–—−] ?| ?[-–—]$/g, "");
  const isTyped =
    texts.filter((text) => bare(text) !== text).length > 0.8 * texts.length &&
    texts.some((text) => /^[-–—−](?: | ?[-–—−]| ?0$)|[-–—]$/.test(text));
  return labels.map(({ text, number }) => (isTyped ? bare(text) : number));
}

/** Where most labels end in ",000", one such as "100,00" has lost a digit. It would pass for a decimal. */
function numeralsOf(labels: readonly TickLabel[]): (string | undefined)[] {
  const texts = withoutTickDashes(labels);
  const areThousands = texts.filter((text) => /\d[.,]000\D*$/.test(text ?? "")).length >= texts.length / 2;
  const isShort = (text = ""): boolean => /\d[.,]\d{1,2}[^\dkKMB]*$/.test(text);
  return texts.map((text) => (areThousands && isShort(text) ? undefined : text));
}

function otherThan(mark: string): DecimalMark {
  return mark === "." ? "," : ".";
}

/** What "2.000" means. Beside a bare 0 or 500 it groups thousands, since decimals would be written on those too. */
function markOf(numerals: readonly (string | undefined)[], { decimalMark }: Run): DecimalMark {
  const texts = numerals.filter((text) => text !== undefined);
  const hasBare = texts.some((text) => /^\d{1,3}$/.test(text));
  const grouping = commonest(texts.flatMap((text) => /\d([.,])000$/.exec(text)?.[1] ?? []));
  return decimalMarkOf(texts) ?? (hasBare && grouping ? otherThan(grouping) : (decimalMark ?? "."));
}

/** Each label's value, just as it was read. */
export function valuesOf(run: Run): (number | undefined)[] {
  const numerals = numeralsOf(run.labels);
  const mark = markOf(numerals, run);
  return numerals.map((text) => parseNumber(text ?? "", mark));
}

function fitNumbers(run: Run, slack: number): Numbers | undefined {
  const { labels } = run;
  const fits = variantsOf(numeralsOf(labels)).flatMap((texts) => {
    const usual = markOf(texts, run);
    const fitWith = (mark: DecimalMark): Fit<Valued> | undefined =>
      fitScale(
        labels.flatMap((label, index) => {
          const [text = "", value] = [texts[index], parseNumber(texts[index] ?? "", mark)];
          return value === undefined
            ? []
            : { label, text: /^\d+\+$/.test(label.text) ? label.text : text, pixel: label.pixel, value };
        }),
        slack,
      );
    const both = [fitWith(usual), fitWith(otherThan(usual))];
    // Only labels that fit can prove a mark: one "8,000" misread as "0,000" would shrink the axis a thousandfold.
    const fitting = both[0]?.inliers.map(({ text }) => text) ?? texts;
    return (markOf(fitting, run) === usual ? both : both.reverse()).filter((fit) => fit !== undefined);
  });
  const [best] = fits.sort((a, b) => b.inliers.length - a.inliers.length);
  return best && { ...best, unit: unitOf(best.inliers.map(({ text }) => text)) };
}

/** The scale that the labels fit, as dates if there is a `context` for them, else as numbers. */
export function numbersOf(run: Run, context?: TimeContext): Numbers | undefined {
  const [{ labels }, slack] = [run, slackOf(run.height)];
  const numbers = fitNumbers(run, slack);
  const texts = labels.map((label) => (/^\d{4}$/.test(label.number ?? "") ? { ...label, text: label.number! } : label));
  const dates = context && fitTime(texts, context, 1.5 * slack);
  if (!dates || dates.inliers.length < (numbers?.inliers.length ?? 0)) return numbers;
  return {
    ...dates,
    inliers: dates.inliers.map((anchor) => ({
      ...anchor,
      label: labels[anchor.index]!,
      text: texts[anchor.index]!.text,
    })),
  };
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
