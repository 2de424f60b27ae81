import { trustOf, upgraded } from "@unchart/table";
import { standingOf } from "../src/index.ts";

/** Values run up from 0 at pixel 400, two to a pixel. Rows stand 100 pixels apart. */
export const SCALE = { log: false, offset: 800, slope: -2 };

export function reading(id, rows, series, more = {}) {
  const columns = Object.keys(series);
  const cells = rows.flatMap((row, rowIndex) =>
    columns.flatMap((column, columnIndex) => {
      const value = series[column][rowIndex];
      const trust = { trusted: rowIndex > 0, ...(rowIndex === 0 && { doubt: "faint" }) };
      const read = { value, low: value - 1, high: value + 1, source: "measured", relativeMad: 0, support: 0 };
      const at = [100 + 100 * rowIndex, 400 - value / 2];
      return value === null ? [] : [{ row, column, rowIndex, columnIndex, ...read, ...trust, at }];
    }),
  );
  const box = { left: 0, top: 0, right: 500, bottom: 400 };
  return {
    version: 1,
    id,
    stop: "measured",
    samples: 0,
    origin: { file: "a.png", hash: "ab", page: 1, figure: 1, box, whole: true },
    xName: "x",
    rows,
    columns,
    cells,
    uncertainty: 0.05,
    spread: { mean: 0, median: 0, max: 0 },
    notes: [],
    figure: { hash: "cd", mediaType: "image/png", width: 500, height: 400 },
    axes: { plot: box, horizontal: false, valueScales: [SCALE], toFigure: [1, 0, 0, 1, 0, 0] },
    usage: { inputTokens: 0, outputTokens: 0 },
    replies: [],
    ...more,
  };
}

/** Appends an entry for each list of operations, as the server does. */
export function logOf(latest, saves, log = []) {
  return saves.reduce((entries, operations) => {
    const preface = /^(undo|redo)$/.test(operations[0].type) ? [] : standingOf(latest, entries).preface;
    const about = {
      version: 1,
      id: `e${entries.length}`,
      thread: "t",
      by: "first reviewer",
      at: "2026-01-01T00:00:00.000Z",
    };
    // Through JSON, as storage keeps it.
    const entry = { ...about, latest: latest?.id, operations: [...preface, ...operations] };
    return entries.concat(JSON.parse(JSON.stringify(entry)));
  }, log);
}

/** A reading with the fields that came after 0.1.0. `change(cell)` may add to each cell, `doubtCodes` included. */
export function described(read, change = () => ({}), series = []) {
  const cells = upgraded(read).cells.map((cell) => {
    const { doubt: _, ...changed } = { ...cell, doubtCodes: [], ...change(cell) };
    return { ...changed, ...trustOf(changed.doubtCodes) };
  });
  return { ...read, cells, series: upgraded(read).series.map((each, index) => ({ ...each, ...series[index] })) };
}
