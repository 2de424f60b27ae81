import fc from "fast-check";
import { expect, test } from "vitest";
import { answerOf, joinWords, obeys, readLayout, textOf, valuesIn } from "../src/index.ts";
import { linesOf, placed } from "./support.ts";

const receipt = textOf(
  placed(
    ["HARBOUR BOOKSLTD", 0, 0],
    ["12 Quay Street,", 0, 30],
    ["Whitby YO21 3PU", 0, 54],
    ["Invoice 4410072913", 0, 100],
    ["Atlas", 0, 130],
    ["12.50", 300, 130],
    ["Refund -1,204.00", 0, 160],
    ["Total", 0, 190],
    ["12.50", 300, 190],
  ),
);

test.each([
  ["Harbour Books Ltd", "HARBOUR BOOKS LTD", true],
  ["12 Quai Street, Whitby Y021 3PU", "12 Quay Street, Whitby YO21 3PU", true],
  ["4410072918", "4410072913", true],
  ["12.60", "12.60", false],
  ["2.50", "2.50", false],
  ["1,204.00", "1,204.00", false],
  ["~4410072918", "4410072918", false],
  ["~12.50", "12.50", true],
  ["Paris", "Paris", false],
  ["N/A", null, false],
])("%s snaps to %s", (written, value, grounded) => {
  expect(answerOf(receipt, "key", written, true)).toMatchObject({ value, grounded });
});

test("a value has a box for each of its lines, cut to its own part, at the place nearest its key", () => {
  expect(answerOf(receipt, "address", "Quay Street, Whitby", true).boxes).toEqual([
    { page: 1, left: 30, top: 30, right: 150, bottom: 50 },
    { page: 1, left: 0, top: 54, right: 60, bottom: 74 },
  ]);
  expect(answerOf(receipt, "total", "12.50", true).boxes).toMatchObject([{ top: 190 }]);
});

test("whatever a snap calls grounded, the automaton takes", () => {
  const text = fc.string({ unit: fc.constantFrom(..."01.- abB票"), maxLength: 14 });
  const holds = (texts, slip, at) => {
    const lines = linesOf(...texts);
    const whole = texts.join(" ");
    const { value, grounded } = answerOf(textOf(lines), "key", whole.slice(0, at) + slip + whole.slice(at + 1), true);
    return !grounded || obeys({ kind: "value", lines }, value);
  };
  fc.assert(fc.property(fc.array(text, { maxLength: 3 }), fc.constantFrom("", "x", "1", " "), fc.nat(20), holds), {
    seed: 1,
    numRuns: 500,
  });
});

test.each([
  ['Here you are:\n```json\n{"Total": 8.60, "due_date": "3 May"}\n```', ["8.60", "3 May"]],
  ['{"total": null, "due date": {"day": 3, "month": "May"}}', ["", "3 May"]],
  ['{"total": "a\nb"}', ["a b", ""]],
  ['{"other": "1"}', undefined],
  ['{"total": ', undefined],
  ["I cannot read this.", undefined],
])("the reply %j gives %j", (reply, values) => {
  expect(valuesIn(reply, ["total", "due date"])).toEqual(values);
});

function layoutOf(lines, ...keys) {
  return readLayout(textOf(lines), keys).map((answers) => answers.map(({ value }) => value));
}

test("the layout gives values inside a line, beside a key and under it", () => {
  const lines = placed(
    ["Invoice No.: A-17 Date: 3 May 2024 10:30 Till: 4", 0, 0],
    ["Customer", 0, 60],
    ["Order", 300, 60],
    ["Ada Byron", 0, 84],
    ["77120", 300, 84],
    ["Sub total", 0, 160],
    ["9.00", 300, 160],
    ["TOTAL (EUR) ....", 0, 190],
    ["-10.80", 300, 190],
    ["Tax 1.80", 0, 220],
  );
  expect(layoutOf(lines, "invoice_no", "date", "Customer", "order", "total", "tax", "iban")).toEqual([
    ["A-17"],
    ["3 May 2024 10:30"],
    ["Ada Byron"],
    ["77120"],
    ["-10.80"],
    ["1.80"],
    [],
  ]);
});

test("a wrapped value is joined, and the next label ends it", () => {
  const lines = placed(["Address: 12 Quay Street,", 0, 0], ["Whitby", 90, 24], ["Phone: 555 0100", 90, 48]);
  expect(layoutOf(lines, "address")).toEqual([["12 Quay Street, Whitby"]]);
});

test("a table's heading, a sentence and an empty field give no value", () => {
  const lines = placed(
    ["Price", 300, 0],
    ["4.40", 300, 24],
    ["0.50", 300, 48],
    ["Tax", 0, 100],
    ["8.00", 200, 100],
    ["0.48", 300, 100],
    ["Date of delivery may vary", 0, 200],
    ["Name:", 0, 300],
    ["Phone: 555", 300, 300],
  );
  expect(layoutOf(lines, "price", "tax", "date", "name")).toEqual([[], [], [], []]);
});

test("a key that is printed with two values gives both", () => {
  expect(layoutOf(linesOf("Total: 5", "Total: 7", "Total:", "5"), "total")).toEqual([["5", "7"]]);
});

test("a label that OCR ran into a value is cut off, or the value is given up", () => {
  const lines = linesOf("支付:864.15个人自付:370.35其他:0.00", "日期:2024年3月18日收款人:李华");
  expect(layoutOf(lines, "个人自付", "日期")).toEqual([["370.35"], []]);
  expect(layoutOf(lines, "日期", "收款人")).toEqual([["2024年3月18日"], ["李华"]]);
});

test("dots before a number are no decimal mark, and a minus in a box of its own is never dropped", () => {
  const lines = placed(
    ["Total....5.00", 0, 0],
    ["Bill no.123", 0, 99],
    ["Tax", 0, 200],
    ["$", 200, 200],
    ["2", 300, 200],
    ["Due", 0, 300],
    ["-", 200, 300],
    ["7", 300, 300],
  );
  expect(layoutOf(lines, "total", "bill no", "tax", "due")).toEqual([["5.00"], ["123"], ["2"], []]);
});

test("a box for each word reads as lines do", () => {
  const words = placed(
    ["Name:", 0, 0],
    ["Ada", 60, 0],
    ["Byron", 100, 0],
    ["Sub", 0, 99],
    ["total", 40, 99],
    ["9", 300, 99],
  );
  expect(layoutOf(joinWords(words), "name", "total", "sub total")).toEqual([["Ada Byron"], [], ["9"]]);
});
