const NUMBER = /\d+(?:[.,]\d+)?/g;
const DIGITS: Record<string, string> = { o: "0", O: "0", l: "1", I: "1", S: "5" };

/** The text with each number as "#". */
function formOf(text: string): string {
  return text.replace(NUMBER, "#").replaceAll(" ", "");
}

/** The label with one letter as the digit that it looks like, if that gives it the form of another: "TO" beside "T1". */
function withDigit(text: string, forms: readonly string[]): string {
  if (forms.filter((form) => form === formOf(text)).length > (/\d/.test(text) ? 1 : 2)) return text;
  const readings = [...text.matchAll(/[oOlIS]/g)].map(
    ({ 0: letter, index }) => text.slice(0, index) + DIGITS[letter] + text.slice(index + 1),
  );
  const isUsual = (reading: string): boolean =>
    forms.filter((form) => form === formOf(reading)).length >= (reading.length > 1 ? 1 : 2);
  return readings.find((reading) => formOf(reading) !== formOf(text) && isUsual(reading)) ?? text;
}

/** The label spaced as most of its form are. Small print hides some spaces, and seldom makes one up. */
function respaced(text: string, texts: readonly string[]): string {
  const alike = texts.filter((other) => formOf(other) === formOf(text));
  const spacesIn = (label: string): number => label.split(" ").length;
  const [model] = alike
    .filter((one) => alike.filter((other) => spacesIn(other) >= spacesIn(one)).length >= alike.length / 3)
    .sort((a, b) => spacesIn(b) - spacesIn(a));
  const numbers = text.match(NUMBER) ?? [];
  return /\p{L}/u.test(text) && numbers.length > 0 ? model!.replace(NUMBER, () => numbers.shift()!) : text;
}

/** The labels of one axis or legend, each mended by what the others show of their common form. */
export function likeSiblings<T extends { text: string }>(labels: readonly T[]): T[] {
  const forms = labels.map(({ text }) => formOf(text));
  const texts = labels.map(({ text }) => withDigit(text, forms));
  return labels.map((label, i) => ({ ...label, text: respaced(texts[i]!, texts) }));
}
