import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { batchChartSchema, batchInputSchema, chartSummarySchema } from "@unchart/client";
import { parse } from "csv-parse/sync";
import { PDFDocument } from "pdf-lib";
import sharp from "sharp";
import { expect, test } from "vitest";
import { exportedRows, pictures, sharedBy, sound, startServer, zipOf } from "./support/batches.ts";
import { barChart, blankPicture, RAINFALL, replyFor } from "./support/charts.ts";
import { startModel } from "./support/model-server.ts";
import { eventually, folderWith, unchart } from "./support/processes.ts";

async function reportWith(chart) {
  const pdf = await PDFDocument.create();
  pdf.addPage([612, 792]).drawText("A page of words alone.", { x: 72, y: 700, size: 11 });
  pdf.addPage([612, 792]).drawImage(await pdf.embedPng(chart), { x: 66, y: 300, width: 480, height: 322 });
  return pdf.save();
}

async function scansWith(chart) {
  const blank = await sharp(chart).linear(0, 255).toBuffer();
  return sharp([blank, chart], { join: { animated: true } })
    .tiff({ compression: "deflate" })
    .toBuffer();
}

test("PDFs, TIFFs and zips are all accounted for, from the command to an export", async () => {
  const chart = await barChart();
  const cwd = folderWith({
    "in/report.pdf": await reportWith(chart),
    "in/scans.tiff": await scansWith(chart),
    "in/torn.png": chart.subarray(0, 900),
    "in/all.zip": await zipOf({
      "a/chart.png": chart,
      "notes.txt": "words",
      "inner.zip": await zipOf({ "torn.pdf": "%PDF-1.4\n" }),
    }),
    "in/list.csv":
      "Path;ID;Team\r\nreport.pdf;R1;=rain\r\nscans.tiff;S1;\r\nall.zip;Z1;zips\r\ntorn.png;;\r\nlost.png;L1;\r\n",
  });
  const { flags } = await sharedBy("--allow-source", join(cwd, "in"));
  const { url, client } = await startServer("serve", flags);
  const command = (...args) => unchart(args, { cwd, env: { UNCHART_SERVER: url } });

  const submitted = await command("submit", "--manifest", "in/list.csv", "--wait");
  const id = submitted.stdout.trim();
  expect(submitted).toMatchObject({ status: 1, stderr: expect.stringContaining("charts   3: 3 done") });
  expect(sound(await client.status(id))).toMatchObject({
    status: "done",
    submitted: 5,
    inputs: { total: 8, charts: 3, unpacked: 1, passedOver: 1, failed: 3 },
    pages: 6,
    errors: { corrupt: 2, "unreadable-file": 1 },
  });
  const failed = (await client.inputs(id, { status: "failed" })).items.map((input) => batchInputSchema.parse(input));
  expect(failed.map(({ inputId, file, errors }) => [inputId, file, errors[0].code]).sort()).toEqual([
    ["L1", "lost.png", "unreadable-file"],
    ["Z1", "all.zip/inner.zip/torn.pdf", "corrupt"],
    ["torn.png", "torn.png", "corrupt"],
  ]);

  const { items } = await client.charts(id);
  const doubts = items.map((item) => chartSummarySchema.parse(item).doubt);
  expect(doubts).toEqual(doubts.toSorted((a, b) => b - a));
  expect((await client.charts(id, { offset: 1, limit: 1 })).items).toEqual([items[1]]);
  const { result, key } = batchChartSchema.parse(await client.batchChart(id, "0-0"));
  expect(result.origin).toMatchObject({ file: "report.pdf", page: 2, figure: 1, whole: false });
  const crop = await sharp(await (await client.figure(id, key)).arrayBuffer()).metadata();
  expect([crop.width, crop.height]).toEqual([result.figure.width, result.figure.height]);

  expect((await command("export", id, "--out", "cells.csv", "--cursor", "cursor")).status).toBe(0);
  const rows = parse(readFileSync(join(cwd, "cells.csv")), { columns: true });
  expect(new Set(rows.map(({ cell_id }) => cell_id)).size).toBe(24);
  expect([...new Set(rows.map((row) => [row.input_id, row.file, row.page, row.meta_Team].join()))]).toEqual([
    "R1,report.pdf,2,'=rain",
    "S1,scans.tiff,2,",
    "Z1,all.zip/a/chart.png,1,zips",
  ]);
  for (const { series, row_index, value } of rows)
    expect(Math.abs(value - RAINFALL.series[series][row_index])).toBeLessThan(2);
  expect((await command("export", id, "--cursor", "cursor")).stdout.trim().split("\n")).toHaveLength(1);
});

test("a repeated submit makes no model call, and deleting reaches the files that nothing else needs", async () => {
  const model = await startModel(() => replyFor());
  const { flags, data, redis } = await sharedBy("--no-measure", "--max-samples", "2", ...model.flags);
  const { client } = await startServer("serve", flags);
  const files = await pictures(4);
  const submit = (idempotencyKey, some = files) => client.submit({ files: some, idempotencyKey });

  const [first, twin] = await Promise.all([submit("monday"), submit("monday")]);
  expect(twin.id).toBe(first.id);
  expect(sound(await client.wait(first.id))).toMatchObject({
    charts: { done: 4 },
    spent: { calls: 8, inputTokens: 8000 },
  });
  expect((await submit("monday")).id).toBe(first.id);
  await expect(submit("monday", files.slice(1))).rejects.toMatchObject({ status: 422, code: "key-reused" });
  const second = await client.wait((await submit("tuesday", files.slice(0, 3))).id);
  expect(second).toMatchObject({ charts: { done: 3 }, spent: { calls: 0 } });
  expect(model.calls).toHaveLength(8);
  const { rows } = await exportedRows(client, first.id);
  expect((await exportedRows(client, second.id)).rows).toEqual(rows.slice(0, 24));

  const stored = (folder = "") =>
    readdirSync(join(data, folder), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).length;
  await client.delete(first.id);
  await expect(client.status(first.id)).rejects.toMatchObject({ status: 404 });
  await eventually(() => stored("batches")).toBe(1);
  expect(["files", "results", "replies"].map(stored)).toEqual([3, 3, 6]);
  expect((await exportedRows(client, second.id)).rows).toHaveLength(24);
  await client.delete(second.id);
  await eventually(() => stored()).toBe(0);
  await eventually(() => redis.keys(`*${second.id}*`)).toEqual([]);
  const again = await client.wait(
    (await submit("monday", [{ name: "0.png", content: new Blob([await blankPicture(0)]) }])).id,
  );
  expect(again).toMatchObject({ charts: { done: 1 }, spent: { calls: 2 } });
});
