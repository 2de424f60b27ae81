import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { DocumentError, encodePng, openDocument } from "@unchart/documents";
import { figuresOn } from "../rig/figures.ts";

async function readAll(path: string, afterPage?: (page: number, pages: number) => void): Promise<void> {
  const document = await openDocument(path);
  try {
    for (let page = 1; page <= document.pages; page++) {
      for (const { raster } of await figuresOn(document, page)) await encodePng(raster);
      afterPage?.(page, document.pages);
    }
  } finally {
    document.close();
  }
}

/** Decodes every file in a folder and lists those that are refused. */
export async function benchFormats(folder: string): Promise<void> {
  const names = await readdir(folder);
  let decoded = 0;
  for (const name of names) {
    try {
      await readAll(join(folder, name));
      decoded++;
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      console.log(`${name}\t${error.code}\t${error.message}`);
    }
  }
  console.log(`${decoded} of ${names.length} files decoded`);
}

/** Prints the peak memory so far at each tenth of one long document. */
export function benchMemory(path: string): Promise<void> {
  return readAll(path, (page, pages) => {
    if (page % Math.ceil(pages / 10) === 0)
      console.log(`page ${page}\t${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
  });
}
