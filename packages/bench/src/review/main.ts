// npm run bench -- review [CHARTS]: how long the page takes to open a batch of 100,000 finished charts.
// Needs redis-server and Chromium on PATH.
import { readFile, writeFile } from "node:fs/promises";
import { loadavg } from "node:os";
import { join } from "node:path";
import { type Client, Reviewer } from "@unchart/client";
import { PDFDocument } from "pdf-lib";
import type { Browser } from "playwright-core";
import { withSystem } from "../rig/system.ts";
import { spread, timed } from "../rig/timing.ts";
import { launchChromium } from "./browser.ts";

const CHARTS = Number(process.argv[2] ?? 100_000);
const PAGES = 25;
const ROUNDS = 10;

/** Every page has the same chart, so that it is measured once. */
async function writeReport(path: string): Promise<void> {
  const pdf = await PDFDocument.create();
  const chart = await pdf.embedPng(await readFile(new URL("../../../../examples/rainfall.png", import.meta.url)));
  for (let page = 0; page < PAGES; page++) pdf.addPage().drawImage(chart, { x: 90, y: 400, ...chart.scale(0.6) });
  await writeFile(path, await pdf.save());
}

async function finished(client: Client, source: string, copies: number): Promise<Reviewer> {
  const manifest = Array.from({ length: copies }, (_, copy) => ({ source, id: `report-${copy}` }));
  return new Reviewer(client, (await client.wait((await client.submit({ manifest })).id)).id);
}

/** With nothing cached, until the queue, the first chart's picture and its table are all there. */
async function timeOpening(browser: Browser, url: string): Promise<number> {
  const page = await browser.newPage();
  await page.addInitScript(`new MutationObserver(() => {
    const isOpen = [".queue li", ".viewport.loaded", ".grid td"].every((part) => document.querySelector(part));
    if (isOpen) window.opened ??= performance.now();
  }).observe(document, { subtree: true, childList: true, attributes: true })`);
  await page.goto(url);
  await page.locator(".viewport.loaded").waitFor();
  return page.evaluate<number>("window.opened").finally(() => page.close());
}

async function rounds(work: (round: number) => Promise<number>): Promise<string> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await work(round));
  return spread(times);
}

await withSystem({ flags: ["--processes=1"] }, async (system) => {
  const source = join(system.folder, "report.pdf");
  await writeReport(source);
  system.flags.push("--allow-source", system.folder);
  const client = await system.start(["intake", "aggregator"]);
  const small = await finished(client, source, 1);
  const large = await finished(client, source, CHARTS / PAGES);
  const browser = await launchChromium();
  try {
    for (const reviewer of [small, large]) {
      const url = `${system.all("api")[0]!.url}/#/${reviewer.id}`;
      const { waiting } = (await reviewer.summary()).charts;
      console.log(`opening ${waiting} charts: ${await rounds(() => timeOpening(browser, url))}`);
    }
  } finally {
    await browser.close();
  }
  const listing = async (round: number): Promise<number> =>
    (await timed(() => large.queue({ offset: Math.floor((round * CHARTS) / ROUNDS) })))[1];
  console.log(`50 charts of the queue, at any depth: ${await rounds(listing)}`);
  console.log(
    `drawing an audit of 300 cells: ${await rounds(async () => (await timed(() => large.startAudit(300)))[1])}`,
  );
});
console.log(`load average: ${loadavg()[0]!.toFixed(1)}`);
