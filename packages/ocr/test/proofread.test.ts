import { expect, test } from "vitest";
import { decode } from "../src/decode.ts";
import { spell } from "../src/spelling.ts";

/** The recogniser's steps for this text, in which `odds` gives the rivals of some letters by their places. */
function stepsOf(text, odds = {}) {
  return [...text].flatMap((letter, i) => [Object.entries(odds[i] ?? { [letter]: 1 }), [["", 1]]]);
}

const read = (steps) => spell(decode(steps), steps);

test("a doubtful letter gives way to one that makes a word", () => {
  expect(read(stepsOf("Physkians", { 4: { k: 0.7, i: 0.3 }, 5: { i: 0.6, c: 0.4 } })).isUnsure).toBe(true);
  expect(read(stepsOf("Wemen", { 1: { e: 0.8, o: 0.2 } }))).toMatchObject({ text: "Women", isUnsure: false });
});

test("a dropped letter is put back", () => {
  expect(read(stepsOf("Midwives", { 1: { "": 0.7, i: 0.3 } })).text).toBe("Midwives");
});

test("a name that is plainly printed stands, though a word is near", () => {
  expect(read(stepsOf("Wemen", { 1: { e: 0.999, o: 0.001 } }))).toMatchObject({ text: "Wemen", isUnsure: false });
});

test("codes are never made into words", () => {
  expect(read(stepsOf("mre11", { 3: { 1: 0.6, a: 0.4 } }))).toMatchObject({ text: "mre11", isUnsure: true });
});
