import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { trustOf } from "@unchart/table";
import { parse } from "csv-parse/sync";
import { expect, test, vi } from "vitest";
import { sharedBy, startServer } from "./support/batches.ts";
import { barChart, RAINFALL, replyFor } from "./support/charts.ts";
import { startModel } from "./support/model-server.ts";
import { eventually, folderWith, unchart } from "./support/processes.ts";
import { startBrowser, startReview } from "./support/review.ts";

// Each test is a long story, which a busy machine stretches.
vi.setConfig({ testTimeout: 400_000 });

const MARKUP = "<img src=x onerror=alert(1)>";

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function enter(page, text) {
  await page.keyboard.type(text);
  await press(page, "Enter");
}

async function downloaded(page, start) {
  const [download] = await Promise.all([page.waitForEvent("download"), start()]);
  return readFileSync(await download.path());
}

const saved = (page) => page.getByText("Saved", { exact: true }).waitFor();

/** Where a place in the figure is on the screen. */
async function onScreen(page, [x, y]) {
  const box = await page.locator(".viewport.loaded > svg image").first().boundingBox();
  return [box.x + (x * box.width) / 640, box.y + (y * box.width) / 640];
}

test("a chart is uploaded, watched, corrected by keys and exported, on a server with a key", async () => {
  let answer = () => {};
  const asked = new Promise((resolve) => {
    answer = resolve;
  });
  const model = await startModel(() => asked.then(() => replyFor()));
  const { flags } = await sharedBy(...model.flags, "--api-key", "the-key");
  const [{ url }, open] = await Promise.all([startServer("serve", flags), startBrowser()]);
  const httpCredentials = { username: "", password: "the-key" };
  const page = await open(url, { httpCredentials });
  await page.getByLabel("Your name").fill("first reviewer");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByText("Drop charts here").click()]);
  await chooser.setFiles({ name: `${MARKUP}.png`, mimeType: "image/png", buffer: await barChart() });

  // The measured table shows while the model is still being asked.
  await page.getByText("still reading").waitFor();
  await page.getByRole("grid").getByText("Winter").waitFor();
  answer();
  await page.getByText("the model agrees").waitFor();
  expect(await page.locator("h1").textContent()).toBe(`${MARKUP}.png`);
  const other = await open(page.url(), { httpCredentials });
  await other.getByText("the model agrees").waitFor();

  await enter(page, "300,5");
  await press(page, "ArrowUp", "ArrowUp", "ArrowRight", "Enter");
  await enter(page, `=cmd()${MARKUP}`);
  await press(page, "End", "ArrowLeft", "ArrowLeft", "Delete", "z");
  await saved(page);

  // Someone who has not seen this is told, and overwrites nothing.
  await enter(other, "1");
  await other.getByRole("alert").getByText("first reviewer changed this chart first").waitFor();
  expect(await other.locator("td.corrected").allTextContents()).toEqual(["300.5"]);

  const table = String(await downloaded(page, () => press(page, "d")));
  expect(table).toMatch(/,Coast,'=cmd\(\)<img [^\n]*\nWinter,300.5,.*\nAutumn,/s);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press(page, "c");
  await page.getByText("Copied the table").waitFor();
  expect(await page.evaluate("navigator.clipboard.readText()")).toContain(`\tCoast\t'=cmd()${MARKUP}\nWinter\t300.5`);
  await press(page, "a");
  await page.getByText("Nothing is left to review").waitFor();
  await page.getByRole("button", { name: "Export" }).click();
  const rows = parse(await downloaded(page, () => page.getByText("All cells as CSV").click()), { columns: true });
  expect(rows).toHaveLength(8);
  expect(rows[0]).toMatchObject({
    value: "300.5",
    source: "corrected",
    review: "accepted",
    reviewed_by: "first reviewer",
  });

  const { headers } = await fetch(url, { headers: { authorization: "Bearer the-key" } });
  expect(headers.get("content-security-policy")).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect((await fetch(url)).status).toBe(401);
});

