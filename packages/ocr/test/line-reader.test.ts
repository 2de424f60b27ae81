import fc from "fast-check";
import { expect, test } from "vitest";
import { wordsIn } from "../src/line-reader/words.ts";
import { spellingsOf } from "../src/spellings.ts";
import { verdictOn } from "../src/verdict.ts";

const plain = (text) => [...text].flatMap((character) => [[[character, 1]], [["", 1]]]);
const textOf = (steps) => wordsIn(steps).map(({ text }) => text);

test("plain steps spell their words, doubled letters included", () => {
  const word = fc.stringMatching(/^[A-Za-z0-9]{1,9}$/);
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), (words) => {
      expect(wordsIn(plain(words.join(" ")))).toEqual(words.map((text) => ({ text, probability: 1 })));
    }),
    { seed: 5 },
  );
});

test("the spellings of a few steps share all the probability", () => {
  const step = fc.integer({ min: 10, max: 90 }).map((percent) => [
    ["a", percent / 100],
    ["", 1 - percent / 100],
  ]);
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 4 }), (steps) => {
      expect([...spellingsOf(steps).values()].reduce((a, b) => a + b)).toBeCloseTo(1, 6);
    }),
    { seed: 5 },
  );
});

test("a doubtful letter is settled by the English word", () => {
  const doubtful = [
    ["c", 0.6],
    ["e", 0.4],
  ];
  expect(textOf([...plain("harv"), doubtful, ...plain("st")])).toEqual(["harvest"]);
});

test("a lone Cyrillic lookalike is taken for Latin, but not in a Cyrillic word", () => {
  const either = [
    ["В", 0.7],
    ["B", 0.3],
  ];
  expect(textOf([either])).toEqual(["B"]);
  expect(textOf([either, ...plain("олга")])).toEqual(["Волга"]);
});

test.each([
  ["agree, which is surer than either", ["Oslo", 0.9], ["Oslo", 0.8], "Oslo", false],
  ["differ on a Greek letter", ["TNF-α", 0.7], ["TNF-a", 0.99], "TNF-α", true],
  ["differ, and PP-OCR is far surer", ["Osio", 0.4], ["Oslo", 0.99], "Oslo", false],
  ["differ on a space between digits", ["1 6%", 0.95], ["16%", 0.99], "16%", false],
])("when the two readers %s", (_, [text, sureness], [other, confidence], expected, isUnsure) => {
  const verdict = verdictOn({ text, confidence: sureness }, 1 - sureness, { text: other, confidence });
  expect([verdict.text, Boolean(verdict.isUnsure)]).toEqual([expected, isUnsure]);
});
