import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import { parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import yauzl from "yauzl";
import { exportCharts } from "../src/exports/export.ts";

function chart(inputId, rows, metadata = {}) {
  const cells = rows.map((row, rowIndex) => ({
    row,
    rowIndex,
    column: "@cost",
    columnIndex: 0,
    value: -1.5 - rowIndex,
    low: -9,
    high: 9,
    source: "measured",
    trusted: rowIndex === 0,
    support: 0,
  }));
  const origin = { file: "../in/=a.pdf", hash: "ab", page: 3, figure: 2, whole: false };
  return {
    inputId,
    metadata,
    result: { id: "r", stop: "measured", samples: 0, xName: "x", rows, columns: ["@cost"], cells, origin },
  };
}

const exported = (format, charts, fields) => buffer(exportCharts(format, Readable.from(charts), fields));
const fromParquet = (bytes) => parquetReadObjects({ file: new Uint8Array(bytes).buffer });
const CHARTS = [chart("+1 555", ["=1+1", "-5", 'two\n"lines"'], { team: "=cmd", year: 2020 }), chart("b", [])];

test("in CSV no label is a formula, and negative numbers stay numbers", async () => {
  const rows = parse(await exported("csv", CHARTS, ["team", "year", "constructor"]), { columns: true });
  expect(rows.map(({ x, value, trusted }) => [x, value, trusted])).toEqual([
    ["'=1+1", "-1.5", "true"],
    ["-5", "-2.5", "false"],
    ['two\n"lines"', "-3.5", "false"],
  ]);
  expect(rows[0]).toMatchObject({
    input_id: "'+1 555",
    series: "'@cost",
    meta_team: "'=cmd",
    meta_year: "2020",
    meta_constructor: "",
  });
});

test("Parquet holds the rows of JSON Lines, over many row groups or none", async () => {
  const many = [
    ...CHARTS,
    ...Array.from({ length: 45 }, (_, index) => chart(`é${index}`, Array.from({ length: 500 }, String))),
  ];
  const lines = String(await exported("jsonl", many, ["team"]))
    .trim()
    .split("\n");
  expect(JSON.parse(lines[0])).toMatchObject({ x: "=1+1", value: -1.5, page: 3, caption: null, meta_team: "=cmd" });
  expect((await fromParquet(await exported("parquet", many, ["team"]))).map((row) => JSON.stringify(row))).toEqual(
    lines,
  );
  expect(await fromParquet(await exported("parquet", []))).toEqual([]);
});

test("a zip has a wide table for each chart, under a safe name of its own", async () => {
  const zip = await yauzl.fromBufferPromise(await exported("zip", [...CHARTS, chart("c", ["A"]), chart("c", ["A"])]));
  const entries = [];
  for await (const entry of zip.eachEntry())
    entries.push([entry.fileName, await text(await zip.openReadStreamPromise(entry))]);
  expect(entries).toEqual([
    [expect.stringMatching(/^_a\.p3\.f2\.[0-9a-f]{32}\.csv$/), expect.stringContaining("'=1+1,-1.5\n")],
    [expect.any(String), "x,'@cost\nA,-1.5\n"],
  ]);
});

test.each(["csv", "jsonl", "parquet", "zip"])("a %s export fails if a chart cannot be loaded", async (format) => {
  async function* charts() {
    yield CHARTS[0];
    throw new Error("storage is away");
  }
  await expect(buffer(exportCharts(format, charts()))).rejects.toThrow("storage is away");
});
