import { listOf } from "@unchart/table";
import type { Random } from "../../random.ts";
import { MONTHS, names } from "../words.ts";

/** Places run from 0 at an axis's start to 1 at its end. */
export interface Tick {
  place: number;
  label: string;
}

export interface Ticks {
  ticks: Tick[];
  /** Tick marks, where they are not at the labels. */
  marks?: number[];
  minor?: number[];
  /** A second level of labels. */
  groups?: Tick[];
  /** Such as "×10^{4}", written once at the axis's end. */
  factor?: string;
}

export interface NumberScale extends Ticks {
  valueAt(place: number): number;
  /** Where bars start. */
  base: number;
  isLog: boolean;
  /** Writes a value as it would be printed at a mark. */
  print(value: number): string;
}

/** An axis with a row of data at each of its `rows`. */
export interface RowScale extends Ticks {
  rows: { place: number; x: string | number }[];
}

export function linearScale(random: Random, mayBeNegative: boolean, fromZero: boolean, most = 9): NumberScale {
  const power = random.pick([-3, -2, -1, -1, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 4, 5]);
  const [lead, count] = [random.pick([1, 1, 2, 2, 5, 5, 2.5, 4]), random.integer(Math.min(3, most), most)];
  const step = lead * 10 ** power;
  const below = mayBeNegative && random.chance(0.25) ? random.integer(1, count - 1) : 0;
  const first = below === 0 && !fromZero && random.chance(0.4) ? random.integer(1, 12) : -below;
  const [before, after] = [fromZero && below === 0 ? 0 : 1, 1].map((may) =>
    random.chance(0.3 * may) ? random.between(0.1, 0.6) : 0,
  ) as [number, number];
  const placeOf = (steps: number): number => (steps + before) / (count + before + after);
  const hasFactor = power >= 4 && random.chance(0.25);
  const shown = hasFactor ? 10 ** power : 1;
  const digits = Math.max(0, (hasFactor ? 0 : -power) + Number(lead === 2.5)) + Number(random.chance(0.1));
  const [locale, useGrouping] = [random.chance(0.1) ? "de" : "en", random.chance(0.5)];
  const affixes = power <= 1 ? ["#", "#", "#", "#", "#%"] : ["#", "#", "#", "#", "$#"];
  const [affix, minus, isPadded] = [random.pick(affixes), random.pick(["-", "−"]), random.chance(0.7)];
  const written = (value: number, least: number, most: number): string => {
    const options = {
      minimumFractionDigits: least,
      maximumFractionDigits: most,
      useGrouping: useGrouping && locale === "en",
    };
    return (value < 0 ? minus : "") + affix.replace("#", Math.abs(value).toLocaleString(locale, options));
  };
  const printedDigits = Math.max(0, 1 - power);
  return {
    ticks: listOf(count + 1, (i) => ({
      place: placeOf(i),
      label: written(((first + i) * step) / shown, isPadded ? digits : 0, digits),
    })),
    factor: hasFactor ? random.pick([`×10^{${power}}`, `1e${power}`]) : undefined,
    valueAt: (place) => (first - before + place * (count + before + after)) * step,
    base: first > 0 ? 0 : placeOf(-first),
    isLog: false,
    print: (value) => written(value, printedDigits, printedDigits),
  };
}

export function logScale(random: Random): NumberScale {
  const [first, count, form] = [random.integer(-3, 2), random.integer(2, 5), random.integer(0, 2)];
  const short = (power: number): string =>
    power < 3 ? String(Number(`1e${power}`)) : `${10 ** (power % 3)}${power < 6 ? "k" : "M"}`;
  const label = (power: number): string => [`10^{${power}}`, String(Number(`1e${power}`)), short(power)][form]!;
  return {
    ticks: listOf(count + 1, (i) => ({ place: i / count, label: label(first + i) })),
    minor: listOf(8 * count, (i) => (Math.floor(i / 8) + Math.log10(2 + (i % 8))) / count),
    valueAt: (place) => 10 ** (first + place * count),
    base: 0,
    isLog: true,
    print: (value) => String(Number(value.toPrecision(3))),
  };
}

