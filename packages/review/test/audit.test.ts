import { expect, test } from "vitest";
import { drawLots, errorInterval } from "../src/index.ts";

function seeded(state) {
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * limit);
  };
}

const COUNTS = Object.entries({ small: 1, empty: 0, large: 9 });

test("every cell is drawn once, and is as likely as any other to come first", () => {
  const random = seeded(7);
  const { population, lots } = drawLots(COUNTS, 50, random);
  expect([population, new Set(lots.map(({ key, index }) => key + index)).size, lots.length]).toEqual([10, 10, 10]);
  const firsts = Array.from({ length: 10_000 }, () => drawLots(COUNTS, 1, random).lots[0]);
  for (const lot of lots) {
    const times = firsts.filter(({ key, index }) => key === lot.key && index === lot.index).length;
    expect(Math.abs(times - 1000)).toBeLessThan(120);
  }
});

// With no errors the upper end is 1 - 0.025^(1/n). The others are quantiles of the beta distribution.
test.each([
  [0, 0, 0, 1],
  [0, 100, 0, 1 - 0.025 ** (1 / 100)],
  [1, 10, 0.00253, 0.44502],
  [5, 100, 0.01643, 0.11283],
  [10, 10, 0.025 ** (1 / 10), 1],
  [500, 1000, 0.46855, 0.53145],
])("%i wrong of %i", (wrong, judged, low, high) => {
  expect(errorInterval(wrong, judged)).toEqual({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});
