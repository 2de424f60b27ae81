import { NO_CHART } from "@unchart/table";
import {
  automatonOf,
  type Form,
  jsonFrames,
  TABLE_CLOSING,
  TABLE_OPENING,
  VALUE_CHARACTERS,
} from "./automaton/forms.ts";
import { spelled } from "./automaton/slot.ts";
import { bytesOf, type State } from "./automaton/state.ts";
import { type Link, type Text, textOf } from "./text/letters.ts";

/** A grammar knows no costs. The price of leaving the text is that the model must say so, with this mark. */
export const DEPARTURE_MARK = "~";
const LONGEST_FREE_TEXT = 300;

const literal = JSON.stringify;

/** A rule for each letter at which a span may start, which runs to the next such letter. */
function spanRules({ letters }: Text, quoted: boolean): string[] {
  const gap = ({ space }: Link): string => ({ never: "", optional: "s ", always: '" " ' })[space];
  const rules: string[] = [];
  const starts: string[] = [];
  for (const [place, { character, starts: isStart, ends, links }] of letters.entries()) {
    if (isStart) {
      starts.push(`p${place}`);
      rules.push(`p${place} ::= `);
    }
    const onward = links.map((link) => `${gap(link)}p${link.to}`).join(" | ");
    const tail = !ends ? gap(links[0]!) : onward && `(${onward})?`;
    rules[rules.length - 1] += `${literal(spelled(character, quoted))} ${tail}`;
  }
  return [`text ::= ${[...starts, `${literal(DEPARTURE_MARK)} free`].join(" | ")}`, 's ::= " "?', ...rules];
}

function formRules(form: Form): string[] {
  const plain = String.raw`[^\x00-\x1f\x7f]`;
  if (form.kind === "value") return ["root ::= s text?", `free ::= ${plain}{1,${LONGEST_FREE_TEXT}}`];
  if (form.kind === "json") {
    return [
      `root ::= s (${jsonFrames(form.keys)
        .map((frame) => frame.map((text) => literal(text)).join(" value "))
        .join(" | ")})`,
      String.raw`value ::= "null" | "\"" text "\""`,
      String.raw`free ::= ([^"\\\x00-\x1f\x7f] | "\\" ["\\]){1,${LONGEST_FREE_TEXT}}`,
    ];
  }
  return [
    String.raw`root ::= s ${literal(NO_CHART)} | s ${literal(TABLE_OPENING)} label ("\t" label)+ "\n" row+ ${literal(TABLE_CLOSING)}`,
    String.raw`row ::= label ("\t" [${VALUE_CHARACTERS}]*)+ "\n"`,
    "label ::= (text | [0-9-] free?)?",
    `free ::= ${plain}{1,${LONGEST_FREE_TEXT}}`,
  ];
}

/** The form in GBNF, which llama.cpp and vLLM take. Its size goes with the text's. */
export function grammarOf(form: Form): string {
  return `${[...formRules(form), ...spanRules(textOf(form.lines), form.kind === "json")].join("\n")}\n`;
}

/** Whether a reply keeps to the form's grammar. A server that knows no grammars ignores one without a word. */
export function obeys(form: Form, reply: string): boolean {
  let state: State | undefined = automatonOf(form);
  for (const byte of bytesOf(reply)) {
    const isMark: boolean = byte === DEPARTURE_MARK.charCodeAt(0) && state.traits.opensSlot === true;
    state = isMark ? state.traits.fallback : state.moves.get(byte);
    if (!state) return false;
  }
  return state.traits.final === true;
}
