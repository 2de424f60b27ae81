import type { Text } from "./spelling.ts";

/** PP-OCR drops these or reads them as something else, and is sure of itself. */
const BEYOND_PADDLE = /[\p{Script=Greek}\p{Script=Cyrillic}\p{Sc}^]/gu;
/** A reading with fewer expected faults than this is seldom wrong. */
const FEW_FAULTS = 0.25;

/** The text without spaces, and with the one sign that the line reader has for each set of lookalikes. */
function lettersOf(text: string): string {
  return text
    .replaceAll(" ", "")
    .replace(/[−–—]/g, "-")
    .replace(/[’‘]/g, "'")
    .replace(/[“”]/g, '"')
    .replaceAll("μ", "µ");
}

/** A narrow 1 leaves a gap that the line reader takes for a space, so one between digits is checked unless it groups thousands. */
export function partsDigits(text: string): boolean {
  return /\d \d/.test(text) && !/^\D*\d{1,3}(?: \d{3})+\D*$/.test(text);
}

/** Settles between the line reader's text, in which it expects `faults` wrong words, and PP-OCR's. */
export function verdictOn(quick: Text, faults: number, slow: Text): Text {
  const [quickLetters, slowLetters] = [lettersOf(quick.text), lettersOf(slow.text)];
  if (quickLetters === slowLetters) {
    const text = faults < FEW_FAULTS && !partsDigits(quick.text) ? quick.text : slow.text;
    return { text, confidence: Math.max(quick.confidence, slow.confidence), isUnsure: slow.isUnsure && faults > 0.5 };
  }
  const isBeyond = quick.text.match(BEYOND_PADDLE)?.some((character) => !slow.text.includes(character));
  const slowFaults = (1 - slow.confidence) * Math.max(1, slowLetters.length);
  if (faults >= slowFaults + (isBeyond ? 0.45 : 0.1))
    return { ...slow, isUnsure: slow.isUnsure || faults < FEW_FAULTS };
  return { ...quick, isUnsure: faults >= FEW_FAULTS };
}
