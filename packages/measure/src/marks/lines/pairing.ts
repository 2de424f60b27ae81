/** Gives each row a column of its own, or none where that is cheaper than `unpaired`, at a low total cost. */
export function pairUp(costs: number[][], unpaired: number): (number | undefined)[] {
  const chosen: (number | undefined)[] = costs.map(() => undefined);
  const costOf = (row: number, column: number | undefined): number =>
    column === undefined ? unpaired : costs[row]![column]!;
  const offers = costs.flatMap((row, index) => row.map((cost, column) => ({ row: index, column, cost })));
  for (const { row, column, cost } of offers.sort((a, b) => a.cost - b.cost)) {
    if (cost < unpaired && chosen[row] === undefined && !chosen.includes(column)) chosen[row] = column;
  }
  for (let isImproved = true; isImproved; ) {
    isImproved = false;
    for (const { row, column } of offers) {
      const rival = chosen.indexOf(column);
      if (rival === row) continue;
      const spare = costs[row]!.map((_, index) => index).filter((index) => !chosen.includes(index));
      const fallbacks =
        rival < 0 ? [] : [undefined, chosen[row], ...spare].sort((a, b) => costOf(rival, a) - costOf(rival, b));
      const rivalLoss = rival < 0 ? 0 : costOf(rival, fallbacks[0]) - costOf(rival, column);
      if (!(costOf(row, column) + rivalLoss < costOf(row, chosen[row]) - 1e-9)) continue;
      if (rival >= 0) chosen[rival] = fallbacks[0];
      chosen[row] = column;
      isImproved = true;
    }
  }
  return chosen;
}
