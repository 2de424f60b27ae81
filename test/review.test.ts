import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { collectionSchema, Reviewer, reviewChartSchema } from "@unchart/client";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { exportedRows, pictures, sharedBy, sound, startServer, zipOf } from "./support/batches.ts";
import { barChart, RAINFALL, replyFor } from "./support/charts.ts";
import { startModel } from "./support/model-server.ts";
import { eventually, folderWith, ROOT, unchart } from "./support/processes.ts";
import { act, editing, startReview } from "./support/review.ts";

// Each test is a long story, which a busy machine stretches.
vi.setConfig({ testTimeout: 400_000 });

const set = (row, column, value) => ({ type: "set", row, column, value });
const judge = (verdict) => editing({ type: "judge", verdict });
const textAt = async (client, path) => (await client.send("GET", path)).text();

test("corrections reach every batch and export, and outlast a lost Redis, a deletion and a rerun", async () => {
  const other = { rows: ["Spring", "Winter"], series: { Highlands: [1, 2], Coast: [3, 4] } };
  const model = await startModel(({ body }) => (body.temperature === 0 ? replyFor(other) : replyFor()));
  const { flags, redis } = await sharedBy("--no-measure", "--max-samples", "1", ...model.flags);
  const [{ client }, second] = await Promise.all([
    startServer("serve", flags),
    startServer("api", [...flags, "--temperature", "0"]),
  ]);
  const files = await pictures(2);
  const [{ id }, twin] = [await client.submit({ files }), await client.submit({ files: files.toReversed() })];
  await Promise.all([client.wait(id), client.wait(twin.id)]);
  const single = await client.submitChart(files[0].content, "lone.png");
  const { cursor } = await exportedRows(client, twin.id);
  const reviewer = new Reviewer(client, id);

  // Two people on two servers save on the same revision.
  const { revision } = reviewChartSchema.parse(await reviewer.chart("0-0"));
  const saves = [reviewer, new Reviewer(second.client, id)].map((each, index) => {
    const correction = {
      id: `the-save-${index}`,
      by: ["first reviewer", "second reviewer"][index],
      revision,
      action: editing(set("0", "0", index)),
    };
    return () => each.correct("0-0", correction);
  });
  const outcomes = await Promise.allSettled(saves.map((save) => save()));
  const won = outcomes.findIndex(({ status }) => status === "fulfilled");
  expect(outcomes[1 - won].reason).toMatchObject({ status: 409, code: "conflict" });
  expect((await saves[won]()).steps).toHaveLength(1);
  await expect(act(reviewer, "0-0", editing(set("9", "0", 1)))).rejects.toThrow("there is no row 9");
  await act(reviewer, "0-0", editing(set("0", "0", 300.5), { type: "rename", of: "columns", id: "1", name: "=cmd()" }));
  await act(reviewer, "1-0", judge("rejected"), "second reviewer");
  const boxed = await reviewer.box("0", 1, { left: 0, top: 0, right: 30, bottom: 48 });
  expect(boxed).toMatchObject({ key: "0-p1f102", sheet: { reading: { stop: "unread" } } });

  const table = /^Season,Coast,'=cmd\(\)\nWinter,300.5,145\n/;
  expect(await textAt(client, `/v1/batches/${id}/charts/0-0/table.csv`)).toMatch(table);
  expect(await textAt(client, `/v1/charts/${single.id}/table.csv`)).toMatch(table);
  await expect(textAt(client, `/v1/batches/${id}/charts/1-0/table.csv`)).rejects.toThrow(
    "second reviewer rejected the chart",
  );
  const [listed] = (await new Reviewer(client, "singles").queue()).items;
  expect(listed).toMatchObject({ key: single.id, origin: { file: "lone.png" }, trusted: 1 });
  const counts = { charts: { waiting: 2, accepted: 0, rejected: 1 }, cells: { trusted: 1 } };
  await eventually(() => new Reviewer(client, twin.id).summary()).toMatchObject(counts);
  async function expectCorrections(batch, after) {
    const { rows } = await exportedRows(client, batch, { after });
    const corrected = {
      value: "300.5",
      original_value: "312",
      source: "corrected",
      trusted: "true",
      reviewed_by: "first reviewer",
    };
    expect(rows.find(({ file }) => file === "0.png")).toMatchObject(corrected);
    expect(rows.filter(({ file }) => file === "1.png")).toMatchObject([{ review: "rejected", value: "" }]);
  }
  await expectCorrections(twin.id, cursor);

  await redis.flushall();
  expect(sound(await client.wait(id)).charts).toMatchObject({ total: 3, done: 2, unread: 1 });
  expect(collectionSchema.parse(await reviewer.summary())).toMatchObject(counts);

  await Promise.all([id, twin.id].map((each) => client.delete(each, { corrections: "keep" })));
  const rerun = new Reviewer(client, (await second.client.submit({ files })).id);
  await client.wait(rerun.id);
  await expectCorrections(rerun.id);
  expect((await rerun.summary()).charts).toMatchObject({ waiting: 3, rejected: 0 });
  await act(rerun, "0-0", { type: "rerun" });
  expect(await textAt(client, rerun.path("charts", "0-0", "table.csv"))).toBe(
    "Season,'=cmd(),Coast\nSpring,1,3\nWinter,2,300.5\n",
  );
});

