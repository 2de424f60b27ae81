// A later version cuts a page into other figures, and corrections must follow their own panel or none.
import fc from "fast-check";
import { expect, test } from "vitest";
import { settle, threadsBeyond, threadsOf } from "../src/index.ts";
import { logOf, reading } from "./support.ts";

const box = (left, right, top = 0, bottom = 400) => ({ left, top, right, bottom });
const set = (row, column, value) => ({ type: "set", row, column, value });
/** The whole of a picture 500 pixels wide, with marks at 100 and 200. */
const WHOLE = reading("old", ["A", "B"], { Kenya: [100, 200] });
const cut = (within, figure = 1) => ({ ...WHOLE, origin: { ...WHOLE.origin, box: within, whole: false, figure } });
const homes = (log, found) => settle(threadsOf(log), found).map(Boolean);
const reviewed = (read, ...edits) => logOf(read, [[set("0", "0", 1), ...edits]]);

test.each([
  ["the panel that holds its marks, in any order", WHOLE, [box(250, 500), box(0, 250)], [false, true]],
  ["a small panel that holds them, not a large one", WHOLE, [box(90, 210, 250), box(0, 500, 0, 250)], [true, false]],
  ["an inset that holds them", WHOLE, [box(0, 420), box(80, 220, 280)], [false, true]],
  ["neither panel, if its marks are in both", WHOLE, [box(0, 150), box(150, 500)], [false, false]],
  ["no lone figure that lies elsewhere", WHOLE, [box(0, 500, 0, 260)], [false]],
  ["a panel cut with wider margins", cut(box(100, 300, 100, 300)), [box(60, 330, 40, 330)], [true]],
  ["no figure that takes in a second panel", cut(box(0, 250)), [box(0, 500)], [false]],
  [
    "neither half of a crop, which may have been turned",
    cut(box(0, 500)),
    [box(0, 350), box(350, 500)],
    [false, false],
  ],
  ["a panel that a person had boxed loosely", cut(box(0, 500), 101), [box(50, 250, 200)], [true]],
])("a table goes to %s", (_, read, found, expected) => {
  expect(homes(reviewed(read), found)).toEqual(expected);
});

test("a table with values of no known place goes to no panel, and stands by itself", () => {
  const typed = reviewed(WHOLE, { type: "add", of: "columns", id: "a", name: "Peru", after: "0" }, set("0", "a", 5));
  const halves = [box(0, 350), box(350, 500)];
  expect(homes(typed, halves)).toEqual([false, false]);
  expect(threadsBeyond(threadsOf(typed), halves)).toMatchObject([{ number: 101 }]);
  expect(homes(typed, [box(0, 500)])).toEqual([true]);
});

test("work that is done after the upgrade does not move a table", () => {
  const panel = { ...cut(box(0, 250)), id: "new" };
  const added = [{ type: "add", of: "rows", id: "a", name: "C", after: "1" }, set("a", "0", 5)];
  expect(homes(logOf(panel, [added], reviewed(WHOLE)), [box(0, 250), box(250, 500)])).toEqual([true, false]);
});

test("however a page is cut and numbered, each thread is in one place, and the same one", () => {
  const side = fc.tuple(fc.nat(300), fc.integer({ min: 50, max: 300 }));
  const anyBox = fc.tuple(side, side).map(([[x, width], [y, height]]) => box(x, x + width, y, y + height));
  const boxes = fc.uniqueArray(anyBox, { maxLength: 5, selector: JSON.stringify });
  fc.assert(
    fc.property(boxes, boxes, (old, fresh) => {
      const readings = [WHOLE, ...old.map((within, index) => cut(within, index % 2 ? 101 : 1))];
      const threads = threadsOf(readings.map((read, index) => ({ ...reviewed(read)[0], thread: String(index) })));
      const found = [...old.slice(0, 1), ...fresh];
      // Each figure is looked up by itself, with the others as its neighbours.
      const own = found.flatMap((each) => settle(threads, [each, ...found.filter((other) => other !== each)])[0] ?? []);
      const ids = [...own, ...threadsBeyond(threads, found)].map(({ id }) => id);
      expect(ids.sort()).toEqual(threads.map(({ id }) => id));
    }),
    { seed: 6, numRuns: 500 },
  );
});
