import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { resultSchema } from "@unchart/table";
import getPort from "get-port";
import sharp from "sharp";
import { expect, test } from "vitest";
import { barChart, blankPicture, RAINFALL, replyFor } from "./support/charts.ts";
import { HANG, sendError, sendReply, startModel } from "./support/model-server.ts";
import { folderWith, ROOT, unchart } from "./support/processes.ts";

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => !name.startsWith(".") && name.includes("."))
    .sort();
const reportIn = (folder) =>
  readFileSync(join(folder, "unchart-report.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("the README's example is read with no model", async () => {
  const { stdout, status } = await unchart(["extract", join(ROOT, "examples", "rainfall.png"), "--json"]);
  const result = resultSchema.parse(JSON.parse(stdout));
  expect(status).toBe(0);
  expect(result).toMatchObject({
    stop: "measured",
    title: RAINFALL.title,
    rows: RAINFALL.rows,
    columns: ["Coast", "Highlands"],
  });
  for (const { column, rowIndex, value, trusted } of result.cells) {
    expect(Math.abs(value - RAINFALL.series[column][rowIndex])).toBeLessThan(1);
    expect(trusted).toBe(true);
  }
});

test("bad replies never vote, and the call ahead of need is cut", async () => {
  const bad = ["", "I'm sorry, I cannot help.", `x\ty\n${"a\t1\n".repeat(400)}`];
  const model = await startModel(({ index }, response) => {
    if (index === 0) return sendReply(response, "Season\tCoast\nWinter\t1", "length");
    return index < 8 ? (bad[index - 1] ?? replyFor()) : HANG;
  });
  const cwd = folderWith({ "chart.png": await barChart() });
  const { stdout } = await unchart(["extract", "chart.png", "--json", "--concurrency", "1", ...model.flags], {
    cwd,
    env: { UNCHART_NO_MEASURE: "1" },
  });
  const result = JSON.parse(stdout);
  expect(result.replies.map(({ outcome }) => outcome)).toEqual([
    "cut-off",
    "empty",
    "refused",
    "looping",
    ...Array(4).fill("table"),
  ]);
  expect(result).toMatchObject({ stop: "converged", samples: 8 });
  expect(result.cells[0]).toMatchObject({ value: 312, support: 4, source: "model", trusted: false });
  expect(model.calls.length).toBeLessThanOrEqual(9);
});

test("a folder is mirrored, nothing is overwritten, and a rerun pays for nothing twice", async () => {
  const [png, other] = [await barChart(), await blankPicture()];
  const cwd = folderWith({
    "in/a.png": png,
    "in/a.jpg": await sharp(png).jpeg().toBuffer(),
    "in/deep/copy.png": png,
    "in/deep/other.png": other,
    "in/torn.png": png.subarray(0, 900),
    "in/notes.txt": "no document",
    "out/deep/other.csv": "mine",
  });
  symlinkSync(join(cwd, "in"), join(cwd, "in/deep/loop"));
  let refusing = true;
  const model = await startModel(({ body }, response) => {
    const isOther = body.messages[0].content[0].image_url.url.endsWith(other.toString("base64"));
    return isOther && refusing ? sendError(response, 400, { error: { message: "too small" } }) : replyFor();
  });
  const extract = () =>
    unchart(["extract", "in", "--out", "out", "--no-measure", "--max-samples", "1", ...model.flags], { cwd });
  const out = join(cwd, "out");

  const first = await extract();
  expect(first.status).toBe(1);
  expect(first.stderr).toContain(
    "3 charts from 5 files, 0% of cells trusted, 2 failed, 1 other file passed over, 2 model calls",
  );
  expect(reportIn(out).map(({ file, status, errors }) => [file, status, errors[0]?.code])).toEqual([
    ["in/a.jpg", "charts", undefined],
    ["in/a.png", "charts", undefined],
    ["in/deep/copy.png", "charts", undefined],
    ["in/deep/other.png", "failed", "request-rejected"],
    ["in/notes.txt", "passed-over", undefined],
    ["in/torn.png", "failed", "corrupt"],
  ]);

  refusing = false;
  rmSync(join(cwd, "in/torn.png"));
  rmSync(join(out, "deep/copy.csv"));
  writeFileSync(join(out, "a.csv"), "corrected by its owner");
  expect((await extract()).status).toBe(0);
  expect(model.calls).toHaveLength(4);
  const names = ["a", "a.png", "deep/copy", "deep/other.png"].flatMap((name) => [`${name}.csv`, `${name}.json`]);
  expect(filesIn(out)).toEqual([...names, "deep/other.csv", "unchart-index.tsv", "unchart-report.jsonl"].sort());
  expect(readFileSync(join(out, "deep/other.csv"), "utf8")).toBe("mine");
  expect(readFileSync(join(out, "a.csv"), "utf8")).toBe("corrected by its owner");
});

test("a model that cannot be reached fails the run, though the chart could be measured", async () => {
  const cwd = folderWith({ "chart.png": await barChart() });
  const nowhere = `http://127.0.0.1:${await getPort({ host: "127.0.0.1" })}/v1`;
  const { status, stdout, stderr } = await unchart(["extract", "chart.png", "--model", "m", "--base-url", nowhere], {
    cwd,
  });
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/cannot reach model "m" at .*ECONNREFUSED/);
});

test("a page that outruns its caps fails with the cause", async () => {
  const cwd = folderWith({ "chart.png": await barChart() });
  expect((await unchart(["extract", "chart.png", "--page-timeout", "0.01"], { cwd })).stderr).toContain(
    "took over 0.01 s",
  );
  expect((await unchart(["extract", "chart.png", "--page-memory", "10"], { cwd })).stderr).toContain(
    "over 10 MB of memory",
  );
});

test.each([
  [["blank.png"], 1, "unread"],
  [["missing.png"], 1, "missing.png: no such file"],
  [["."], 2, "--out DIR"],
  [["blank.png", "--coverage", "95"], 2, "--coverage"],
  [["blank.png", "--max-samples", "many"], 2, "Give a number"],
  [["blank.png", "--no-measure"], 2, "--model"],
  [["blank.png", "--model", "m"], 2, "OPENAI_API_KEY"],
])("extract %j exits with %i", async (args, status, message) => {
  const cwd = folderWith({ "blank.png": await blankPicture() });
  expect(await unchart(["extract", ...args], { cwd })).toEqual({
    status,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
