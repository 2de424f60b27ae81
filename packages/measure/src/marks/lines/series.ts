import { quantile, widthOf } from "@unchart/table";
import { assign } from "../../assign.ts";
import type { LegendEntry } from "../../scene.ts";
import type { Drawing } from "./drawing.ts";
import { extendUnder, shareApart } from "./join.ts";
import { findMarkers, type Markers } from "./markers.ts";
import { endOf, startOf } from "./path.ts";
import { difference, markerStyle, type Style, strokeStyle } from "./style.ts";
import type { Trace } from "./trace.ts";

/** A legend entry with the style of its swatch. */
export interface Key {
  entry: LegendEntry;
  style: Style;
}

/** A trace that is taken for a series. */
export interface Line extends Trace {
  markers: Markers;
  style: Style;
  key?: Key;
  /** Stretches of x in which the ink might belong to another series. */
  contested: [from: number, to: number][];
}

/** A line that differs from a swatch by more than this is not its series. */
const UNLIKE = 5;

export function describeLine(drawing: Drawing, trace: Trace, others: Trace[]): Line {
  const markers = findMarkers(drawing, trace, others);
  const marker = markers.radius > 0 ? markerStyle(drawing, markers.centres, markers.radius) : null;
  const style = { hue: trace.pen.hue, ...strokeStyle(drawing, trace.sections, trace.strokeWidth), marker };
  return { contested: [], ...trace, markers, style };
}

/** Keeps the traces that the legend names or that stand on their own, and drops the fringes of other lines. */
export function chooseLines(drawing: Drawing, traces: Trace[], keys: Key[]): Line[] {
  const apart = traces.map((trace, index) => shareApart(trace, traces.slice(0, index)));
  const distinct = traces.filter(
    (trace, index) => apart[index]! * trace.sections.length > 3 * drawing.textHeight && apart[index]! > 0.15,
  );
  const lines = traces.map((trace) =>
    describeLine(
      drawing,
      trace,
      distinct.filter((other) => other !== trace),
    ),
  );
  const longest = Math.max(...lines.map(spanOf));
  const costs = keys.map(({ style }) =>
    lines.map((line, index) => {
      const weakness =
        1.5 * (1 - spanOf(line) / longest) + (distinct.includes(traces[index]!) ? 0 : 1) + (isGuide(line) ? 1 : 0);
      return difference(drawing, style, line.style) + weakness;
    }),
  );
  assign(costs, UNLIKE + 1).forEach((line, key) => {
    if (line >= 0) lines[line]!.key = keys[key];
  });
  const named = lines.filter(({ key }) => key);
  const leastSpan =
    named.length > 0 && named.length === keys.length
      ? 0.5 * longest
      : Math.max(0.25 * longest, 0.1 * widthOf(drawing.area));
  const kept = [...named];
  for (const line of lines) {
    if (line.key || spanOf(line) < leastSpan || line.score < 0.12 * spanOf(line)) continue;
    if (isGuide(line) && !lines.every(isGuide)) continue;
    if (shareApart(line, kept) > (named.length > 0 && named.length === keys.length ? 0.6 : 0.2)) kept.push(line);
  }
  kept.sort((a, b) => spanOf(b) - spanOf(a));
  for (const line of kept)
    Object.assign(
      line,
      extendUnder(
        drawing,
        line,
        kept.filter((other) => other !== line),
      ),
    );
  return kept;
}

/** A dead level stroke with no markers: a threshold, or the edge of a frame. */
export function isGuide({ path, markers }: Line): boolean {
  const heights = path.map(([, y]) => y);
  return markers.centres.length < 3 && quantile(heights, 0.85) - quantile(heights, 0.15) < 0.6;
}

export function spanOf({ path }: Trace): number {
  return endOf(path) - startOf(path);
}
