import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeUnread } from "../src/extract/messages.ts";
import { INDEX_HEADER, indexLineOf } from "../src/folder/index-line.ts";
import { startTicker } from "../src/ticker.ts";

const origin = { file: "a.pdf", page: 3, figure: 2, whole: false };
const rowOf = (result) =>
  parse(INDEX_HEADER + indexLineOf({ origin, columns: [], cells: [], ...result }, "a.p3.f2"), {
    columns: true,
    delimiter: "\t",
  })[0];

test("text in the index stays text, on one line", () => {
  const result = {
    origin: { ...origin, panel: "b", caption: '"Quoted"\tand\r\nbroken' },
    kind: "bar",
    title: "=HYPERLINK(A1)",
    series: [{ name: "@home" }, { name: "away" }],
  };
  expect(rowOf(result)).toMatchObject({
    panel: "b",
    kind: "bar",
    title: "'=HYPERLINK(A1)",
    caption: '"Quoted" and broken',
    series: "'@home | away",
  });
});

test("the index gives the commonest doubt, and a share of 1 only if every cell is trusted", () => {
  const doubted = (...doubtCodes) => ({ trusted: false, doubtCodes });
  const cells = [...Array(998).fill({ trusted: true }), doubted("value-axis", "row-label"), doubted("row-label")];
  expect(rowOf({ cells })).toMatchObject({ share_trusted: "0.99", doubt_code: "row-label", table: "a.p3.f2.csv" });
  expect(rowOf({ cells: [{ trusted: false, doubt: "in the words of 0.1.0" }] }).doubt).toBe("in the words of 0.1.0");
});

test("an unread chart is named by page and figure, with its cause and a remedy", () => {
  expect(describeUnread("a.pdf", { origin, samples: 0, reason: "the x axis could not be read" })).toMatch(
    /^a\.pdf, page 3, figure 2: unread: the x axis could not be read\. Give --model/,
  );
});

test("with no terminal, progress is logged now and then", () => {
  vi.useFakeTimers();
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
  const stop = startTicker(() => "4 pages");
  vi.advanceTimersByTime(70_000);
  stop();
  vi.advanceTimersByTime(70_000);
  expect(write.mock.calls.flat()).toEqual(["unchart: after 30 s, 4 pages\n", "unchart: after 60 s, 4 pages\n"]);
});
