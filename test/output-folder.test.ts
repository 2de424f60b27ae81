import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import { partsFor } from "../apps/cli/src/batches/uploads.ts";
import { zipOf } from "./support/batches.ts";
import { barChart, blankPicture, RAINFALL, replyFor } from "./support/charts.ts";
import { HANG, startModel } from "./support/model-server.ts";
import { ENV, eventually, folderWith, ROOT, unchart } from "./support/processes.ts";
import { act, editing, startReview } from "./support/review.ts";

/** A page for each title, with a chart on it. */
async function pdfOf(...titles) {
  const pdf = await PDFDocument.create();
  for (const title of titles) {
    const picture = await pdf.embedPng(await barChart({ ...RAINFALL, title }));
    pdf.addPage([595, 842]).drawImage(picture, { x: 60, y: 400, width: 480, height: 322.5 });
  }
  return pdf.save();
}

/** A folder of these files, with ways to run the command in it and to look at `out`. */
function workspace(files) {
  const root = folderWith(files);
  const read = (name) => readFileSync(join(root, name), "utf8");
  return {
    root,
    read,
    put: (name, content) => writeFileSync(join(root, name), content),
    run: (from, ...args) =>
      unchart([...args, "--out", join(root, "out"), "--processes", "1"], { cwd: join(root, from) }),
    outputs: (end = ".json") =>
      readdirSync(join(root, "out"), { recursive: true })
        .filter((name) => name.endsWith(end) && !/^\.|^unchart-/.test(name))
        .sort(),
    index: () => parse(read("out/unchart-index.tsv"), { columns: true, delimiter: "\t" }),
    exported: (name) => parse(read(name), { columns: true }),
  };
}

/** Flags under which any picture is read as a table, with no measuring. */
async function quickly(answer = () => replyFor()) {
  return ["--no-measure", "--max-samples", "1", ...(await startModel(answer)).flags];
}

test("a namesake gets tables of its own, and a revision leaves none of the earlier one's", async () => {
  const { root, run, put, read, outputs, index } = workspace({
    "2025/report.pdf": await pdfOf("North", "South", "East"),
    "2026/report.pdf": await pdfOf("West"),
  });
  const titles = () => index().map(({ file, title, table }) => [file, title, table]);
  await run("2025", "extract", ".", "--overlay");
  await run("2026", "extract", ".");
  const namesake = [expect.stringMatching(/2026.report\.pdf$/), "West", "report.pdf.p1.f1.csv"];
  expect(titles()).toEqual([
    namesake,
    ...["North", "South", "East"].map((title, page) => ["report.pdf", title, `report.p${page + 1}.f1.csv`]),
  ]);

  put("2025/report.pdf", await pdfOf("South"));
  put("out/report.p3.f1.csv", "changed in a spreadsheet");
  copyFileSync(join(root, "out/report.p2.f1.json"), join(root, "out/my-copy.json"));
  rmSync(join(root, "out/.unchart"), { recursive: true });
  expect((await run(".", "extract", "2025/../2025/report.pdf")).status).toBe(0);
  expect(outputs()).toEqual(["my-copy.json", "report.p1.f1.json", "report.pdf.p1.f1.json"]);
  expect(outputs(".png")).toEqual(["report.p1.f1.overlay.png", "report.p1.f1.png", "report.pdf.p1.f1.png"]);
  expect(read(`out/${outputs(".csv").find((name) => name.includes("edited"))}`)).toMatch(/spreadsheet/);
  rmSync(join(root, "out/my-copy.json"));
  await run("2026", "extract", ".");
  expect(titles()).toEqual([namesake, ["report.pdf", "South", "report.p1.f1.csv"]]);
});

test("fields are kept apart likewise, and a zip that loses an entry loses its result", async () => {
  const [first, second, third] = await Promise.all([0, 1, 2].map(blankPicture));
  const { run, put, outputs } = workspace({
    "2025/bills.zip": await zipOf({ "a.png": first, "b.png": second }),
    "2026/bills.zip": await zipOf({ "a.png": third }),
  });
  const flags = ["--field", "total", ...(await quickly(() => '{"total": "12"}'))];
  await run("2025", "fields", "bills.zip", ...flags);
  await run("2026", "fields", "bills.zip", ...flags);
  expect(outputs()).toEqual(["a.json", "a.png.json", "b.json"]);
  put("2025/bills.zip", await zipOf({ "b.png": third }));
  await run("2025", "fields", "bills.zip", ...flags);
  expect(outputs()).toEqual(["a.png.json", "b.json"]);
});

test("two runs at once take turns, and each exports its own charts", async () => {
  const { run, outputs, exported } = workspace({ "x/a.png": await blankPicture(0), "y/a.png": await blankPicture(1) });
  const runs = ["x", "y"].map(async (name) => {
    const flags = await quickly(() => replyFor({ rows: ["Winter"], series: { [name]: [1] } }));
    return (await run(".", "extract", name, "--export", `${name}.csv`, ...flags)).status;
  });
  expect(await Promise.all(runs)).toEqual([0, 0]);
  expect(outputs(".csv")).toEqual(["a.csv", "a.png.csv"]);
  for (const name of ["x", "y"])
    expect(exported(`${name}.csv`)).toMatchObject([{ file: `${name}/a.png`, series: name }]);
});

