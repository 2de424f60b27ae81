// Version 0.1.0 wrote fixtures/folder-0.1.0: it read rain.png with a model, took the two charts of pair.png for one
// and read the left, and saved corrections to both. Only .unchart/runs.json is left out, since it holds a full path.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { resultSchema, upgraded } from "@unchart/table";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { OutputFolder } from "../apps/cli/src/folder/output-folder.ts";
import { eventually, folderWith, ROOT, unchart } from "./support/processes.ts";
import { act, editing, startReview } from "./support/review.ts";

function oldFolder() {
  const cwd = folderWith();
  cpSync(join(ROOT, "test", "fixtures", "folder-0.1.0"), cwd, { recursive: true });
  const out = join(cwd, "out");
  const text = (name) => readFileSync(join(out, name), "utf8");
  const tables = () => readdirSync(out).filter((name) => name.endsWith(".csv"));
  return { cwd, out, text, tables, holding: (value) => tables().filter((name) => text(name).includes(value)) };
}

async function exportOf({ url }) {
  return parse(await (await fetch(new URL("/v1/review/folder/export?format=csv", url))).text(), { columns: true });
}

test("the folder opens whole in review, and takes further corrections", async () => {
  const { out, text } = oldFolder();
  const [stored, table] = [JSON.parse(text("rain.json")), text("rain.csv")];
  expect(resultSchema.parse(stored)).toEqual(stored);
  const server = await startReview(out);
  const rows = await exportOf(server);
  expect(rows).toHaveLength(11);
  expect(rows.slice(3, 6)).toMatchObject([
    { series: "Coast", value: "311.11", original_value: "312.5", trusted: "true", value_trusted: "true" },
    { series: "Hills", statistic: "value", reviewed_by: "first reviewer" },
    { value_trusted: "false", doubt: "an audit found it wrong", doubt_codes: "judged-wrong" },
  ]);
  const { written: _, ...opened } = JSON.parse(text("rain.json"));
  expect([opened, text("rain.csv")]).toMatchObject([stored, table]);

  const { items } = await server.reviewer.queue();
  const { key } = items.find(({ origin }) => origin.file.endsWith("rain.png"));
  await act(server.reviewer, key, editing({ type: "set", row: "3", column: "1", value: 94 }));
  expect(text("rain.csv")).toBe(table.replace(",93", ",94"));
});

test("a rerun pays for no kept reply, and has each correction once", async () => {
  const { cwd, text, holding } = oldFolder();
  const model = ["--model", "stand-in", "--base-url", "http://model.invalid:18099/v1", "--max-calls", "0"];
  const asked = await unchart(["extract", "in/rain.png", "--out", "out", ...model], { cwd });
  expect(asked.status, asked.stderr).toBe(0);
  const { review } = JSON.parse(text("rain.json"));
  const latest = JSON.parse(text(`unchart-review/readings/4f/${review.latest}.json`));
  expect(latest).toMatchObject({ stop: "agreed", samples: 1, kind: "bar" });

  await unchart(["extract", "in/rain.png", "in/pair.png", "--out", "out", "--export", "all.csv"], { cwd });
  const rows = parse(readFileSync(join(cwd, "all.csv")), { columns: true });
  expect(rows.filter(({ source }) => source === "corrected").map(({ x, value }) => `${x} ${value}`)).toEqual([
    "Winter 311.11",
    "Rice 222.22",
  ]);
  expect([holding("311.11").length, holding("222.22").length]).toEqual([1, 1]);
});

/** Writes pair.png into the folder as a version would that cuts it at these places, from left to right. */
async function cutAgain({ cwd, out, text }, spans) {
  const old = JSON.parse(text("unchart-review/readings/d4/d42b30659394a84bcf287c7d83cd0032.json"));
  const { file, hash } = old.origin;
  const results = spans.map(([left, right], index) => ({
    ...upgraded({ ...old, cells: old.cells.map((cell) => ({ ...cell, value: left + 0.5 })) }),
    id: `${left}a${right}`,
    origin: { ...old.origin, figure: index + 1, whole: false, box: { left, right, top: 10, bottom: 420 } },
  }));
  const folder = await OutputFolder.open(out, { picture: async () => undefined });
  const location = { path: join(cwd, file) };
  await folder.write({ file, relative: "pair.png", location, hash, status: "charts", results, failures: [] });
}

test("once the picture is cut into panels, its corrections follow their own, whatever that is numbered", async () => {
  const folder = oldFolder();
  const [left, right] = [
    [20, 630],
    [660, 1270],
  ];
  await cutAgain(folder, [left, right]);
  expect([folder.tables(), folder.holding("222.22")]).toEqual([
    ["pair.p1.f1.csv", "pair.p1.f2.csv", "rain.csv"],
    ["pair.p1.f1.csv"],
  ]);

  // A cut through the chart leaves the reviewed table standing by itself.
  await cutAgain(folder, [
    [20, 250],
    [250, 1270],
  ]);
  expect(folder.holding("222.22")).toEqual(["pair.p1.f101.csv"]);

  await cutAgain(folder, [right, left]);
  expect([folder.tables().length, folder.holding("222.22")]).toEqual([3, ["pair.p1.f2.csv"]]);
  const server = await startReview(folder.out);
  await eventually(async () => (await server.reviewer.queue()).total).toBe(3);
  const { key, review } = (await server.reviewer.queue()).items.find(({ origin }) => origin.figure === 2);
  expect(review.outdated).toBe(true);
  await act(server.reviewer, key, { type: "rerun" });
  const rows = (await exportOf(server)).filter(({ file }) => file.endsWith("pair.png"));
  expect(rows.map(({ figure, value }) => `${figure}: ${value}`).join()).toBe(
    "1: 660.5,1: 660.5,1: 660.5,2: 222.22,2: 20.5,2: 20.5",
  );
});
