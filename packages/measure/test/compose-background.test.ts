import { expect, test } from "vitest";
import { backgroundOf } from "../src/compose/background.ts";
import { PLOT, rasterOf } from "./support/filled-chart.ts";

const panel = (fill: string) => `<rect x="80" y="40" width="560" height="400" fill="${fill}"/>`;

test("a grey plot is found through its grid lines, though its box is a little too large", async () => {
  const raster = await rasterOf(`${panel("#c0c0c0")}<path d="M85 40V440M635 40V440M80 54H640" stroke="#000"/>`);
  expect(backgroundOf(raster, { left: 74, top: 33, right: 647, bottom: 440 }, [])).toEqual([192, 192, 192]);
});

test("an area that lines both sides of the plot is no background", async () => {
  const raster = await rasterOf('<rect x="80" y="110" width="560" height="330" fill="#999999"/>');
  const entry = {
    name: "Rye",
    swatch: PLOT,
    shape: "patch" as const,
    colour: [153, 153, 153] as [number, number, number],
  };
  expect(backgroundOf(raster, PLOT, [entry])).toEqual([255, 255, 255]);
});
