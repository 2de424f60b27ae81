import { readFile } from "node:fs/promises";
import { automatonOf, type Form, Guide, grammarOf, obeys, Vocabulary } from "@unchart/guidance";
import { mean, quantile, type TextLine } from "@unchart/table";
import { ownCpuMs } from "../rig/timing.ts";

const SIZE = 150_000;
const ROUNDS = 20;

function cpuMs(work: () => unknown): number {
  const before = ownCpuMs();
  work();
  return ownCpuMs() - before;
}

function linesOf(texts: readonly string[]): TextLine[] {
  return texts.map((text) => ({ text, page: 1 }));
}

/** Each round has a new automaton, so nothing is masked from an earlier round's work. */
function maskingTimes(vocabulary: Vocabulary, form: Form, reply: string): number[] {
  const guide = new Guide(automatonOf(form), vocabulary);
  const logits = new Float32Array(SIZE);
  const times: number[] = [];
  for (const bytes = [...Buffer.from(reply)]; bytes.length > 0; ) {
    const token = vocabulary.longestAt(bytes)!;
    logits.fill(0);
    times.push(cpuMs(() => guide.mask(logits)));
    guide.push(token);
    bytes.splice(0, vocabulary.bytesOf(token).length);
  }
  return times;
}

const ranks = (await readFile(process.argv[2]!, "utf8")).split("\n").slice(0, SIZE);
const vocabulary = new Vocabulary(
  ranks.map((line) => Buffer.from(line.split(" ")[0]!, "base64")),
  [],
);
const words = ranks.map((_, token) => vocabulary.bytesOf(token).toString()).filter((word) => /^ ?\p{L}+$/u.test(word));
const page = Array.from({ length: 100 }, (_, row) =>
  `${[1, 2, 3, 4].map((step) => words[row * 97 * step]).join(" ")} ${row * 37}.50`.trim(),
);
const values = {
  line: page[40],
  wrapped: `${page[60]} ${page[61]}`,
  amount: "370.50",
  departed: "票据 that OCR never saw",
};
const form: Form = { kind: "json", keys: Object.keys(values), lines: linesOf(page) };
const rounds = Array.from({ length: ROUNDS + 1 }, () =>
  maskingTimes(vocabulary, form, JSON.stringify(values, null, 2)),
);
const times = rounds.slice(1).flat();
console.log(
  `masking, CPU ms a token: mean ${mean(times).toFixed(2)}, median ${quantile(times, 0.5).toFixed(2)}, 95th percentile ${quantile(times, 0.95).toFixed(2)}`,
);

for (const count of [1000, 10_000, 100_000]) {
  const zeros: Form = {
    kind: "value",
    lines: linesOf(Array.from({ length: count }, (_, row) => "0".repeat(1 + (row % 3)))),
  };
  const [walk, grammar] = [cpuMs(() => obeys(zeros, "0 00 000 ".repeat(10).trim())), cpuMs(() => grammarOf(zeros))];
  console.log(
    `${count} lines of zeros: ${walk.toFixed(0)} ms to follow 89 characters, ${grammar.toFixed(0)} ms for the grammar`,
  );
}
