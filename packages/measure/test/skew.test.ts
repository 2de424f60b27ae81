import sharp from "sharp";
import { expect, test } from "vitest";
import { skewOf } from "../src/perceive/skew.ts";
import { columnPlaces, draw, PLOT, rowPlaces, text } from "./support/svg-chart.ts";

const grid = [
  ...rowPlaces(7).map((y) => `M${PLOT.left} ${y}H${PLOT.right}`),
  ...columnPlaces(8).map((x) => `M${x} ${PLOT.top}V${PLOT.bottom}`),
];
const CHART = [
  `<path d="${grid.join("")}" stroke="#d4d4d4" stroke-width="1.5"/>`,
  `<path d="M${columnPlaces(8).map((x, i) => `${x} ${200 + 70 * Math.sin(2 * i)}`)}" fill="none" stroke="#333" stroke-width="2"/>`,
  ...rowPlaces(7).map((y, i) => text(PLOT.left - 25, y, String(20 * i))),
];

test.each([0, 0.25, -0.6, 0.9])("a soft scan with only a pale grid shows its turn of %f degrees", async (turn) => {
  const { width, height, rgb } = await draw(CHART, { turn });
  const jpeg = await sharp(rgb, { raw: { width, height, channels: 3 } })
    .blur(0.8)
    .jpeg({ quality: 70 })
    .toBuffer();
  expect(Math.abs(skewOf({ width, height, rgb: await sharp(jpeg).raw().toBuffer() }) - turn)).toBeLessThan(0.08);
});
