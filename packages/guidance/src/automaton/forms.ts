import { NO_CHART, type TextLine } from "@unchart/table";
import { textOf } from "../text/letters.ts";
import { Match } from "../text/match.ts";
import { slotState } from "./slot.ts";
import { bytesOf, END, fork, oneOf, State } from "./state.ts";

/** What a reply is held to, as plain data. */
export type Form = { lines: readonly TextLine[] } & (
  | { kind: "value" }
  | { kind: "json"; keys: readonly string[] }
  | { kind: "table" }
);

export const TABLE_OPENING = "```tsv\n";
export const TABLE_CLOSING = "```";
/** What a table's value is written with: a number, or nan. */
export const VALUE_CHARACTERS = "0123456789.eE+na-";

// A model writes best in the layout that it is used to: on one line, or indented by two or four.
const INDENTS = ["", "\n  ", "\n    "];

/** For each layout of a JSON object, the fixed text before each value and after the last. */
export function jsonFrames(keys: readonly string[]): string[][] {
  return INDENTS.map((indent) => [
    ...keys.map((key, index) => `${index === 0 ? `{${indent}` : `,${indent || " "}`}${JSON.stringify(key)}: `),
    indent ? "\n}" : "}",
  ]);
}

/** Some chat templates end with no space, and leave it to the reply. */
function opening(...ways: [text: string, to: State][]): State {
  return oneOf(...ways, ...ways.map(([text, to]): [string, State] => [` ${text}`, to]));
}

function jsonState(start: Match, keys: readonly string[]): State {
  const valueBefore = (rest: State): State =>
    oneOf(['"', slotState(start, { quoted: true, closers: () => [['"', rest]] })], ["null", rest]);
  const wayThrough = ([text, ...rest]: string[]): [string, State] => [
    text!,
    rest.length === 0 ? END : valueBefore(oneOf(wayThrough(rest))),
  ];
  return opening(...jsonFrames(keys).map(wayThrough));
}

/** One value and nothing else. An empty reply says that there is none. */
function valueState(start: Match): State {
  const value = slotState(start, { quoted: false });
  return new State(() => new Map([...value.moves, ...fork([[bytesOf(" "), value]])]), value.traits);
}

/** Labels are held to the text. Values are estimates, and years between the ticks are not printed, so both are free. */
function tableState(start: Match): State {
  const value: State = new State(
    () => new Map([...bytesOf(`${VALUE_CHARACTERS}\t`).map((byte) => [byte, value] as const), [0x0a, rowOrEnd]]),
  );
  const label = slotState(start, { quoted: false, numbersAreFree: true, closers: () => [["\t", value]] });
  const rowOrEnd: State = new State(
    () => new Map([...label.moves, ...fork([[bytesOf(TABLE_CLOSING), END]])]),
    label.traits,
  );
  const closers = (): [string, State][] => [
    ["\t", heading],
    ["\n", label],
  ];
  const heading: State = slotState(start, { quoted: false, numbersAreFree: true, closers });
  return opening([TABLE_OPENING, heading], [NO_CHART, END]);
}

/** The state before a reply's first byte. */
export function automatonOf(form: Form): State {
  const start = Match.start(textOf(form.lines));
  if (form.kind === "json") return jsonState(start, form.keys);
  return form.kind === "table" ? tableState(start) : valueState(start);
}
