import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import { extractFields } from "../dist/index.js";
import { barChart, blankPicture, replyFor } from "./support/charts.ts";
import { HANG, startModel } from "./support/model-server.ts";
import { eventually, folderWith, ROOT, startApi, startRedis, unchart } from "./support/processes.ts";

const INVOICE = join(ROOT, "examples", "invoice.png");
const PRINTED = {
  票据代码: "11060124",
  开票日期: "2024-03-18",
  个人自付: "370.35",
  地址: "示例市东湖区青松街道长河北路128号康宁大厦3号楼502室",
  纳税人识别号: null,
};
const ONE_SAMPLE = ["--max-samples", "1"];

function valuesOf({ fields }) {
  return Object.fromEntries(Object.entries(fields).map(([key, { value }]) => [key, value]));
}

async function pdfOf(...pages) {
  const pdf = await PDFDocument.create();
  for (const lines of pages) {
    const page = pdf.addPage([400, 300]);
    for (const [text, x, down] of lines) page.drawText(text, { x, y: 300 - down, size: 12 });
  }
  return pdf.save();
}

const bill = (total = "1,204.50") =>
  pdfOf(
    [["Harbour Books Ltd", 20, 30]],
    [
      ["Total", 20, 100],
      [total, 200, 100],
    ],
  );

async function fields(files, ...flags) {
  const run = await unchart(["fields", ...flags], { cwd: folderWith(files) });
  return { ...run, result: run.stdout ? JSON.parse(run.stdout) : undefined };
}

test("a Chinese invoice comes out exactly, from its layout and from a model that misspells", async () => {
  const [keys, data] = [Object.keys(PRINTED), folderWith()];
  const alone = await extractFields(INVOICE, keys, { data });
  expect(valuesOf(alone)).toEqual(PRINTED);
  expect(alone.fields.地址.boxes).toHaveLength(2);
  // The amount is printed from x = 426 to 496, inside a line that runs from 44 to 648.
  const [{ left, right }] = alone.fields.个人自付.boxes;
  expect(Math.max(Math.abs(left - 426), Math.abs(right - 496))).toBeLessThan(12);

  const model = await startModel(() =>
    JSON.stringify({ ...PRINTED, 地址: PRINTED.地址.replace("湖", "胡").replace("厦", "夏") }),
  );
  const asked = await extractFields(INVOICE, keys, { data, model: "m", baseUrl: model.url, measure: false });
  expect(valuesOf(asked)).toEqual(PRINTED);
  expect(asked).toMatchObject({ stop: "converged", samples: 4, fields: { 地址: { grounded: true, support: 4 } } });
  expect(model.calls[0].body.messages[0].content.at(-1).text).toContain("康宁大厦3号楼502室");
});

test("a PDF's text layer is read on every page, with boxes in points", async () => {
  const { notes, fields } = await extractFields(await bill(), ["total"]);
  expect([notes, fields.total.value]).toEqual([[], "1,204.50"]);
  expect(fields.total.boxes).toMatchObject([
    { page: 2, left: expect.closeTo(201, -0.5), bottom: expect.closeTo(101, -0.5) },
  ]);
});

test("a scanned PDF is read by OCR, with boxes in points", async () => {
  const pdf = await PDFDocument.create();
  pdf.addPage([450, 260]).drawImage(await pdf.embedPng(readFileSync(INVOICE)), { width: 450, height: 260 });
  const { notes, fields } = await extractFields(await pdf.save(), ["票据代码"]);
  expect([notes, fields.票据代码.value]).toEqual([["The text was read by OCR."], "11060124"]);
  expect(fields.票据代码.boxes[0].left).toBeCloseTo(75, -1);
});

test("--out gets a file for each document, spares other files, and a rerun pays nothing", async () => {
  const model = await startModel(() => '{"company": "Harbor Books Ltd", "total": null}');
  const cwd = folderWith({
    "in/a.pdf": await bill(),
    "in/a.json": "{}",
    "in/sub/b.pdf": await bill("7.00"),
    "in/bad.png": "no",
  });
  const run = () =>
    unchart(["fields", "in", "--field", "company", "--field", "total", "--out", "in", ...model.flags, ...ONE_SAMPLE], {
      cwd,
    });
  expect(await run()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/bad\.png: .*\n2 documents read, 1 failed/),
  });
  await run();
  expect(readdirSync(join(cwd, "in"))).toEqual([".unchart", "a.json", "a.pdf", "a.pdf.json", "bad.png", "sub"]);
  expect(JSON.parse(readFileSync(join(cwd, "in/sub/b.json"), "utf8")).fields).toMatchObject({
    company: { value: "Harbour Books Ltd", grounded: true, boxes: [{ page: 1 }] },
    total: { value: null, others: [{ value: "7.00" }] },
  });
  expect(model.calls.map(({ body }) => body.messages[0].content.length)).toEqual([3, 3]);
});

