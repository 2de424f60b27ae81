import { valueAt } from "@unchart/table";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fitScale } from "../src/fit.ts";

test("a scale survives any one wrong label", () => {
  const whole = (min, max) => fc.integer({ min, max });
  const property = fc.property(whole(-50, 50), whole(1, 500), whole(0, 5), whole(1, 99), (start, step, wrong, by) => {
    const anchors = [0, 1, 2, 3, 4, 5].map((i) => ({
      pixel: 400 - 60 * i,
      value: step * (start + i + (i === wrong ? by : 0)),
    }));
    const { scale, inliers } = fitScale(anchors, 2);
    expect(inliers).toHaveLength(5);
    expect(valueAt(scale, 250) / step).toBeCloseTo(start + 2.5, 6);
  });
  fc.assert(property, { seed: 7 });
});

test("1, 2, 5, 10 at their log places fit a log scale", () => {
  const { scale } = fitScale(
    [1, 2, 5, 10, 20].map((value) => ({ value, pixel: 200 * Math.log10(value) })),
    2,
  );
  expect(valueAt(scale, 400)).toBeCloseTo(100);
});
