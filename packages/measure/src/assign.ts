/** Pairs rows with columns at low total cost, each used once. Gives each row's column, or -1 where none costs under `limit`. */
export function assign(costs: readonly (readonly number[])[], limit: number): number[] {
  const pairs = costs.flatMap((row, r) => row.map((cost, c) => ({ cost, r, c }))).filter(({ cost }) => cost < limit);
  const chosen = costs.map(() => -1);

  const taken = new Set<number>();
  for (const { r, c } of pairs.sort((a, b) => a.cost - b.cost)) {
    if (chosen[r]! >= 0 || taken.has(c)) continue;
    chosen[r] = c;
    taken.add(c);
  }
  const costOf = (r: number, c: number): number => Math.min(limit, costs[r]![c] ?? limit);
  const rows = [...new Set(pairs.map(({ r }) => r))];
  for (let isBetter = true; isBetter; ) {
    isBetter = false;
    for (const a of rows) {
      for (const b of rows) {
        const [x, y] = [chosen[a]!, chosen[b]!];
        if (costOf(a, y) + costOf(b, x) >= costOf(a, x) + costOf(b, y) - 1e-9) continue;
        [chosen[a], chosen[b], isBetter] = [y, x, true];
      }
    }
  }
  return chosen.map((c, r) => (costOf(r, c) < limit ? c : -1));
}
