// fields accuracy FOLDER DATA [--model NAME] [--base-url URL] [--guide WAY]... [--first N]: scores the built package
//   on NAME.jpg or .png, each with its true fields in NAME.json. DATA keeps text and replies, so a second run is free.
// fields drafts MODEL PICTURE KEY...: the forward passes of a local model, with drafts and without.
// fields speed RANKS: masking on the first 150,000 tokens of a tiktoken file, and the automaton on growing texts.
const PARTS = ["accuracy", "drafts", "speed"];

const [part = ""] = process.argv.splice(2, 1);
if (!PARTS.includes(part)) throw new Error(`name a part: ${PARTS.join(", ")}`);
await import(new URL(`./${part}.ts`, import.meta.url).href);
