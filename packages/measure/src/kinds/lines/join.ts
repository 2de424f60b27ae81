import { type Position, widthOf } from "@unchart/table";
import type { Drawing } from "./drawing.ts";
import { distanceToPath, endOf, heightAt, type Path, startOf } from "./path.ts";
import { angleBetween, hueSpread } from "./pens.ts";
import type { Section } from "./sections.ts";
import { type Trace, traceAlong } from "./trace.ts";

/** Joins the pieces of a line that a gap or another line has parted, and drops the crumbs. */
export function joinTraces(drawing: Drawing, traces: Trace[]): Trace[] {
  const least = Math.max(2 * drawing.textHeight, 0.04 * widthOf(drawing.area));
  const lines: Trace[] = [];
  for (const trace of traces) {
    const hosts = lines.filter((line) => canContinue(drawing, line, trace, lines));
    const [host] = hosts.sort((a, b) => leapBetween(a, trace) - leapBetween(b, trace));
    const isNear = host && leapBetween(host, trace) < 0.7 * trace.score + 2 * drawing.textHeight;
    const isOnlyOne = host && lines.filter(({ pen }) => pen === trace.pen).length === 1 && host.pen === trace.pen;
    if (host && (isNear || (isOnlyOne && !isSwatch(trace, drawing) && (trace.score >= least || !drawing.noisy)))) {
      lines[lines.indexOf(host)] = joined(drawing, host, trace);
    } else if (trace.score >= least) lines.push(trace);
  }
  return lines;
}

/** The share of a line's own ink that lies clear of all the others. */
export function shareApart(line: Trace, others: Trace[]): number {
  const inked = line.sections.filter(({ state }, index) => state === "inked" && index % 3 === 0);
  const reaches = others.map((other) => other.bulk / 2 + line.strokeWidth / 2 + 0.5);
  const isApart = ({ at }: Section): boolean =>
    others.every(({ path }, index) => distanceToPath(path, at, reaches[index]!) > reaches[index]!);
  return inked.filter(isApart).length / (inked.length || 1);
}

function canContinue(drawing: Drawing, line: Trace, piece: Trace, lines: Trace[]): boolean {
  if (angleBetween(line.pen.hue, piece.pen.hue) > 1.8 * hueSpread(drawing)) return false;
  const [from, to] = [startOf(piece.path), endOf(piece.path)];
  const shared = line.sections.filter(({ state, on }) => state === "inked" && on[0] > from && on[0] < to);
  return shared.length <= Math.min(drawing.textHeight, 0.3 * piece.sections.length) && shareApart(piece, lines) > 0.3;
}

/** Short and level, like the sample in a legend that was not recognised. */
function isSwatch({ path }: Trace, { textHeight }: Drawing): boolean {
  return endOf(path) - startOf(path) < 4 * textHeight && Math.abs(path[0]![1] - path.at(-1)![1]) < 1;
}

function leapBetween({ path }: Trace, piece: Trace): number {
  const [x, y] = startOf(piece.path) > startOf(path) ? piece.path[0]! : piece.path.at(-1)!;
  return Math.hypot(Math.max(0, x - endOf(path), startOf(path) - x), y - heightAt(path, x));
}

function joined(drawing: Drawing, line: Trace, piece: Trace): Trace {
  const before = line.path.filter(([x]) => x < startOf(piece.path));
  const after = line.path.filter(([x]) => x > endOf(piece.path));
  return traceAlong(drawing, line.pen, [...before, ...piece.path, ...after], line.score + piece.score);
}

/**
 * A line that ends on another is taken to go on beneath it. `slack` lets it end that much further off, and `rules` are
 * straight lines that could hide it too.
 */
export function extendUnder(drawing: Drawing, line: Trace, others: Trace[], slack = 0, rules: Path[] = []): Trace {
  // A broader line of another colour would show on both sides of its cover.
  const couldHide = ({ bulk, pen }: Trace): boolean => slack > 0 || line.bulk < bulk + 1.5 || pen.hue === line.pen.hue;
  const covers = [
    ...others.filter(couldHide).map(({ path, strokeWidth, bulk }) => ({
      path,
      reach: Math.max(strokeWidth + line.strokeWidth / 2, (bulk - line.bulk) / 2) + 1 + slack,
    })),
    ...rules.map((path) => ({ path, reach: line.strokeWidth + 2 })),
  ];
  const beyond = (end: 0 | -1): Path => {
    const place = line.path.at(end)!;
    const isPast = ([x]: Position): boolean => (end === 0 ? x < place[0] - 2 - slack : x > place[0] + 2 + slack);
    const away = (path: Path): number => distanceToPath(path, place, drawing.textHeight + slack);
    const [cover] = covers
      .filter(({ path, reach }) => isPast(path.at(end)!) && away(path) <= reach)
      .sort((a, b) => away(a.path) - away(b.path));
    return cover?.path.filter(isPast) ?? [];
  };
  const path = [...beyond(0), ...line.path, ...beyond(-1)];
  return path.length === line.path.length ? line : traceAlong(drawing, line.pen, path, line.score);
}
