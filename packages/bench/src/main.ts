import { loadOcr } from "@unchart/ocr";
import { measureFolder } from "./measure-folder.ts";

await measureFolder(process.argv.slice(2), loadOcr());
