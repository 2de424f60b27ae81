// One guided reply from the library's own generation, and one with drafts.
import { readFile } from "node:fs/promises";
import { openDocument } from "@unchart/documents";
import { rowsOfText } from "@unchart/guidance";
import { loadOcr } from "@unchart/ocr";
import { fieldsPrompt, type Question } from "@unchart/vlm";
import { LocalModel } from "@unchart/vlm/local-model";

const [name, path, ...keys] = process.argv.slice(2) as [string, string, ...string[]];
const { raster } = await (await openDocument(path)).wholePage(1);
const lines = (await loadOcr().readPage(raster)).map(({ text, box }) => ({ text, box, page: 1 }));
const question: Question = {
  model: name,
  prompt: fieldsPrompt(keys, rowsOfText(lines)),
  images: [{ bytes: await readFile(path), mediaType: "image/*" }],
  form: { kind: "json", keys, lines },
  temperature: 0,
  maxTokens: 400,
};
const model = await LocalModel.load(name);
const { signal } = new AbortController();
const [plain, drafted] = [await model.answer(question, signal, false), await model.answer(question, signal, true)];
console.log(drafted.text);
console.log(`${plain.passes} passes plain, ${drafted.passes} with drafts`);
if (plain.text !== drafted.text) throw new Error(`plain decoding gave another reply: ${plain.text}`);
