import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Reviewer } from "@unchart/client";
import { expect, test } from "vitest";
import { exportedRows, pictures, sharedBy, startServer } from "./support/batches.ts";
import { barChart, pdfWith, replyFor } from "./support/charts.ts";
import { filesIn, textIn } from "./support/leftovers.ts";
import { startModel } from "./support/model-server.ts";
import { eventually, folderWith, startWorker, unchart } from "./support/processes.ts";
import { act, editing } from "./support/review.ts";

const ONE_CALL = ["--no-measure", "--max-samples", "1"];

/** Has a process wait before each write to one folder of storage, as on a slow disk, until `open` is called. */
function slowAt(folder) {
  const own = folderWith();
  const [preload, waiting, opened, written] = ["slow.cjs", "waiting", "opened", "written"].map((name) =>
    join(own, name),
  );
  writeFileSync(
    preload,
    `const fs = require("node:fs"), files = require("node:fs/promises"), { writeFile, rename } = files;
     const isSlow = (path) => require("node:path").basename(require("node:path").resolve(String(path), "../..")) === "${folder}";
     files.writeFile = async (path, ...rest) => {
       if (isSlow(path)) fs.writeFileSync(${JSON.stringify(waiting)}, "");
       while (isSlow(path) && !fs.existsSync(${JSON.stringify(opened)})) await require("node:timers/promises").setTimeout(20);
       return writeFile(path, ...rest);
     };
     files.rename = (from, to) => rename(from, to).then(() => isSlow(to) && fs.writeFileSync(${JSON.stringify(written)}, ""));
     require("node:module").syncBuiltinESMExports();`,
  );
  return {
    options: { env: { NODE_OPTIONS: `--require ${preload}` } },
    reached: () => eventually(() => existsSync(waiting)).toBe(true),
    async open() {
      writeFileSync(opened, "");
      await eventually(() => existsSync(written)).toBe(true);
    },
  };
}

async function report() {
  return { name: "secret-report.pdf", content: new Blob([await pdfWith([await barChart()])]) };
}

function correct(client, collection, key) {
  return act(new Reviewer(client, collection), key, editing({ type: "set", row: "0", column: "0", value: 7 }));
}

test("a reply that is stored after its batch or chart has been erased is taken back", async () => {
  const model = await startModel(() => replyFor());
  const { flags, data } = await sharedBy(...ONE_CALL, ...model.flags);
  const slow = slowAt("replies");
  const { client } = await startServer("serve", flags, slow.options);
  const [inBatch, alone] = await pictures(2);
  const [batch, chart] = [await client.submit({ files: [inBatch] }), await client.submitChart(alone.content)];
  await eventually(() => model.calls.length).toBe(2);
  await slow.reached();

  await Promise.all([client.delete(batch.id), client.deleteChart(chart.id)]);
  await eventually(() => filesIn(data)).toEqual([]);
  await slow.open();
  await eventually(() => filesIn(data)).toEqual([]);
});

test.each(["is killed", "goes on"])(
  "nothing is left of a document whose intake %s while it is deleted",
  async (fate) => {
    const { flags, data } = await sharedBy();
    const slow = slowAt("contents");
    const [{ client }, intake] = await Promise.all([
      startServer("api", flags),
      startWorker("intake", flags, slow.options),
      startWorker("aggregator", flags),
    ]);
    const file = await report();
    const [batch, chart] = [await client.submit({ files: [file] }), await client.submitChart(file.content)];
    await slow.reached();
    expect(filesIn(data).filter((path) => path.startsWith("measurements"))).toHaveLength(1);

    if (fate === "is killed") await intake.stop("SIGKILL");
    await client.delete(batch.id);
    await client.deleteChart(chart.id);
    await eventually(() => filesIn(data)).toEqual([]);
    if (fate === "goes on") await slow.open();
    await eventually(() => filesIn(data)).toEqual([]);
  },
);

