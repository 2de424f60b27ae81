const LONGEST_PERIOD = 400;
const FEWEST_REPEATS = 12;
const SHORTEST_RUN = 400;

/** Whether the text ends in one passage repeated many times over, as a stuck model writes. */
export function endsInLoop(text: string): boolean {
  for (let period = 1; period <= LONGEST_PERIOD; period++) {
    const run = Math.max(SHORTEST_RUN, period * FEWEST_REPEATS);
    if (run > text.length) return false;
    let at = text.length - 1;
    while (at >= text.length - run + period && text.charCodeAt(at) === text.charCodeAt(at - period)) at--;
    if (at < text.length - run + period) return true;
  }
  return false;
}

/** Whether most rows are copies of a few. Scatter may repeat a point, but not like this. */
export function repeatsRows(rows: readonly (readonly string[])[]): boolean {
  const distinct = new Set(rows.map((row) => row.join("\t"))).size;
  return rows.length >= 8 && distinct <= rows.length / 4;
}