test("a reviewed chart stays one chart, however its input is spelt or moved, also in a folder of 0.1.0", async () => {
  const { root, run, put, read, outputs, index, exported } = workspace({ "in/deep/a.png": await blankPicture() });
  const flags = ["--export", "cells.csv", ...(await quickly())];
  await run(".", "extract", "in", ...flags);
  const ids = exported("cells.csv").map(({ cell_id }) => cell_id);
  const first = await startReview(join(root, "out"));
  await eventually(async () => (await first.reviewer.summary()).busy).toBe(false);
  const [{ key }] = (await first.reviewer.queue()).items;
  await act(first.reviewer, key, editing({ type: "judge", verdict: "accepted" }));
  await first.stop();
  expect(index()).toMatchObject([{ review: "accepted", share_trusted: "1" }]);

  // 0.1.0 wrote no stamps, and after a rerun under another spelling its review page doubled the chart.
  const { written, ...old } = JSON.parse(read("out/deep/a.json"));
  put("out/deep/a.json", JSON.stringify(old));
  put("out/.unchart/runs.json", JSON.stringify([{ cwd: root, data: join(root, "out/.unchart") }]));
  const origin = { ...old.origin, file: join(root, "in/deep/a.png"), figure: 101, whole: false };
  put("out/deep/a.p1.f101.json", JSON.stringify({ ...old, origin }));
  const second = await startReview(join(root, "out"));
  await eventually(() => second.reviewer.summary()).toMatchObject({ busy: false, charts: { accepted: 1 } });
  await second.stop();

  await run(".", "extract", join(root, "in"), ...flags);
  await run(".", "extract", "./in/deep/a.png", "in/deep/a.png", ...flags);
  renameSync(join(root, "in"), join(root, "moved"));
  await run(".", "extract", "moved", ...flags);
  expect(exported("cells.csv").map(({ cell_id, review }) => [cell_id, review])).toEqual(
    ids.map((id) => [id, "accepted"]),
  );
  const { reviewer } = await startReview(join(root, "out"));
  await eventually(() => reviewer.summary()).toMatchObject({ busy: false, documents: { charts: 1 } });
  expect(outputs()).toEqual(["deep/a.json"]);
});

test("--pages reads only those pages, and leaves the tables of the others", async () => {
  const { run, outputs, index } = workspace({
    "in/a.pdf": await pdfOf("One", "=Two", "Three"),
    "in/b.png": await blankPicture(),
  });
  expect(await run(".", "extract", "in", "--pages", "3-9")).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/1 chart from 1 file.*1 other file passed over/),
  });
  expect(outputs()).toEqual(["a.p3.f1.json"]);
  const { stderr } = await run(".", "extract", "in", "--pages", "1,2");
  expect(stderr).toMatch(/in\/b\.png: unread: .*Give --model/);
  expect(index()).toMatchObject([
    ...[1, 2, 3].map((page) => ({ page: `${page}`, series: "Coast | Highlands", table: `a.p${page}.f1.csv` })),
    { file: "in/b.png", share_trusted: "0", doubt_code: "unread", table: "" },
  ]);
  expect((await run(".", "extract", "in/a.pdf", "--pages", "4")).stderr).toContain("whose last page is 3");
  expect(await run(".", "extract", "in", "--pages", "7-3")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"7-3"'),
  });
});

test("what a killed run had unpacked is removed by the next", async () => {
  const { root } = workspace({ "a.zip": await zipOf({ "a.png": await blankPicture() }) });
  const [temporary, model] = [folderWith(), await startModel(() => HANG)];
  const args = [
    join(ROOT, "dist", "unchart.js"),
    "fields",
    "a.zip",
    "--field",
    "total",
    "--no-measure",
    ...model.flags,
  ];
  const child = spawn(process.execPath, args, { cwd: root, env: { ...ENV, TMPDIR: temporary } });
  await eventually(() => model.calls.length).toBeGreaterThan(0);
  const next = () => unchart(["extract", "missing.png"], { cwd: root, env: { TMPDIR: temporary } });
  await next();
  expect(readdirSync(temporary)).toHaveLength(1);
  child.kill("SIGKILL");
  await once(child, "exit");
  await next();
  expect(readdirSync(temporary)).toEqual([]);
});

// Other systems refuse names that are not Unicode.
test.runIf(process.platform === "linux")(
  "a Latin-1 name is read and sent, and a link to nothing stops no other file",
  async () => {
    const picture = await blankPicture();
    const { root, run } = workspace({ "in/z.png": picture });
    writeFileSync(Buffer.concat([Buffer.from(root), Buffer.from("/in/café.png", "latin1")]), picture);
    symlinkSync("nothing", join(root, "in/link.png"));
    const { files } = await partsFor([join(root, "in")]);
    expect(files.map(({ name }) => name)).toEqual(["café.png", "z.png"].map((name) => join(root, "in", name)));
    expect(Buffer.from(await files[0].content.arrayBuffer())).toEqual(picture);
    expect((await run(".", "extract", "in", ...(await quickly()))).stderr).toContain("2 charts from 3 files");
    expect(existsSync(join(root, "out/café.csv"))).toBe(true);
  },
);