test("a user's own lines replace the text, and a bad file of them is named", async () => {
  const lines = [
    {
      text: "9.99",
      box: [
        [200, 10],
        [240, 10],
        [240, 30],
        [200, 30],
      ],
    },
    { text: "Total", box: [0, 10, 50, 30] },
  ];
  const files = {
    "a.pdf": await bill(),
    "a.json": JSON.stringify(lines),
    "a.txt": "\ufeffTotal: 5\r\n",
    "b.json": '[{"text": "x", "box": [9, 9, 4, 4]}]',
  };
  const read = (name) => fields(files, "a.pdf", "--field", "total", "--lines", name);
  expect((await read(".")).result.fields.total).toMatchObject({ value: "9.99", boxes: [{ left: 200, bottom: 30 }] });
  expect((await read("a.txt")).result.fields.total).toMatchObject({ value: "5", boxes: [] });
  expect(await read("b.json")).toMatchObject({ status: 2, stderr: expect.stringMatching(/b\.json: item 1: box: /) });
});

test("a grammar is sent on request, and a server that ignores it is found out", async () => {
  const read = async (reply) => {
    const model = await startModel(() => reply);
    const { result } = await fields(
      { "a.pdf": await bill() },
      "a.pdf",
      "--field",
      "company",
      "--guide",
      "decode",
      ...model.flags,
      ...ONE_SAMPLE,
    );
    expect(model.calls[0].body.grammar).toMatch(/^root ::= /);
    return [result.fields.company.value, result.fields.company.grounded, result.notes.join()];
  };
  expect(await read("~Harbor Books Ltd")).toEqual(["Harbor Books Ltd", false, ""]);
  expect(await read("Harbor Books Ltd")).toEqual(["Harbour Books Ltd", true, expect.stringMatching(/did not obey/)]);
});

test("a chart's grammar holds its labels, and its prompt shows no number from it", async () => {
  const model = await startModel(() => replyFor().replace("Coast", "~Coast"));
  const { stdout } = await unchart(["extract", "a.png", "--guide", "decode", ...model.flags], {
    cwd: folderWith({ "a.png": await barChart() }),
  });
  expect(stdout).toMatch(/,Coast,Highlands\nWinter,31[12]/);
  const { grammar, messages } = model.calls[0].body;
  expect(grammar).toContain('"C" s "o" s "a" s "s" s "t"');
  expect(messages[0].content.at(-1).text.split("OCR read")[1]).toMatch(/^\D*"Highlands"\D*$/);
});

test("a blank page gives nulls, and a local model that cannot load says why", async () => {
  const files = { "a.png": await blankPicture() };
  expect((await fields(files, "a.png", "--field", "total")).result).toMatchObject({
    fields: { total: { value: null } },
    notes: expect.arrayContaining(["No text was found."]),
  });
  const { status, stderr } = await fields(files, "a.png", "--field", "total", "--model", "local:./none");
  expect([status, stderr]).toEqual([1, expect.stringMatching(/npm install @huggingface\/transformers|cannot load/)]);
});

test("/v1/fields runs on the queue, takes lines, cancels and refuses bad requests", async () => {
  const model = await startModel(({ body }) =>
    JSON.stringify(body).includes("slow") ? HANG : '{"total": "1,204.50"}',
  );
  const api = await startApi("serve", ["--redis", (await startRedis()).url, "--data", folderWith(), ...model.flags]);
  const post = (query, body) => fetch(`${api.url}/v1/fields?${query}`, { method: "POST", body });
  async function resultOf(query, body) {
    const { id } = await (await post(query, body)).json();
    await eventually(async () => (await api.get(`/v1/fields/${id}`)).status).toBe("done");
    return (await api.get(`/v1/fields/${id}`)).result;
  }
  const pdf = await bill();
  expect(await resultOf("field=total", pdf)).toMatchObject({
    stop: "agreed",
    samples: 1,
    fields: { total: { value: "1,204.50", source: "both" } },
  });

  const form = new FormData();
  form.set("lines", new Blob(["Sum 1,204.50"]), "lines.txt");
  form.set("file", new Blob([pdf]), "bill.pdf");
  expect(await resultOf("field=total&field=date", form)).toMatchObject({
    stop: "converged",
    origin: { file: "bill.pdf" },
    fields: { total: { grounded: true, boxes: [], support: 4 }, date: { value: null } },
  });

  const before = model.calls.length;
  const { id } = await (await post("field=slow", pdf)).json();
  await eventually(() => model.calls.length).toBeGreaterThan(before + 4);
  expect(await (await fetch(`${api.url}/v1/fields/${id}`, { method: "DELETE" })).json()).toEqual({
    id,
    status: "cancelled",
  });
  await eventually(() => model.calls.at(-1).hungUp).toBe(true);

  const refusals = [await post("", pdf), await post("field=", pdf), await post("field=a", "words")];
  expect(refusals.map(({ status }) => status)).toEqual([400, 400, 415]);
  expect((await api.get("/openapi.json")).paths).toHaveProperty(["/v1/fields/{id}", "get"]);
});
