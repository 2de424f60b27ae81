import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test } from "vitest";
import { exportedRows, pictures, sharedBy, startServer, zipOf } from "./support/batches.ts";
import { blankPicture, replyFor } from "./support/charts.ts";
import { sendError, startModel } from "./support/model-server.ts";
import { folderWith, ROOT, run, unchart } from "./support/processes.ts";

async function serveIn(files, answer = () => replyFor()) {
  const [cwd, model] = [folderWith(files), await startModel(answer)];
  const allowed = ["--allow-source", cwd, "--allow-address", "127.0.0.1"];
  const { flags } = await sharedBy(
    "--no-measure",
    "--max-samples",
    "1",
    "--price",
    "stand-in=1/1",
    ...allowed,
    ...model.flags,
  );
  const { client, url } = await startServer("serve", flags);
  const options = { cwd, env: { UNCHART_SERVER: url } };
  return { cwd, client, model, options, command: (...args) => unchart(args, options) };
}

test("an idempotency key stands for the inputs themselves, and a later cap takes effect", async () => {
  const { cwd, client, command } = await serveIn({
    "may/a.png": await blankPicture(0),
    "june/a.png": await blankPicture(1),
  });
  const reused = { status: 422, code: "key-reused" };
  const listed = (month) =>
    client.submit({ manifest: [{ source: "a.png" }], base: join(cwd, month), idempotencyKey: "list" });
  expect((await listed("may")).id).toBe((await listed("may")).id);
  await expect(listed("june")).rejects.toMatchObject(reused);

  const found = () => client.submit({ prefix: join(cwd, "may"), idempotencyKey: "folder" });
  expect((await found()).id).toBe((await found()).id);
  writeFileSync(join(cwd, "may/b.png"), await blankPicture(2));
  await expect(found()).rejects.toMatchObject(reused);

  const estimated = await command("submit", "june", "--key", "k", "--estimate");
  const { status, stdout } = await command("submit", "june", "--key", "k", "--max-dollars", "5", "--wait", "--json");
  expect([estimated.status, status]).toEqual([0, 0]);
  expect(JSON.parse(stdout)).toMatchObject({
    id: estimated.stdout.trim(),
    status: "done",
    maxDollars: 5,
    charts: { done: 1 },
  });

  // A repeat of a request does not undo what was changed since.
  const repeat = async () => client.submit({ files: await pictures(3, 10), maxCalls: 1, idempotencyKey: "capped" });
  const { id } = await client.wait((await repeat()).id);
  await client.resume(id, { maxCalls: 2 });
  expect((await repeat()).maxCalls).toBe(2);
});

test("a cursor of one batch hides nothing of another", async () => {
  const { cwd, client, command } = await serveIn({});
  const read = async (files) => (await client.wait((await client.submit({ files })).id)).id;
  const [older, newer] = [await read(await pictures(1)), await read(await pictures(2, 1))];
  const rowsOf = async (id) =>
    parse((await command("export", id, "--cursor", "cursor")).stdout, { columns: true }).length;
  expect([await rowsOf(newer), await rowsOf(older), await rowsOf(newer)]).toEqual([16, 8, 0]);

  const { cursor } = await exportedRows(client, newer);
  expect((await exportedRows(client, older, { after: cursor })).rows).toHaveLength(8);
  // As 0.1.0 wrote it.
  writeFileSync(join(cwd, "cursor"), `${cursor}\n`);
  expect(await rowsOf(newer)).toBe(0);
});

test("different inputs have different ids, and no cell's id comes twice", async () => {
  const picture = await blankPicture();
  const site = createServer((_, response) => response.end(picture)).listen(0, "127.0.0.1");
  await once(site, "listening");
  onTestFinished(() => void site.close().closeAllConnections());
  const url = `http://127.0.0.1:${site.address().port}`;
  const { cwd, client } = await serveIn({ "a.png": picture });
  const path = join(cwd, "a.png");
  const sources = [`${url}/get?doc=1`, `${url}/get?doc=2`, `${url}/get?doc=1`, `${url}/only?token=hush`, path, path];
  const upload = { name: "b.zip", content: new Blob([await zipOf({ "b.png": picture })]) };

  const { id } = await client.submit({
    manifest: sources.map((source) => ({ source })),
    prefix: cwd,
    files: [upload, upload],
  });
  expect((await client.wait(id)).submitted).toBe(5);
  const { rows } = await exportedRows(client, id);
  expect([rows.length, new Set(rows.map(({ cell_id }) => cell_id)).size]).toEqual([40, 40]);
  const marked = expect.stringMatching(/\/get#\w{16}$/);
  expect([...new Set(rows.map(({ input_id }) => input_id))]).toEqual([marked, marked, `${url}/only`, path, "b.zip"]);

  const manifest = ["north", "south"].map((team) => ({ source: path, team }));
  await expect(client.submit({ manifest })).rejects.toThrow("line 2 repeats the source and id of an earlier row");
});

test.for([
  ["curl.sh", ["sh", "-c", "command -v curl && command -v jq"], () => ["a.png"], "cells.csv"],
  ["submit.py", ["python3", "-c", "import requests"], (key) => ["list.csv", key], "cells.parquet"],
])("the example %s fails when its charts do", async ([name, [program, ...check], argsFor, exported], { skip }) => {
  skip(spawnSync(program, check).status !== 0, `needs: ${check.at(-1)}`);
  let answer = (_, response) => sendError(response, 400, { error: { message: "this model takes no images" } });
  const { cwd, options } = await serveIn({ "a.png": await blankPicture() }, (...call) => answer(...call));
  writeFileSync(join(cwd, "list.csv"), `source\n${join(cwd, "a.png")}\n`);
  const example = (key) => run(program, [join(ROOT, "examples", "batches", name), ...argsFor(key)], options);

  expect(await example("first")).toMatchObject({ status: 1, stderr: expect.stringContaining("request-rejected") });
  answer = () => replyFor();
  expect((await example("second")).status).toBe(0);
  expect(readFileSync(join(cwd, exported), "latin1")).toContain("Winter");
});
