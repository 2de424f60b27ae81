import type { Batch } from "@unchart/client";
import { counted, printable } from "../terminal.ts";

type Estimate = NonNullable<Batch["estimate"]>;

function whole(count: number): string {
  return count.toLocaleString("en");
}

function money(dollars: number): string {
  return `$${dollars.toLocaleString("en", dollars >= 1 ? { minimumFractionDigits: 2, maximumFractionDigits: 2 } : { maximumSignificantDigits: 2 })}`;
}

function duration(seconds: number): string {
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${whole(Math.round(seconds / 3600))} h`;
}

function listed(counts: Record<string, number>): string {
  const spaced = (name: string): string => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return Object.entries(counts)
    .flatMap(([name, count]) => (count > 0 ? `${whole(count)} ${spaced(name)}` : []))
    .join(", ");
}

function tally({ total, ...parts }: { total: number }): string {
  return total === 0 ? "0" : `${whole(total)}: ${listed(parts)}`;
}

export function labelled(lines: Record<string, string | false | undefined>): string {
  return Object.entries(lines)
    .flatMap(([label, text]) => (text ? `${label.padEnd(9)}${printable(text)}\n` : []))
    .join("");
}

export function describeEstimate({ charts, calls, dollars, seconds }: Estimate): string {
  const range = ({ low, likely, high }: Estimate["calls"], show: (amount: number) => string): string =>
    `about ${show(likely)} (${show(low)} to ${show(high)})`;
  return labelled({
    "to ask": `a model about ${counted(charts, "chart")}`,
    calls: charts > 0 && range(calls, whole),
    cost: charts > 0 && (dollars ? range(dollars, money) : "unknown without --price"),
    time: charts > 0 && range(seconds, duration),
  });
}

export function describeBatch(batch: Batch): string {
  const { id, name, status, reason, inputs, pages, charts, cells, errors, spent, maxCalls, maxDollars, estimate } =
    batch;
  const { charts: withCharts, noCharts: withNone, ...otherInputs } = inputs;
  const paid = [
    counted(spent.calls, "call"),
    counted(spent.inputTokens + spent.outputTokens, "token"),
    spent.dollars > 0 && money(spent.dollars),
    spent.unconfirmedDollars > 0 && `up to ${money(spent.unconfirmedDollars)} unconfirmed`,
  ];
  const caps = [maxCalls !== undefined && counted(maxCalls, "call"), maxDollars !== undefined && money(maxDollars)];
  const lines = labelled({
    batch: name ? `${id} (${name})` : id,
    status: reason ? `${status}: ${reason.message} (${reason.code})` : status,
    inputs: tally(Object.assign({ withCharts, withNone }, otherInputs)),
    pages: whole(pages),
    charts: tally(charts),
    cells: cells.total > 0 && `${whole(cells.total)}, ${Math.floor((100 * cells.trusted) / cells.total)}% trusted`,
    errors: listed(errors),
    spent: spent.calls > 0 && paid.filter(Boolean).join(", "),
    kept: batch.spared,
    budget: caps.filter(Boolean).join(", "),
  });
  return estimate && reason?.code === "estimated" ? lines + describeEstimate(estimate) : lines;
}

export function describeBriefly({ id, name = "", status, created, inputs, charts }: Batch): string {
  const counts = `${counted(inputs.total, "input")}, ${counted(charts.done, "chart")} done`;
  return printable(`${id}  ${created.slice(0, 16)}  ${status.padEnd(9)}  ${counts}  ${name}`.trimEnd());
}
