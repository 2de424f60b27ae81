import type { QueueItem } from "@unchart/client";
import { parseNumber, type SeriesInfo } from "@unchart/table";

/** Stricter than a chart's labels are read, so that a slip of the finger is no number. */
export function typedNumber(text: string): number | undefined {
  const value = /^[-+−]?[\d.,\s]+(?:[eE][-+]?\d+|[kKMB%])?$/.test(text) ? parseNumber(text) : undefined;
  return Number.isFinite(value) ? value : undefined;
}

export function count(amount: number): string {
  return amount.toLocaleString("en");
}

export function counted(amount: number, thing: string): string {
  return `${count(amount)} ${thing}${amount === 1 ? "" : "s"}`;
}

/** Never rounds a part up to the whole. */
export function share(part: number, whole: number): string {
  return `${Math.floor((100 * part) / whole)}%`;
}

export function percent(rate: number): string {
  return `${Number((100 * rate).toPrecision(rate < 0.1 ? 2 : 3))}%`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

export function when(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** Such as "line, in Percent, on axis 2". */
export function seriesFacts({ mark, unit, axis }: SeriesInfo): string {
  return [mark, unit && `in ${unit}`, axis ? `on axis ${axis + 1}` : undefined].filter(Boolean).join(", ");
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

export function fileName(file: string): string {
  return file.split(/[\\/]/).at(-1) || "Unnamed file";
}

export function placeName({ page, figure, whole, panel }: QueueItem["origin"]): string {
  return whole ? "" : `page ${page}, figure ${figure}${panel ? ` (${panel})` : ""}`;
}
