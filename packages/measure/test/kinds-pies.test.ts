import { describe, expect, test } from "vitest";
import { placeOn } from "../src/kinds/pies/disc.ts";
import { measureScene } from "../src/measure.ts";
import type { Scene } from "../src/scene.ts";
import { describedScene } from "./support/described-scene.ts";
import { drawWord, pointsOf, rasterOf, wordAt } from "./support/filled-chart.ts";

const SHARES = { Rent: 41.5, Food: 27, Travel: 19.5, Books: 10, Other: 2 };
const FILLS = ["#2b6ca3", "#e8862e", "#4d9f52", "#b0413e", "#7d62a8"];

async function pieScene(caption: (name: string, share: number) => string, hole = 0, pulled = 0): Promise<Scene> {
  const at = (radius: number, percent: number) => placeOn([390, 240], radius, percent / 100);
  let from = 0;
  const slices = Object.entries(SHARES).map(([name, share], index) => {
    const shift = placeOn([0, 0], index === 2 ? pulled : 0, (from + share / 2) / 100);
    const svg = `<path transform="translate(${shift})" d="M390 240L${at(150, from)}A150 150 0 0 1 ${at(150, from + share)}z" fill="${FILLS[index]}" stroke="#fff"/>`;
    from += share;
    return { svg, word: wordAt(caption(name, share), ...at(200, from - share / 2), "mark-name") };
  });
  const words = slices.map(({ word }) => word);
  const svg = `${slices.map((slice) => slice.svg).join("")}<circle cx="390" cy="240" r="${hole}" fill="#fff"/>${words.map(drawWord).join("")}`;
  return describedScene({
    raster: await rasterOf(svg),
    background: [255, 255, 255],
    look: "pie",
    plot: { left: 230, top: 80, right: 550, bottom: 400 },
    words,
    covered: words.map(({ box }) => box),
  });
}

const cellsIn = (scene: Scene) =>
  pointsOf(measureScene(scene)).map(({ x, value, source, doubts }) => [x, value, source, doubts]);

describe("pies", () => {
  test.each([0, 80])("slices round a hole of radius %d are measured in percent", async (hole) => {
    const scene = await pieScene((name) => name, hole);
    expect(cellsIn(scene)).toEqual(
      Object.entries(SHARES).map(([name, share]) => [name, expect.closeTo(share, 0.5), "measured", undefined]),
    );
    expect(measureScene(scene).unit).toBe("%");
  });

  test("printed percentages win, even with a space inside", async () => {
    const scene = await pieScene((name, share) => `${name} ${share}%`.replace("27", "2 7"));
    expect(cellsIn(scene)).toEqual(Object.entries(SHARES).map(([name, share]) => [name, share, "printed", undefined]));
  });

  test("a slice that is pulled out puts the angles in doubt", async () => {
    const doubts = pointsOf(measureScene(await pieScene((name) => name, 0, 18))).map(({ doubts }) => doubts?.join());
    expect(new Set(doubts)).toEqual(new Set(["irregular-pie"]));
  });

  test("printed amounts are checked against the slices' sizes", async () => {
    const scene = await pieScene((name, share) => `${name} ${share * 8}`);
    expect(cellsIn(scene)).toEqual(
      Object.entries(SHARES).map(([name, share]) => [name, share * 8, "printed", undefined]),
    );
  });
});