function slotted(labels: readonly string[], xs: readonly string[], every: number, inset: number): RowScale {
  const placeOf = (index: number): number => (index + inset) / (labels.length - 1 + 2 * inset);
  return {
    rows: xs.map((x, index) => ({ place: placeOf(index), x })),
    ticks: labels.flatMap((label, index) => (index % every === 0 ? { place: placeOf(index), label } : [])),
  };
}

export function categoryScale(random: Random, count: number, longest: number): RowScale {
  const doses = listOf(count, (i) => String([0, 1, 2, 5, 10, 20, 50, 100, 200, 500][i] ?? 100 * i));
  const inner = count >= 4 && count % 2 === 0 && random.chance(0.15) ? count / 2 : count;
  const own = random.chance(0.12) ? doses.slice(0, inner) : names(random, inner, longest);
  const groups = inner < count ? names(random, 2, 2) : undefined;
  const labels = listOf(count, (i) => own[i % inner]!);
  const xs = labels.map((label, i) => (groups ? `${groups[Math.floor(i / inner)]} ${label}` : label));
  return {
    ...slotted(labels, xs, 1, 0.5),
    marks: random.chance(0.4) ? listOf(count + 1, (i) => i / count) : undefined,
    groups: groups?.map((label, i) => ({ place: 0.25 + i / 2, label })),
  };
}

/** About `count` years, quarters or months, with no more than `room` labels. */
export function timeScale(random: Random, count: number, room: number, inset: number): RowScale {
  const perYear = random.pick(count > 45 ? [4, 12, 12] : [1, 1, 1, 4, 12]);
  const first = random.integer(1975, 2018);
  const dates = listOf(count, (i) => ({ year: first + Math.floor(i / perYear), part: i % perYear }));
  const two = (number: number): string => String(number % 100).padStart(2, "0");
  const xs = dates.map(({ year, part }) => `${year}${{ 4: `-Q${part + 1}`, 12: `-${two(part + 1)}` }[perYear] ?? ""}`);
  const steps = [1, 2, 3, 6].filter((step) => perYear % step === 0);
  const every =
    [...steps, ...[1, 2, 5, 10, 20].map((years) => years * perYear)].find((step) => count / step <= room) ?? count;
  const isYearly = every % perYear === 0 && (perYear === 1 || random.chance(0.7));
  const isGrouped = !isYearly && every < perYear && count >= 1.5 * perYear && random.chance(0.25);
  const form = random.integer(0, 5);
  const labels = dates.map(({ year, part }, index) => {
    const [month, quarter] = [MONTHS[part], `Q${part + 1}`];
    if (isYearly) return form === 0 ? `’${two(year)}` : form === 1 && index > 0 ? two(year) : String(year);
    if (isGrouped) return perYear === 4 ? quarter : month!;
    if (perYear === 4) return [`${quarter} ${year}`, `${year}${quarter}`, `${year}:${quarter}`][form % 3]!;
    return [`${month}-${two(year)}`, `${month} ${year}`, `${year}-${two(part + 1)}`, `${month}. ${year}`][form % 4]!;
  });
  const scale = slotted(labels, xs, every, inset);
  if (!isGrouped) return scale;
  const years = [...new Set(dates.map(({ year }) => year))];
  const middleOf = (year: number): number => {
    const places = scale.rows.filter((_, index) => dates[index]!.year === year).map(({ place }) => place);
    return (places[0]! + places.at(-1)!) / 2;
  };
  return { ...scale, groups: years.map((year) => ({ place: middleOf(year), label: String(year) })) };
}

/** Rows at these places on an axis of numbers. */
export function rowsOn(scale: NumberScale, places: readonly number[]): RowScale {
  return { ...scale, rows: places.map((place) => ({ place, x: scale.valueAt(place) })) };
}
