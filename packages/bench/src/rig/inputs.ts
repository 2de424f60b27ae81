import { openAsBlob } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { PDFDocument } from "pdf-lib";
import sharp from "sharp";
import { COMMAND, runNode } from "./built.ts";
import { tokenPicture } from "./tokens.ts";

const PROSE = "The committee met in spring and reviewed the figures that each region had sent in over the year.";

/** Fills a new folder with this many things, different for each seed, and gives the folder that holds the files. */
export type Draw = (folder: string, count: number, seed: number) => Promise<string>;

export async function filesIn(folder: string): Promise<string[]> {
  return (await readdir(folder)).map((name) => join(folder, name));
}

export async function fileUpload(path: string): Promise<{ name: string; content: Blob }> {
  return { name: basename(path), content: await openAsBlob(path) };
}

export const drawCharts: Draw = async (folder, count, seed) => {
  await runNode(COMMAND, "generate", folder, "--count", String(count), "--seed", String(seed));
  return join(folder, "png");
};

/** One PDF of prose, with a chart on every fourth page. */
export const drawReport: Draw = async (folder, pages, seed) => {
  const charts = await filesIn(await drawCharts(`${folder}-charts`, pages / 4, seed));
  const pdf = await PDFDocument.create();
  for (let index = 0; index < pages; index++) {
    const page = pdf.addPage([595, 842]);
    const chart = charts[index / 4];
    const lines = Array(chart ? 15 : 50).fill(PROSE);
    page.drawText(lines.join("\n"), { x: 60, y: 780, size: 10, lineHeight: 14 });
    const image = chart && (await pdf.embedPng(await readFile(chart)));
    if (image) page.drawImage(image, { x: 60, y: 100, ...image.scaleToFit(475, 400) });
  }
  await mkdir(folder);
  await writeFile(join(folder, "report.pdf"), await pdf.save());
  return folder;
};

function eachBy(picture: (number: number) => Promise<Buffer>): Draw {
  return async (folder, count, seed) => {
    await mkdir(folder);
    for (let index = 0; index < count; index++)
      await writeFile(join(folder, `${index}.png`), await picture((seed % 20) * 1000 + index));
    return folder;
  };
}

export const drawTokens = eachBy(tokenPicture);

export const drawInvoices = eachBy((number) => {
  const items = Array.from({ length: 8 }, (_, item) => `Item ${item + 1} paper and toner ${(number % 97) + item}.50`);
  const lines = [`Invoice number: ${10_000 + number}`, "Date: 14 March 2024", ...items, `Total: ${number}.00`];
  const texts = lines.map((line, row) => `<text x="40" y="${60 + 44 * row}" font-size="22">${line}</text>`);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="700" height="600" font-family="sans-serif">${texts.join("")}</svg>`;
  return sharp(Buffer.from(svg)).flatten({ background: "white" }).png().toBuffer();
});
