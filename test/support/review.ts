import { join } from "node:path";
import { Client, Reviewer } from "@unchart/client";
import { expect, onTestFinished } from "vitest";
import { launchChromium } from "../../packages/bench/src/review/browser.ts";
import { ROOT, startUntil } from "./processes.ts";

/** `unchart review`, once it has scanned the folder. */
export async function startReview(folder, ...flags) {
  const args = [join(ROOT, "dist", "unchart.js"), "review", folder, "--port", "0", "--processes", "1", ...flags];
  const server = await startUntil(process.execPath, args, / at (http\S+)\n/);
  const client = new Client({ url: server.match[1] });
  return { ...server, url: server.match[1], client, reviewer: new Reviewer(client, "folder") };
}

/** Does something to a chart as it now stands. */
export async function act(reviewer, key, action, by = "first reviewer") {
  const { revision } = await reviewer.chart(key);
  return reviewer.correct(key, { revision, by, action });
}

export function editing(...edits) {
  return { type: "edit", edits };
}

/** Gives a way to open pages. A script error, a breach of the page's policy or a request to elsewhere fails the test. */
export async function startBrowser() {
  const browser = await launchChromium();
  const faults = [];
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  return async (url, options) => {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
    page.setDefaultTimeout(90_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(new URL(url).origin) || faults.push(request.url()));
    await page.goto(url);
    return page;
  };
}
