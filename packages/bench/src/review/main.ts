// review [CHARTS]: how long the page takes to open a batch of 100,000 finished charts.
// Needs redis-server and Chromium on PATH.
import { readFile, writeFile } from "node:fs/promises";
import { loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, Reviewer } from "@unchart/client";
import { sum } from "@unchart/table";
import { PDFDocument } from "pdf-lib";
import type { Browser } from "playwright-core";
import { type System, withSystem } from "../rig/system.ts";
import { spread, timed } from "../rig/timing.ts";
import { usageOf } from "../rig/usage.ts";
import { launchChromium } from "./browser.ts";

const CHARTS = Number(process.argv[2] ?? 100_000);
const PAGES = 25;
const ROUNDS = 10;
const QUIET_CPU_MS = 30;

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

async function cpuOf(browser: Browser, system: System): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const servers = [system.all("api")[0]!.program, system.redisServer].map(({ pid }) => usageOf(pid));
  return (
    1000 * sum(processInfo.map(({ cpuTime }) => cpuTime)) + sum((await Promise.all(servers)).map(({ cpuMs }) => cpuMs))
  );
}

/** A new window takes a second of CPU for itself, which is no part of the page. */
async function cpuOnceQuiet(browser: Browser, system: System): Promise<number> {
  for (let last = 0; ; await sleep(1000)) {
    const now = await cpuOf(browser, system);
    if (now - last <= QUIET_CPU_MS) return now;
    last = now;
  }
}

/** With nothing cached, until the queue, the first chart's picture and its table are all there. */
async function timeOpening(browser: Browser, system: System, id: string): Promise<[ms: number, cpuMs: number]> {
  const page = await browser.newPage();
  await page.addInitScript(`window.opened = new Promise((resolve) => new MutationObserver(() => {
    if ([".queue li", ".viewport.loaded", ".grid td"].every((part) => document.querySelector(part))) resolve(performance.now());
  }).observe(document, { subtree: true, childList: true, attributes: true }))`);
  const before = await cpuOnceQuiet(browser, system);
  await page.goto(`${system.all("api")[0]!.url}/#/${id}`, { waitUntil: "commit" });
  const ms = await page.evaluate<number>("window.opened");
  const cpuMs = (await cpuOf(browser, system)) - before;
  await page.close();
  return [ms, cpuMs];
}

async function rounds<T>(work: (round: number) => Promise<T>): Promise<T[]> {
  const times: T[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await work(round));
  return times;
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
      const { waiting } = (await reviewer.summary()).charts;
      const times = await rounds(() => timeOpening(browser, system, reviewer.id));
      console.log(`opening ${waiting} charts: ${spread(times.map(([ms]) => ms))}`);
      console.log(`  CPU of the browser, the API and Redis: ${spread(times.map(([, cpuMs]) => cpuMs))}`);
    }
  } finally {
    await browser.close();
  }
  const lists = await rounds((round) => timed(() => large.queue({ offset: Math.floor((round * CHARTS) / ROUNDS) })));
  console.log(`50 charts of the queue, at any depth: ${spread(lists.map(([, ms]) => ms))}`);
  const draws = await rounds(() => timed(() => large.startAudit(300)));
  console.log(`drawing an audit of 300 cells: ${spread(draws.map(([, ms]) => ms))}`);
});
console.log(`load average: ${loadavg()[0]!.toFixed(1)}`);
