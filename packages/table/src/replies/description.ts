// The lines before a reply's table, which say what kind of chart it is and how each series is drawn.
import { headingOf } from "../columns.ts";
import { CHART_KINDS, type ChartKind, MARK_KINDS } from "../kinds.ts";
import { normaliseLabel } from "../labels.ts";
import { isBlank } from "../numbers.ts";
import type { Series, Table } from "../table.ts";

const KIND_LINE = /^[\s*-]*kind[\s*]*:[\s*]*(?<kind>[a-z ]+?)(?: (?:chart|plot|curves?))?[\s*.]*$/i;
const SERIES_LINE = /^[\s*-]*series[\s*]*:\**(?<name>[^\t]*)\|(?<mark>[a-z ]*)\|(?<unit>[^\t|]*)$/i;
const LONGEST_LINE = 400;

interface Description {
  kind?: ChartKind | undefined;
  /** By normalised name. */
  series: Map<string, Pick<Series, "mark" | "unit">>;
}

/** What the reply says of the chart, and the rest of it. */
export function splitDescription(reply: string): { description: Description; rest: string } {
  const description: Description = { series: new Map() };
  const rest = reply.split(/\r\n?|\n/).filter((line) => {
    if (line.length > LONGEST_LINE || !line.includes(":")) return true;
    const { kind, name, mark, unit } = (KIND_LINE.exec(line) ?? SERIES_LINE.exec(line))?.groups ?? {};
    if (kind) description.kind = CHART_KINDS.find((each) => each === kind.toLowerCase().replaceAll(" ", ""));
    if (name === undefined) return !kind;
    const known = MARK_KINDS.find((each) => each === mark!.trim().toLowerCase());
    const about = { ...(known && { mark: known }), ...(!isBlank(unit!.trim()) && { unit: unit!.trim() }) };
    description.series.set(normaliseLabel(name.trim()), about);
    return false;
  });
  return { description, rest: rest.join("\n") };
}

export function described(table: Table, { kind, series: known }: Description): Table {
  const names = table.series.map(({ name }) => normaliseLabel(headingOf(name).series));
  // A lone series seldom has a printed name, so the model may call it one thing here and another there.
  const lone = known.size === 1 && new Set(names).size === 1 ? [...known.values()][0] : undefined;
  const series = table.series.map((each, index) => ({ ...each, ...(known.get(names[index]!) ?? lone) }));
  return { ...table, ...(kind && { kind }), series };
}
