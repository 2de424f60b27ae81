import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { answerOf, automatonOf, Guide, grammarOf, obeys, textOf, Vocabulary } from "../src/index.ts";
import { linesOf, placed, vocabularyWith, wanting, write } from "./support.ts";

const PIECES = [
  '{"',
  '":',
  ' "',
  '",',
  '"}',
  " null",
  "total",
  "Total",
  "12",
  ".5",
  "00",
  "Ken",
  "ya",
  '\\"',
  '"x',
  "\n\n",
  "票据",
  " 1",
];
// Pieces that end inside a character, and one that runs from the end of one into the next.
const SPLIT = [
  [0xe7, 0xa5],
  [0xa8, 0xe6],
  [0xf0, 0x9f],
];
const vocabulary = vocabularyWith([...PIECES, ...SPLIT]);

const text = fc.string({ unit: fc.constantFrom(...'0012.,- ab票据😀"\\~:é\t'), maxLength: 12 });
const texts = fc.array(text, { maxLength: 5 });
const keys = fc.uniqueArray(fc.string({ unit: "grapheme", minLength: 1, maxLength: 4 }), {
  minLength: 1,
  maxLength: 3,
});

function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Logits that depend on the reply so far and on nothing else. */
function noise(seed, spread, odd = []) {
  return (tokens) => {
    const random = randomFrom(tokens.reduce((hash, token) => Math.imul(hash, 31) + token, seed));
    return Float32Array.from({ length: vocabulary.size }, () => odd[Math.floor(random() * 4)] ?? random() * spread);
  };
}

/** A span, defined without the automaton: a stretch of the text once spaces are dropped, which cuts no number. */
function isSpan(value, lines) {
  const bare = (words) => words.replace(/\s/g, "");
  const marked = bare(lines.join(" ").replace(/(?<=\d)(?=\d|[.,]\d)|(?<=\d[.,])(?=\d)|(?<=(?<!\d)-)(?=\d)/g, "\0"));
  const pattern = [...bare(value)].map((character) => `\\u{${character.codePointAt(0).toString(16)}}`).join("\\x00?");
  return new RegExp(`(?<!\\x00)${pattern}(?!\\x00)`, "u").test(marked);
}

function accepts(value, ...lines) {
  return obeys({ kind: "value", lines: linesOf(...lines) }, value);
}

describe("under any logits", () => {
  const odd = fc.array(fc.constantFrom(Number.NaN, Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY, 0), {
    maxLength: 4,
  });
  const spread = fc.constantFrom(0, 1, 8, 1000);

  test("decoding ends in JSON with exactly the keys, and a grounded value is a span", async () => {
    let grounded = 0;
    const holds = async (lines, keys, seed, spread, odd, temperature) => {
      const form = { kind: "json", keys, lines: linesOf(...lines) };
      const reply = await write(form, vocabulary, noise(seed, spread, odd), { temperature, random: randomFrom(seed) });
      expect(reply.done).toBe(true);
      const object = JSON.parse(reply.text);
      expect(Object.keys(object).sort()).toEqual(keys.toSorted());
      for (const [key, value] of Object.entries(object)) {
        expect(value === null || (typeof value === "string" && !value.includes("\ufffd"))).toBe(true);
        const answer = answerOf(textOf(form.lines), key, value ?? "", false);
        if (answer.grounded) grounded++;
        if (answer.grounded) expect(isSpan(answer.value, lines), answer.value).toBe(true);
      }
    };
    await fc.assert(fc.asyncProperty(texts, keys, fc.nat(), spread, odd, fc.constantFrom(0, 0.7), holds), {
      seed: 1,
      numRuns: 200,
    });
    expect(grounded).toBeGreaterThan(30);
  });

  test("a model that is never sure enough to depart writes only spans", async () => {
    const holds = async (lines, seed) => {
      const form = { kind: "value", lines: linesOf(...lines) };
      const reply = await write(form, vocabulary, noise(seed, 5));
      expect(reply.done && obeys(form, reply.text)).toBe(true);
      const value = reply.text.trimStart();
      if (value === "") return;
      expect(isSpan(value, lines), value).toBe(true);
      expect(answerOf(textOf(form.lines), "key", reply.text, false)).toMatchObject({
        value,
        grounded: true,
      });
    };
    await fc.assert(fc.asyncProperty(texts, fc.nat(), holds), { seed: 2, numRuns: 300 });
  });

  test("drafts change nothing, even when sampling", async () => {
    const holds = async (lines, keys, seed, spread) => {
      const form = { kind: "json", keys, lines: linesOf(...lines) };
      const run = (drafts) =>
        write(form, vocabulary, noise(seed, spread), { drafts, temperature: 0.7, random: randomFrom(seed) });
      const [plain, drafted] = [await run(false), await run(true)];
      expect(drafted.text).toBe(plain.text);
      expect(drafted.passes).toBeLessThanOrEqual(plain.passes);
    };
    await fc.assert(fc.asyncProperty(texts, keys, fc.nat(), spread, holds), { seed: 3, numRuns: 50 });
  });
});

