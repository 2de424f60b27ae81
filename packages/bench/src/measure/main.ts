import { loadOcr } from "@unchart/ocr";
import { measureFolder } from "./folder.ts";

await measureFolder(process.argv.slice(2), loadOcr());
