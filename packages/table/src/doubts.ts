/** What a doubt is about. Only one about the value takes `valueTrusted` away; any takes `trusted`. */
export type DoubtSubject = "value" | "error-bar" | "x" | "series";

/** Every reason not to trust a cell, the gravest first. Reasons that call for the same remedy share a code. */
export const DOUBTS = {
  rejected: { about: "value", words: "a person rejected the chart" },
  "judged-wrong": { about: "value", words: "a person doubts it" },
  "placed-earlier": { about: "value", words: "its mark was placed before the chart was read again" },
  "value-axis": { about: "value", words: "the value axis may be misread" },
  "axis-guessed": { about: "value", words: "nothing says which value axis applies" },
  "print-disagrees": { about: "value", words: "the printed value disagrees with the mark" },
  "model-disagrees": { about: "value", words: "the model reads it otherwise" },
  "model-only": { about: "value", words: "only the model read it" },
  stacking: { about: "value", words: "it is unclear how the marks are stacked" },
  "irregular-pie": { about: "value", words: "the slices do not form one circle" },
  "series-confused": { about: "value", words: "the mark may belong to another series" },
  "mark-hidden": { about: "value", words: "the mark is hidden or cut off" },
  "mark-unclear": { about: "value", words: "the mark is unclear" },
  "unexplained-ink": { about: "value", words: "the chart has ink that no cell explains" },
  "many-doubts": { about: "value", words: "too many of the chart's other cells are in doubt" },
  uncoded: { about: "value", words: "it was doubted before doubts had codes" },
  "error-bar": { about: "error-bar", words: "the error bar may be misread or missed" },
  "x-axis": { about: "x", words: "the x axis may be misread" },
  "ambiguous-date": { about: "x", words: "day and month could be either way round" },
  "unnamed-row": { about: "x", words: "the row has no label" },
  "row-label": { about: "x", words: "the row's label may be wrong" },
  "missing-rows": { about: "x", words: "many labels have no marks" },
  "unnamed-series": { about: "series", words: "the series has no name" },
  "series-name": { about: "series", words: "the series' name may be wrong" },
  "missing-series": { about: "series", words: "a legend entry has no marks" },
} as const satisfies Record<string, { about: DoubtSubject; words: string }>;

export type DoubtCode = keyof typeof DOUBTS;

export const DOUBT_CODES = Object.keys(DOUBTS) as DoubtCode[];

/** The codes among these, once each and the gravest first. */
export function doubtsAmong(codes: readonly (DoubtCode | false | undefined)[]): DoubtCode[] {
  const given = codes.filter((code) => typeof code === "string");
  return given.length < 2 ? given : DOUBT_CODES.filter((code) => given.includes(code));
}

export function doubtsAbout(subject: DoubtSubject, codes: readonly DoubtCode[] = []): DoubtCode[] {
  return codes.filter((code) => DOUBTS[code].about === subject);
}

export function isValueDoubted({ doubts }: { doubts?: readonly DoubtCode[] | undefined }): boolean {
  return doubts?.some((code) => DOUBTS[code].about === "value") ?? false;
}

export interface Trust {
  valueTrusted: boolean;
  trusted: boolean;
  doubtCodes: DoubtCode[];
  /** The codes in words. */
  doubt?: string;
}

/** All that a cell says of its trust follows from its doubts. */
export function trustOf(codes: readonly DoubtCode[]): Trust {
  const doubts = doubtsAmong(codes);
  if (doubts.length === 0) return { valueTrusted: true, trusted: true, doubtCodes: doubts };
  const doubt = doubts.map((code) => DOUBTS[code].words).join("; ");
  return { valueTrusted: !isValueDoubted({ doubts }), trusted: false, doubtCodes: doubts, doubt };
}