test("in a folder, corrections rewrite the files, and extract keeps them", async () => {
  const [chart, invoice] = [await barChart(), join(ROOT, "examples", "invoice.png")];
  const padded = await sharp(chart).extend({ right: 700, background: "white" }).png().toBuffer();
  const cwd = folderWith({ "in/all.zip": await zipOf({ "wide.png": padded, "wide2.png": padded }) });
  const run = (...args) => unchart([...args, "--out", "out", "--processes", "1"], { cwd });
  const read = (name) => readFileSync(join(cwd, "out", name), "utf8");
  const overlay = () => readFileSync(join(cwd, "out/all/wide.overlay.png"));
  await Promise.all([run("extract", "in", "--overlay"), run("fields", invoice, "--field", "开票日期")]);
  const { reviewer, client, stop } = await startReview(join(cwd, "out"));
  await eventually(async () => (await reviewer.summary()).busy).toBe(false);
  const { items } = await reviewer.queue();
  const [{ key }, fields] = [
    items.find(({ origin }) => origin.file.endsWith("wide.png")),
    items.find((item) => item.fields),
  ];

  // The axis is said to run to 4000, and the value that was typed is kept.
  const before = overlay();
  writeFileSync(join(cwd, "out/all/wide.csv"), "changed in a spreadsheet");
  await act(reviewer, key, editing(set("1", "1", 7)));
  const ticks = [
    { at: [70, 380], value: 0 },
    { at: [70, 80], value: 4000 },
  ];
  const { document } = await act(reviewer, key, { type: "measure", axes: { y: { kind: "linear", ticks } } });
  expect(read("all/wide.csv")).toMatch(/\nWinter,31[12]\d[.\d]*,14[45]\d[.\d]*\nSpring,18[67]\d[.\d]*,7\n/);
  expect(read("all/wide2.csv")).toBe(read("all/wide.csv"));
  expect(overlay().equals(before)).toBe(false);
  expect(read(`all/${readdirSync(join(cwd, "out/all")).find((name) => name.includes("edited"))}`)).toMatch(
    /spreadsheet/,
  );

  const boxed = await reviewer.box(document, 1, { left: 0, top: 0, right: 640, bottom: 430 });
  expect(boxed.sheet.reading.rows).toEqual(RAINFALL.rows);
  await act(reviewer, boxed.key, judge("accepted"));
  await act(reviewer, fields.key, editing({ type: "field", key: "开票日期", value: "1.00" }));

  const audit = await reviewer.startAudit(1000);
  const index = audit.cells.findIndex((cell) => cell.key === boxed.key);
  expect(await reviewer.judge(audit.id, index, { verdict: "wrong" })).toMatchObject({
    population: 32,
    judged: 1,
    wrong: 1,
  });
  await expect(reviewer.judge(audit.id, index, { verdict: "right" })).rejects.toThrow("just judged");
  expect(JSON.parse(read("all/wide.p1.f102.json")).cells.filter(({ trusted }) => !trusted)).toHaveLength(1);
  const exported = await textAt(client, reviewer.path("export"));
  await stop();

  // Nothing but the log is left.
  const table = read("all/wide.csv");
  for (const name of ["all", ".unchart", "invoice.json"]) rmSync(join(cwd, "out", name), { recursive: true });
  await Promise.all([
    run("extract", "in", "--export", "cells.csv"),
    run("fields", invoice, "--field", "开票日期", "交款人"),
  ]);
  expect([read("all/wide.csv"), read("../cells.csv")]).toEqual([table, exported]);
  expect(existsSync(join(cwd, "out/all/wide.p1.f102.csv"))).toBe(true);
  expect(JSON.parse(read("invoice.json")).fields).toMatchObject({
    开票日期: { value: "1.00", source: "corrected" },
    交款人: { value: "王小明" },
  });
});
