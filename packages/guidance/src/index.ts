export { answerOf, valuesIn } from "./answers.ts";
export { automatonOf, type Form } from "./automaton/forms.ts";
export * from "./decode.ts";
export * from "./grammar.ts";
export * from "./guide.ts";
export { readLayout } from "./layout.ts";
export { type Text, textOf } from "./text/letters.ts";
export { joinWords, rowsOfText } from "./text/neighbours.ts";
export { Vocabulary } from "./vocabulary.ts";
