import { isBlank, parseNumber } from "@unchart/table";
import { type Csv, decimalMarkIn } from "../csv-file.ts";
import type { Indicator } from "./chart.ts";

/** One cell of the file, with what it is about. */
interface Observation {
  indicator: string;
  country: string;
  year: number;
  text: string;
}

const YEAR = /^(\d{4})(?:\.0)?(?: \[YR\d{4}\])?$/i;
/** DataBank adds a series' code to its name where that heads a column. */
const SERIES_HEADING = /^(.+) \[[\w.]+\]$/;
const LONGEST_COUNTRY = 80;
const LONGEST_INDICATOR = 250;

function columnNamed(header: readonly string[], name: RegExp): number {
  return header.findIndex((cell) => name.test(cell.replace(/[\s_]+/g, "")));
}

function countryColumn(header: readonly string[]): number {
  return columnNamed(header, /^country(?:name)?$/i);
}

function yearOf(text = ""): number | undefined {
  const digits = YEAR.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** Years head the columns, or else run down a column of their own while series head the rest. */
function observationsIn(header: readonly string[], rows: readonly string[][]): Observation[] {
  const countryAt = countryColumn(header);
  const indicatorAt = columnNamed(header, /^(?:indicator|series)(?:name)?$/i);
  const yearAt = columnNamed(header, /^(?:time|year)$/i);
  const headings = header.map((cell) => ({
    year: yearOf(cell),
    series: yearAt >= 0 ? SERIES_HEADING.exec(cell)?.[1] : undefined,
  }));
  return rows.flatMap((row) => {
    const country = row[countryAt] ?? "";
    if (row.slice(header.length).some(Boolean)) throw new Error(`the row of ${country} has more cells than the header`);
    return headings.flatMap(({ series, year = series ? yearOf(row[yearAt]) : undefined }, column) => {
      const text = row[column] ?? "";
      const indicator = series ?? row[indicatorAt] ?? "Value";
      const isData = year !== undefined && country !== "" && indicator !== "" && !isBlank(text);
      return isData ? [{ indicator, country, year, text }] : [];
    });
  });
}

function drawable(name: string, longest: number): string {
  if (name.length > longest) throw new Error(`the name "${name.slice(0, 40)}…" is over ${longest} characters`);
  return name;
}

function mapUnder<K, V>(map: Map<string, Map<K, V>>, key: string): Map<K, V> {
  return map.get(key) ?? map.set(key, new Map()).get(key)!;
}

/** The indicators in a download from the World Bank's data portal or DataBank. */
export function worldBankIndicators(csv: Csv): Indicator[] {
  const rows = csv.rows.map((row) =>
    row.map((cell) =>
      cell
        .normalize()
        .replace(/[\s\p{Cc}]+/gu, " ")
        .trim(),
    ),
  );
  const top = rows.findIndex((row) => row.length > 2 && countryColumn(row) >= 0);
  if (top < 0) throw new Error('no column is named "Country Name"; give the data file, not the metadata');
  const observations = observationsIn(rows[top]!, rows.slice(top + 1));
  if (observations.length === 0) throw new Error('no number stands under a year, such as 2019 or "2019 [YR2019]"');
  const mark = decimalMarkIn(
    observations.map(({ text }) => text),
    csv,
  );
  const indicators = new Map<string, Map<string, Map<number, number>>>();
  for (const { indicator, country, year, text } of observations) {
    const value = parseNumber(text, mark);
    if (value === undefined) throw new Error(`"${text}", for ${country} in ${year}, is not a number`);
    mapUnder(mapUnder(indicators, indicator), country).set(year, value);
  }
  return [...indicators].map(([indicator, countries]) => ({
    name: drawable(indicator, LONGEST_INDICATOR),
    countries: [...countries].map(([country, values]) => ({ name: drawable(country, LONGEST_COUNTRY), values })),
  }));
}