test("a file is dropped on an empty folder, corrected by mouse and audited", async () => {
  const folder = folderWith();
  const [{ url }, open] = await Promise.all([startReview(folder), startBrowser()]);
  const page = await open(url);
  await page.getByText("There are no charts here yet").waitFor();
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "rain.png"));
      return transfer;
    },
    [...(await barChart())],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  const summerAtCoast = () => Number(parse(readFileSync(join(folder, "rain.csv")))[3][1]);

  // Pointing at a mark shows its cell, and dragging it 75 pixels up adds 100.
  await page.mouse.move(...(await onScreen(page, [384, 332])));
  await page.getByRole("region", { name: "Cell" }).getByText("Coast, Summer").waitFor();
  expect(Number(await page.locator("td.pointed").textContent())).toBeCloseTo(RAINFALL.series.Coast[2], -0.5);
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(page, [384, 257])), { steps: 3 });
  await page.mouse.up();
  await saved(page);
  expect(summerAtCoast()).toBeCloseTo(164, -0.7);

  // A save whose answer is lost is sent again, and made once.
  await page.route("**/corrections", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press(page, "z");
  await saved(page);
  expect(await page.getByRole("region", { name: "Log" }).getByText("Undid").count()).toBe(1);

  await press(page, "x");
  for (const [y, value] of [
    [380, "0"],
    [80, "800"],
  ]) {
    await page.mouse.click(...(await onScreen(page, [70, y])));
    await enter(page, value);
  }
  await page.getByText("Set an axis and measured again").waitFor();
  expect(summerAtCoast()).toBeCloseTo(128, -0.7);
  await saved(page);
  expect(String((await downloaded(page, () => press(page, "Shift+D"))).subarray(1, 4))).toBe("PNG");

  await page.getByRole("link", { name: "Audit" }).click();
  await page.getByRole("button", { name: "Draw a sample" }).click();
  for (let judged = 0; judged < 8; judged++) {
    await page.getByText(`wrong in ${judged} judged`).waitFor();
    await page.getByRole("button", { name: judged === 0 ? "Wrong" : "Right", exact: true }).click();
  }
  await eventually(() => page.locator("main").textContent()).toContain("between 0.32% and 52.7%");
});

test("series, dates, error bars and doubts show, and naming a series restores its trust", async () => {
  const folder = folderWith({ "rain.png": await barChart() });
  await unchart(["extract", "rain.png", "--out", "out", "--long"], { cwd: folder });
  const [json, csv] = ["json", "csv"].map((extension) => join(folder, "out", `rain.${extension}`));
  const result = JSON.parse(readFileSync(json, "utf8"));
  Object.assign(result.series[1], { name: "Series 2", named: false, unit: MARKUP });
  result.columns[1] = "Series 2";
  for (const cell of result.cells) {
    Object.assign(cell, { xDate: `2023-Q${cell.rowIndex + 1}`, errorBar: [cell.value - 20, cell.value + 30] });
    if (cell.columnIndex === 1)
      Object.assign(cell, { series: "Series 2", column: "Series 2" }, trustOf(["unnamed-series"]));
  }
  writeFileSync(json, JSON.stringify(result));
  const [{ url }, open] = await Promise.all([startReview(join(folder, "out")), startBrowser()]);
  const page = await open(url);

  const details = page.getByRole("region", { name: "Cell" });
  await details.getByText("only the value is trusted").waitFor();
  const { errorBar } = result.cells[1];
  for (const fact of ["The series has no name", "2023-Q1", `bar, in ${MARKUP}`, errorBar.join(" to ")])
    expect(await details.textContent()).toContain(fact);
  expect(await page.locator("thead th").last().textContent()).toBe(`Series 2bar · ${MARKUP}`);
  expect(await page.locator("tbody th").first().textContent()).toBe("Winter2023-Q1");
  expect((await page.locator("tbody th").first().boundingBox()).height).toBe(28);
  expect(await page.locator("td.label-doubt").count()).toBe(4);
  expect((await page.locator("path.error-bar").first().getAttribute("d")).match(/M/g)).toHaveLength(32);

  await press(page, "Shift+U");
  await enter(page, "cm");
  await press(page, "ArrowUp", "Enter");
  await enter(page, "Hills");
  await page.getByText("None in doubt").waitFor();
  await saved(page);
  expect(parse(readFileSync(csv), { columns: true })[1]).toMatchObject({
    series: "Hills",
    unit: "cm",
    trusted: "true",
    x_date: "2023-01-01",
    error_high: String(errorBar[1]),
  });
});
