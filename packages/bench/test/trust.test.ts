import type { Measurement } from "@unchart/table";
import { expect, test } from "vitest";
import { checkAgainst, describeTrust } from "../src/trust.ts";

const point = (x, slot, value, doubt?) => ({ x, slot, value, doubt, error: 1, source: "measured", at: [0, 0] });
const measurement = {
  table: {
    series: [
      { name: "Oats", points: [point("2001", 0, 100.5), point("2002", 1, 45), point("2003", 2, 9)] },
      { name: "Rye", points: [point("2001", 0, 70, "the mark is hidden")] },
    ],
  },
} as Measurement;

test.each([
  ["upright", "Year,oats,rye\n2001,100,20\n2002,50,30\n"],
  ["turned", "Crop,2001,2002\noats,100,50\nrye,20,30\n"],
])("points are checked against a true table that is %s", (_, truth) => {
  const checks = checkAgainst(truth, measurement);
  expect(checks.map(({ miss }) => miss)).toEqual([0.005, 0.05, undefined, 0.5]);
  expect(describeTrust([checks])).toBe(
    "4 cells, 75.0% trusted; of those 33.3% wrong (in 1 charts); and 33.3% not in the truth; intervals hold 33.3%; median width 2.00%",
  );
});
