const NUMBER = /\d+(?:[.,]\d+)?/g;
const LOOKALIKES: Record<string, string> = { o: "0", O: "0", l: "1", I: "1", S: "5", $: "S", 5: "S" };

/** The text with each number as "#". */
function formOf(text: string): string {
  return text.replace(NUMBER, "#").replaceAll(" ", "");
}

/** The label with one character as its lookalike, if that gives it the form of others: "TO" beside "T1". */
function respelt(text: string, forms: readonly string[]): string {
  const countOf = (label: string): number => forms.filter((form) => form === formOf(label)).length;
  if (text === "o") return "0";
  if (/^[csuvwxz]$/.test(text) && forms.some((form) => /^\p{Lu}$/u.test(form))) return text.toUpperCase();
  if (countOf(text) > (/\d/.test(text) ? 1 : 2)) return text;
  const readings = [...text.matchAll(/[oOlIS$]|^5(?=\d)/g)].map(
    ({ 0: character, index }) => text.slice(0, index) + LOOKALIKES[character] + text.slice(index + 1),
  );
  const least = text.length === 1 || /^[$5]/.test(text) ? 2 : 1;
  return readings.find((reading) => formOf(reading) !== formOf(text) && countOf(reading) >= least) ?? text;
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
  const texts = labels.map(({ text }) => respelt(text, forms));
  return labels.map((label, i) => ({ ...label, text: respaced(texts[i]!, texts) }));
}