test("corrections are erased or kept only when that is asked for, and retention spares them", async () => {
  const model = await startModel(() => replyFor());
  const { flags, data, redis } = await sharedBy(...ONE_CALL, ...model.flags);
  const { client, url } = await startServer("serve", flags);
  const [first, second, third] = await pictures(3);
  const read = async (...files) => (await client.wait((await client.submit({ files })).id)).id;
  const remove = (...args) => unchart(["delete", ...args, "--server", url]);

  const id = await read({ ...first, name: "secret.png" });
  await correct(client, id, "0-0");
  expect(await remove(id)).toMatchObject({ status: 1, stderr: expect.stringContaining("--corrections erase|keep") });
  expect((await remove(id, "--corrections", "keep")).status).toBe(0);
  await eventually(() => filesIn(data)).toEqual([expect.stringMatching(/^corrections/)]);

  // They stay for as long as another batch has the document.
  const [again, twin] = [await read(first), await read(first)];
  await client.delete(again, { corrections: "erase" });
  await eventually(() => filesIn(data).filter((path) => path.includes(again))).toEqual([]);
  expect((await exportedRows(client, twin)).rows[0]).toMatchObject({ value: "7" });

  await read(second);
  const chart = await client.submitChart(third.content);
  await eventually(async () => (await client.chart(chart.id)).status).toBe("done");
  await correct(client, "singles", chart.id);
  const aggregator = await startWorker("aggregator", [...flags, "--retention", "1/86400"]);
  await eventually(async () => (await client.batches()).items).toMatchObject([
    { id: twin, spared: expect.stringContaining("corrected") },
  ]);
  await eventually(aggregator.output).toMatch(new RegExp(`${chart.id}.*retention spares`));
  expect((await client.chart(chart.id)).result.cells[0].value).toBe(7);

  await expect(client.deleteChart(chart.id)).rejects.toMatchObject({ status: 409, code: "has-corrections" });
  await client.deleteChart(chart.id, { corrections: "erase" });
  await client.delete(twin, { corrections: "erase" });
  await eventually(() => filesIn(data)).toEqual([]);
  await eventually(() => textIn(redis)).not.toMatch(/secret|\.png|Winter/);
});

test("deleting a finished chart erases it at once, and nothing that another holds", async () => {
  const model = await startModel(({ body }) =>
    JSON.stringify(body).includes("consignee") ? '{"consignee":"5"}' : replyFor(),
  );
  const { flags, data, redis } = await sharedBy("--max-samples", "1", ...model.flags);
  const { client, url, ended } = await startServer("serve", flags);
  const { name, content } = await report();
  const remove = async (id) => (await fetch(`${url}/v1/charts/${id}`, { method: "DELETE" })).json();

  const { id } = await client.submitChart(content, name);
  await ended(id);
  await new Reviewer(client, "singles").startAudit(2);
  expect(await remove(id)).toEqual({ id, status: "deleted" });
  expect(filesIn(data)).toEqual([]);
  expect(await textIn(redis)).not.toMatch(/secret|Winter/);
  await expect(client.chart(id)).rejects.toMatchObject({ status: 404 });

  const fields = await client.submitFields(new File([content], name), ["consignee"]);
  await client.submitChart(content, name);
  await Promise.all([ended(id), ended(fields.id)]);
  await remove(id);
  await expect(client.chart(id)).rejects.toMatchObject({ status: 404 });
  expect((await client.fields(fields.id)).status).toBe("done");

  const batch = await client.wait((await client.submit({ files: [{ name, content }] })).id);
  await client.deleteFields(fields.id);
  const { rows } = await exportedRows(client, batch.id);
  expect(rows).toHaveLength(8);
  expect(await remove(rows[0].result_id)).toMatchObject({ status: 409, code: "in-a-batch" });
  await client.delete(batch.id);
  await eventually(() => filesIn(data)).toEqual([]);
});
