import { resultSchema, tableOf, toCsv, upgraded } from "@unchart/table";
import fc from "fast-check";
import { expect, test } from "vitest";
import { atBox, faultOfEdit, sheetOf, stageOf, standingOf, threadsBeyond, threadsOf } from "../src/index.ts";
import { logOf, reading } from "./support.ts";

const FIRST = reading("first", ["2019", "2020", "2021"], { Kenya: [10, 20, 30], Peru: [40, 50, 60] });
const RERUN = reading("rerun", ["2018", "2019", "2020"], { PERU: [1, 41, 51], Kenya: [2, 11, 21] });
const set = (row, column, value, more) => ({ type: "set", row, column, value, ...more });
const judge = (verdict) => ({ type: "judge", verdict });
const after = (saves, latest = FIRST) => standingOf(latest, logOf(FIRST, saves));
const csvOf = ({ result }) => toCsv(tableOf(result));

test("every kind of edit reaches the table, and the original value stays", () => {
  const standing = after([
    [set("0", "0", 12.5), set("1", "1", null)],
    [{ type: "rename", of: "columns", id: "1", name: "=Chile" }],
    [{ type: "remove", of: "rows", id: "2" }],
    [{ type: "add", of: "rows", id: "a", name: "2018", after: null }, set("a", "1", -3)],
    [{ type: "add", of: "columns", id: "b", name: "Mali", after: "0" }, set("1", "b", 0)],
    [{ type: "label", of: "xName", name: "Year" }],
    [{ type: "confirm", row: "0", column: "1" }],
  ]);
  expect(csvOf(standing)).toBe("Year,Kenya,Mali,'=Chile\n2018,,,-3\n2019,12.5,,40\n2020,20,0,\n");
  const { cells, review } = resultSchema.parse(standing.result);
  expect(cells[1]).toMatchObject({ value: 12.5, low: 12.5, original: 10, source: "corrected", trusted: true });
  expect(cells[2]).toMatchObject({ value: 40, source: "measured", trusted: true, checked: true, doubt: undefined });
  expect(review).toMatchObject({ status: "corrected", by: "first reviewer", outdated: false });
  expect(standing.steps[0].text).toBe("Kenya, 2019: 10 → 12.5; Peru, 2020: 50 → empty");
});

test("accepting trusts every cell, rejecting none, and a doubt reopens the chart", () => {
  const trust = (saves) => after(saves).result.cells.map(({ trusted }) => trusted);
  expect(trust([[judge("accepted")]])).not.toContain(false);
  expect(trust([[set("0", "0", 1)], [judge("rejected")]])).not.toContain(true);
  const doubted = after([[judge("accepted")], [{ type: "doubt", row: "1", column: "0", why: "audit" }]]).result;
  expect([stageOf(doubted), doubted.cells[2].doubt]).toEqual(["waiting", "audit"]);
});

test("a rerun changes nothing in a reviewed chart until a person takes it, and then their values are carried", () => {
  const saves = [
    [set("0", "1", 44), set("2", "0", 33), set("1", "0", 22, { error: 0.5 })],
    [{ type: "rename", of: "columns", id: "0", name: "Kenya (est.)" }],
    [judge("accepted")],
  ];
  const pinned = after(saves, RERUN);
  expect(csvOf(pinned)).toBe(csvOf(after(saves)));
  expect(pinned).toMatchObject({ hasRerun: true, result: { review: { status: "accepted", outdated: true } } });
  expect(after(saves, { ...FIRST, id: "newer version" }).hasRerun).toBe(false);
  expect(after([[{ type: "rebase", why: "axes", reading: RERUN }]]).hasRerun).toBe(false);

  const taken = standingOf(
    RERUN,
    logOf(RERUN, [[{ type: "rebase", why: "rerun", reading: RERUN }]], logOf(FIRST, saves)),
  );
  expect(csvOf(taken)).toBe("x,PERU,Kenya (est.)\n2018,1,2\n2019,44,11\n2020,51,22\n2021,,33\n");
  expect(taken).toMatchObject({ hasRerun: false, result: { review: { status: "corrected" } } });
  expect(taken.result.cells.find(({ value }) => value === 22).trusted).toBe(false);
});

