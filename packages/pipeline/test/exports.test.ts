import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { trustOf } from "@unchart/table";
import { parse } from "csv-parse/sync";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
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

function combo() {
  const dates = ["2023", "2023-Q2", "2023-06", "2024-02-29", "2023-06-15T19:00", "19:00", undefined];
  const { result, ...rest } = chart("a", [...dates, ...Array(20)].map(String));
  const cells = result.cells.map((cell, row) => ({
    ...cell,
    columnIndex: row % 2,
    series: row % 2 ? "Growth" : "Sales",
    statistic: "median",
    xDate: dates[row],
    ...(row === 0 && { errorBar: [-2, -1], xErrorBar: [1, 3], xValue: 2 }),
    ...trustOf(row === 0 ? [] : ["error-bar", "unnamed-series"]),
  }));
  const series = [
    { name: "Sales", unit: "$", mark: "bar", columns: [0] },
    { name: "Growth", unit: "%", mark: "line", columns: [1] },
  ];
  const origin = { ...result.origin, panel: "b", sourceNote: "=Source" };
  return { ...rest, result: { ...result, kind: "combo", unit: "$", series, cells, origin } };
}

test("a row has its series' unit, the chart's error bar, both kinds of trust, and a date that any database takes", async () => {
  const rows = parse(await exported("csv", [combo()]), { columns: true });
  expect(rows[0]).toMatchObject({
    kind: "combo",
    panel: "b",
    source_note: "'=Source",
    series: "Sales",
    unit: "$",
    statistic: "median",
    x_value: "2",
    low: "-9",
    error_low: "-2",
    error_high: "-1",
    x_error_low: "1",
    x_error_high: "3",
    doubt_codes: "",
  });
  expect(rows[1]).toMatchObject({
    unit: "%",
    mark: "line",
    error_low: "",
    trusted: "false",
    value_trusted: "true",
    doubt_codes: "error-bar,unnamed-series",
  });
  expect(rows.slice(0, 7).map((row) => [row.x_date, row.x_period])).toEqual([
    ["2023-01-01", "2023"],
    ["2023-04-01", "2023-Q2"],
    ["2023-06-01", "2023-06"],
    ["2024-02-29", "2024-02-29"],
    ["2023-06-15", "2023-06-15T19:00"],
    ["", "19:00"],
    ["", ""],
  ]);
});

test("Parquet has dates as dates, and booleans as older readers need them", async () => {
  const bytes = await exported("parquet", [combo()]);
  expect((await fromParquet(bytes))[1]).toMatchObject({ x_date: new Date("2023-04-01"), value_trusted: true });
  const chunks = parquetMetadata(new Uint8Array(bytes).buffer).row_groups[0].columns.map((chunk) => chunk.meta_data);
  expect(chunks.filter(({ type }) => type === "BOOLEAN").map(({ encodings }) => encodings)).toEqual(
    Array(3).fill(["PLAIN"]),
  );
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