test.each([
  ["15", ["-15"], false],
  ["-15", ["Change -15"], true],
  ["5.00", ["-$5.00"], false],
  ["2.5", ["12.5"], false],
  ["12", ["12.5"], false],
  ["12.5300", ["12.5", "300"], false],
  ["12", ["0", "1", "2"], false],
  ["1 2", ["12"], false],
  ["2019", ["2018-2019"], true],
  ["35,070.50", ["35, 070.50"], true],
  ["12.00", ["TOTAL:RM12.00"], true],
  ["United States", ["United", "States"], true],
  ["nited", ["United"], false],
  ["SDN BHD", ["SDNBHD"], true],
  ["States United", ["United", "States"], false],
  ["海淀区", ["北京市海淀区中关村"], true],
])("%s in %j is a span: %s", (value, lines, expected) => {
  expect(accepts(value, ...lines)).toBe(expected);
});

test("a value goes on in the box below, past another column", () => {
  const lines = placed(["12 High Street", 0, 0], ["Tel 555", 400, 0], ["Leeds", 0, 24]);
  expect(obeys({ kind: "value", lines }, "12 High Street Leeds")).toBe(true);
});

describe("a model that misspells", () => {
  const form = {
    kind: "json",
    keys: ["票据代码", "total", "tax"],
    lines: linesOf("票据代码：110601", 'Say "4\\5"', "Total 12.50"),
  };
  const reply = (total) => `{"票据代码": "110601", "total": "${total}", "tax": null}`;

  test("is held to the text, through characters that are split over tokens", async () => {
    const model = wanting(vocabulary, [reply("12.60"), 5], [reply("12.50"), 0]);
    expect((await write(form, vocabulary, model)).text).toBe(reply("12.50"));
  });

  test("departs when it is sure enough, and the value is then ungrounded", async () => {
    const model = wanting(vocabulary, [reply("12.60"), 8], [reply("12.50"), 0]);
    expect((await write(form, vocabulary, model)).text).toBe(reply("12.60"));
    expect(answerOf(textOf(form.lines), "total", "12.60", false)).toMatchObject({ value: "12.60", grounded: false });
  });

  test("can copy quotes and backslashes", async () => {
    const right = reply(String.raw`\"4\\5\"`);
    expect((await write(form, vocabulary, wanting(vocabulary, [reply("x5"), 5], [right, 0]))).text).toBe(right);
  });

  test("needs under half the passes with drafts", async () => {
    const { tokens, passes } = await write(form, vocabulary, wanting(vocabulary, [reply("12.50"), 0]));
    expect(passes).toBeLessThan(tokens / 2);
  });
});

test("the one token that fits is found below thousands that do not", async () => {
  const junk = Array.from({ length: 5000 }, (_, index) => `junk${index}`);
  const large = vocabularyWith(junk);
  const model = () =>
    Float32Array.from({ length: large.size }, (_, token) => (token > 256 ? 3 : token === 1 + 0x37 ? -1 : -2));
  expect((await write({ kind: "value", lines: linesOf("7") }, large, model)).text).toBe("7");
});

test("a vocabulary that cannot spell a key is an error that says so", () => {
  const guide = new Guide(
    automatonOf({ kind: "json", keys: ["a"], lines: [] }),
    new Vocabulary([Buffer.from("x")], []),
  );
  expect(() => guide.mask(new Float32Array(1))).toThrow(/no token/);
});

describe("a chart's table", () => {
  const form = { kind: "table", lines: linesOf("Year", "Kenya", "Côte d'Ivoire", "2000", "2010") };
  const table = (name) => `\`\`\`tsv\nYear\tKenya\t${name}\n2000\t1.5\tnan\n2003\t-2.25e3\t7\n\`\`\``;

  test("has its labels spelled as printed, and its values and unprinted years free", async () => {
    const model = wanting(vocabulary, [table("Cote d'Ivoire"), 5], [table("Côte d'Ivoire"), 0]);
    expect((await write(form, vocabulary, model)).text).toBe(table("Côte d'Ivoire"));
  });

  test("keeps a label that OCR missed", async () => {
    expect((await write(form, vocabulary, wanting(vocabulary, [table("Peru"), 0]))).text).toBe(table("Peru"));
    expect([obeys(form, table("~Peru")), obeys(form, table("Peru")), obeys(form, "NO CHART")]).toEqual([
      true,
      false,
      true,
    ]);
  });
});

test("work and the grammar grow in step with lines like 0, 00 and 000", () => {
  const workFor = (count) => {
    const lines = linesOf(...Array.from({ length: count }, (_, index) => "0".repeat(1 + (index % 3))));
    let work = 0;
    const add = Set.prototype.add;
    Set.prototype.add = function (place) {
      work++;
      return add.call(this, place);
    };
    const isSpan = obeys({ kind: "value", lines }, "0 00 000 ".repeat(10).trim());
    Set.prototype.add = add;
    expect(isSpan).toBe(true);
    return { work, size: grammarOf({ kind: "value", lines }).length };
  };
  const [small, large] = [workFor(600), workFor(6000)];
  expect(large.work / small.work).toBeLessThan(11);
  expect(large.size / small.size).toBeLessThan(12);
});

test.each([
  ['{"a": "12.50", "b": null}', true],
  [' {\n    "a": "~12.60",\n    "b": "Total"\n}', true],
  ['{"a": "12.60", "b": null}', false],
  ['{"a": "12.50"}', false],
  ['```json\n{"a": "12.50", "b": null}\n```', false],
])("%j obeys the grammar: %s", (reply, expected) => {
  expect(obeys({ kind: "json", keys: ["a", "b"], lines: linesOf("Total 12.50") }, reply)).toBe(expected);
});
