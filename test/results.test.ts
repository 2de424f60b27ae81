import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import sharp from "sharp";
import { expect, test } from "vitest";
import { barChart } from "./support/charts.ts";
import { startModel } from "./support/model-server.ts";
import { folderWith, unchart } from "./support/processes.ts";

const REPLY = `kind: combo
series: Sales | bar | $
series: Growth | line | %
\`\`\`tsv
Quarter\tSales\tGrowth
Q1 23 [2023-Q1]\t120 [110 to 135]\t2.5
Q2 23 [2023-Q2]\t150\t3
\`\`\``;

test("--long gives each table in the exports' form, until a run without it", async () => {
  const model = await startModel(() => REPLY);
  const cwd = folderWith({ "a.png": await barChart() });
  const extract = (...flags) => unchart(["extract", "a.png", "--no-measure", ...model.flags, ...flags], { cwd });
  const text = (name) => readFileSync(join(cwd, name), "utf8");
  await extract("--out", "out", "--long", "--export", "all.csv");
  expect(JSON.stringify(model.calls[0].body)).toContain("series: NAME | MARK | UNIT");
  expect(parse(text("out/a.csv"), { columns: true })).toMatchObject([
    {
      kind: "combo",
      x: "Q1 23",
      x_date: "2023-01-01",
      series: "Sales",
      unit: "$",
      error_low: "110",
      error_high: "135",
    },
    { series: "Growth", unit: "%", mark: "line", error_low: "", doubt_codes: "model-only" },
    { x_date: "2023-04-01" },
    { value: "3" },
  ]);
  const printed = await extract("--long", "--data", "out/.unchart");
  expect([text("out/a.csv"), printed.stdout]).toEqual(Array(2).fill(text("all.csv")));

  await extract("--out", "out");
  expect(text("out/a.csv")).toBe("Quarter,Sales,Growth\nQ1 23,120,2.5\nQ2 23,150,3\n");
  expect(readdirSync(join(cwd, "out")).filter((name) => name.endsWith(".csv"))).toEqual(["a.csv"]);
});

test("the overlay draws an error bar to its end, in red if it is in doubt", async () => {
  const model = await startModel(
    () => "Season\tCoast\tHighlands\nWinter\t312 [312 to 380]\t145\nSpring\t187\t226\nSummer\t64\t171\nAutumn\t248\t93",
  );
  const cwd = folderWith({ "a.png": await barChart() });
  await unchart(["extract", "a.png", "--out", "out", "--overlay", ...model.flags], { cwd });
  const { cells, figure } = JSON.parse(readFileSync(join(cwd, "out", "a.json"), "utf8"));
  expect(cells[0]).toMatchObject({ valueTrusted: true, doubtCodes: ["error-bar"] });
  const { data, info } = await sharp(join(cwd, "out", "a.overlay.png"))
    .raw()
    .toBuffer({ resolveWithObject: true });
  const isRedAt = (value) => {
    const [x, y] = [cells[0].at[0], 380 - 0.75 * value].map((pixel) => Math.floor((pixel * info.width) / figure.width));
    const [red, green] = data.subarray((y * info.width + x) * info.channels);
    return red - green > 80;
  };
  expect([345, 375, 390].map(isRedAt)).toEqual([true, true, false]);
});
