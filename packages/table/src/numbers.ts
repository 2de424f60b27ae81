export type DecimalMark = "." | ",";

const POWERS_OF_TEN: Record<string, number> = {
  k: 3,
  K: 3,
  thousand: 3,
  M: 6,
  m: 6,
  mn: 6,
  mio: 6,
  mln: 6,
  million: 6,
  B: 9,
  b: 9,
  G: 9,
  bn: 9,
  mrd: 9,
  billion: 9,
  T: 12,
  tn: 12,
  trillion: 12,
};
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺";
const LONGEST_NUMBER = 64;
/** Most numbers are written so. With three decimals, the point might be grouping thousands instead. */
const PLAIN = /^-?(?:0|[1-9]\d{0,14})(?:\.(?:\d{1,2}|\d{4,15}))?$/;

const CURRENCY = String.raw`(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|JPY|CNY|INR|CHF|Rs\.?)`;
const DIGITS = String.raw`\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*\.?|[.,]\d+`;
const NUMBER = new RegExp(
  `^(?<sign>[-+]?) ?${CURRENCY}? ?(?<innerSign>[-+]?)(?<digits>${DIGITS})` +
    String.raw`(?:(?:[eE]| ?[×x*·] ?10\^)(?<exponent>[-+]?\d+))? ?(?<suffix>[^\d]*)$`,
  "u",
);
// A unit may follow, as in "12 kg" or "3.5%", but an ordinal or a date's tail is no unit.
const UNIT = /^(?:[%‰°\p{Sc}]|\p{L})[\p{L}\p{Sc}%°/²³. ]{0,15}$|^$/u;

interface Written {
  negative: boolean;
  digits: string;
  exponent: number;
}

/** Strips what decorates a number without changing it, and spells powers one way. */
function plain(text: string): string {
  return text
    .replace(
      /(?<=10)[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+/g,
      (run) => `^${[...run].map((c) => "0123456789-+"[SUPERSCRIPTS.indexOf(c)]).join("")}`,
    )
    .replace(/[０-９．，％－]/g, (c) => c.normalize("NFKC"))
    .replace(/[−‐‑‒–—]/g, "-")
    .replace(/\s+/g, " ")
    .replace(/^[ *_`"]+|[ *_`"†‡]+$/g, "")
    .replace(/^(?:[~≈]|approx\.?|about|ca\.) ?/i, "")
    .replace(/ ?(?:±|\+\/-).*$/, "")
    .replace(/(?<=[\d%]) \(.*\)$/, "")
    .replace(/\^[({]([-+]?\d+)[)}]/, "^$1")
    .replace(/^([-+]?)10\^/, "$11e");
}

function split(text: string): Written | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  const bare = plain(text);
  const bracketed = /^(\p{Sc}?)\((.+)\)(%?)$/u.exec(bare);
  const parts = NUMBER.exec(bracketed ? bracketed.slice(1).join("") : bare)?.groups;
  if (!parts || (parts.sign && parts.innerSign)) return undefined;
  const suffix = parts.suffix!.trim();
  if (!UNIT.test(suffix)) return undefined;
  const word = /^\p{L}+/u.exec(suffix)?.[0] ?? "";
  const key = word.length > 1 ? word.toLowerCase().replace(/(?<=illion|thousand)s$/, "") : word;
  // "5 m" and "300 K" are metres and kelvins; "5m" and "$5 m" are millions.
  const isUnit = /\d [mKTGb]$|\d ?m[/²³]/.test(bare) && !/\p{Sc}/u.test(bare);
  const power = Object.hasOwn(POWERS_OF_TEN, key) && !isUnit ? POWERS_OF_TEN[key]! : 0;
  return {
    negative: bracketed !== null || parts.sign === "-" || parts.innerSign === "-",
    digits: parts.digits!.replace(/[ '’]|\.$/g, ""),
    exponent: Number(parts.exponent ?? 0) + power,
  };
}

/** The decimal mark that these digits prove, if any: "1,234" proves none. */
function provenMark(digits: string): DecimalMark | undefined {
  const marks = digits.match(/[.,]/g) as DecimalMark[] | null;
  if (!marks) return undefined;
  const last = marks.at(-1)!;
  if (marks.length > 1) return marks[0] !== last ? last : last === "." ? "," : ".";
  return /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) ? undefined : last;
}

function evaluate({ negative, digits, exponent }: Written, usualMark: DecimalMark): number | undefined {
  const mark = provenMark(digits) ?? usualMark;
  const [whole = "", fraction = "", ...rest] = digits.split(mark);
  // Pairs are allowed before the last group, as in India's 12,34,567.
  const grouped = /^(?:\d*|[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3})$/.test(whole);
  if (!grouped || rest.length > 0 || /\D/.test(fraction)) return undefined;
  const value = Number(`${whole.replace(/\D/g, "") || "0"}.${fraction || "0"}e${exponent}`);
  if (!Number.isFinite(value)) return undefined;
  return negative && value !== 0 ? -value : value;
}

/** Reads one number as people write it. `usualMark` settles "1,234" and "1.234"; anything else is `undefined`. */
export function parseNumber(text: string, usualMark: DecimalMark = "."): number | undefined {
  if (PLAIN.test(text)) return Number(text) + 0;
  const power = /^2\^([-−]?\d{1,2})$/.exec(text)?.[1];
  if (power) return 2 ** Number(power.replace("−", "-"));
  const written = split(text);
  return written && evaluate(written, usualMark);
}

/** The decimal mark that most of these texts prove, or `undefined` if none of them settles it. */
export function decimalMarkOf(texts: readonly string[]): DecimalMark | undefined {
  let lead = 0;
  for (const text of texts) {
    const mark = /[.,．，]/.test(text) ? (PLAIN.test(text) ? "." : provenMark(split(text)?.digits ?? "")) : undefined;
    if (mark) lead += mark === "." ? 1 : -1;
  }
  return lead === 0 ? undefined : lead > 0 ? "." : ",";
}

/** Whether a cell says that it has no value. */
export function isBlank(cell: string): boolean {
  return /^(?:|nan|n\/?a|null|none|missing|no data|unknown|[-–—?.…]+)$/i.test(cell);
}