test("a rejected chart waits again once a rerun reads it otherwise, until someone rejects that too", () => {
  const log = logOf(FIRST, [[judge("rejected")]]);
  const stages = [
    [FIRST, log],
    [RERUN, log],
    [RERUN, logOf(RERUN, [[judge("rejected")]], log)],
  ].map(([latest, entries]) => stageOf(standingOf(latest, entries).result));
  expect(stages).toEqual(["rejected", "waiting", "rejected"]);
});

test("undoing any run of edits gives the reading back, and redoing gives the edits", () => {
  const line = fc.constantFrom("0", "1", "2", "a");
  const of = fc.constantFrom("rows", "columns");
  const edit = fc.oneof(
    fc.record({ type: fc.constant("set"), row: line, column: line, value: fc.option(fc.integer()) }),
    fc.record({ type: fc.constant("add"), of, id: line, name: fc.string(), after: fc.option(line) }),
    fc.record({ type: fc.constantFrom("rename", "remove"), of, id: line, name: fc.string() }),
    fc.constantFrom(judge("accepted"), judge("rejected"), { type: "rebase", why: "rerun", reading: RERUN }),
  );
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1 }), (edits) => {
      const saves = edits.map((each) => [each]);
      const [undos, redos] = ["undo", "redo"].map((type) => saves.map(() => [{ type }]));
      resultSchema.parse(after(saves).result);
      expect(after([...saves, ...undos]).result).toEqual(upgraded(FIRST));
      expect(after([...saves, ...undos, ...redos]).sheet).toEqual(after(saves).sheet);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a table that is typed into an unread chart counts as read", () => {
  const unread = reading("u", [], {}, { stop: "unread", reason: "no axes" });
  const add = (of, name) => ({ type: "add", of, id: "a", name, after: null });
  const standing = standingOf(unread, logOf(unread, [[add("rows", "A"), add("columns", "B"), set("a", "a", 1)]]));
  expect([standing.result.stop, csvOf(standing)]).toEqual(["entered", "x,B\nA,1\n"]);
});

test("fields follow a rerun, except for those that a person typed or accepted", () => {
  const field = (value) => ({ value, grounded: true, boxes: [], support: 1, source: "model", others: [] });
  const read = (id, values) =>
    reading(id, [], {}, { fields: Object.fromEntries(Object.entries(values).map(([key, at]) => [key, field(at)])) });
  const [first, rerun] = [read("1", { total: "9", date: "May" }), read("2", { total: "8", date: "June", tax: "1" })];
  const values = ({ result }) => [result.review.status, ...Object.values(result.fields).map(({ value }) => value)];
  const typed = logOf(first, [[{ type: "field", key: "total", value: "7" }]]);
  expect(values(standingOf(rerun, typed))).toEqual(["corrected", "7", "June", "1"]);
  expect(values(standingOf(rerun, logOf(first, [[judge("accepted")]], typed)))).toEqual(["corrected", "7", "May", "1"]);
  expect(faultOfEdit(sheetOf(first), { type: "field", key: "constructor", value: "" })).toMatch(/no field/);
});

test("a figure is known by its place, and one that a rerun misses is still there", () => {
  const threads = threadsOf(logOf(FIRST, [[set("0", "0", 1)]]));
  const box = (left, right) => ({ left, top: 0, right, bottom: 400 });
  expect(atBox(threads, box(20, 510))).toBe(threads[0]);
  expect(threadsBeyond(threads, [box(20, 510)])).toEqual([]);
  const [lost] = threadsBeyond(threads, [box(0, 250), box(250, 500)]);
  expect(lost.number).toBe(101);
  expect(standingOf(undefined, lost.entries)).toMatchObject({ canUndo: false, result: { rows: FIRST.rows } });
});
