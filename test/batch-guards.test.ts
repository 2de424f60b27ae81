import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { pictures, sharedBy, startServer } from "./support/batches.ts";
import { blankPicture, replyFor } from "./support/charts.ts";
import { filesIn } from "./support/leftovers.ts";
import { startModel } from "./support/model-server.ts";
import { eventually, folderWith, startWorker } from "./support/processes.ts";

const SECRET = `whsec_${Buffer.from("a secret for this test alone").toString("base64")}`;

async function startSite(answer, host = "127.0.0.1") {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await text(request) });
    answer(request, response, requests.length);
  }).listen(0, host);
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { requests, port, url: `http://${host}:${port}` };
}

async function serveWith(...more) {
  const model = await startModel(() => replyFor());
  const { flags, data } = await sharedBy(
    "--no-measure",
    "--max-samples",
    "1",
    "--webhook-secret",
    SECRET,
    ...model.flags,
    ...more,
  );
  const server = await startServer("serve", flags);
  /** Each source's error code, or "charts". */
  async function endings(submission) {
    const { id } = await server.client.wait((await server.client.submit(submission)).id);
    const pages = await Promise.all(
      ["charts", "failed", "passed-over"].map((status) => server.client.inputs(id, { status })),
    );
    const inputs = pages.flatMap(({ items }) => items).sort((a, b) => a.key - b.key);
    return inputs.map(({ status, errors }) => errors[0]?.code ?? status);
  }
  return { ...server, data, flags, endings };
}

const listing = (...sources) => ({ manifest: sources.map((source) => ({ source })) });

test("a request reaches no path, bucket or private address that the operator did not allow", async () => {
  const picture = await blankPicture();
  const root = folderWith({
    "open/a.png": picture,
    "open/notes.txt": "words",
    "open-not/b.png": picture,
    "closed/c.png": picture,
  });
  const open = join(root, "open");
  symlinkSync(join(root, "closed"), join(open, "door"));
  symlinkSync(join(root, "closed/c.png"), join(open, "link.png"));
  symlinkSync(join(open, "a.png"), join(open, "near.png"));
  execFileSync("mkfifo", [join(open, "pipe.png")]);
  const site = await startSite((_, response) => response.end(picture));
  const { client, endings } = await serveWith("--allow-source", `${open},s3://ours/in`, "--s3-endpoint", site.url);

  const outside = [
    `${root}/closed/c.png`,
    `${open}/../closed/c.png`,
    `${root}/open-not/b.png`,
    "../closed/c.png",
    "..\\closed\\c.png",
  ];
  for (const source of [...outside, "s3://theirs/in/a.png", "s3://ours/inner/a.png", "s3://ours/in/../a.png"]) {
    await expect(client.submit({ ...listing(source), base: open }), source).rejects.toMatchObject({
      status: 403,
      code: "not-allowed",
    });
  }
  for (const prefix of [root, join(open, "door"), "s3://ours"]) {
    await expect(client.submit({ prefix }), prefix).rejects.toMatchObject({ status: 403 });
  }
  await expect(client.submit(listing(`file://${root}/closed/c.png`))).rejects.toThrow("line 1: file:");
  expect(await endings({ ...listing("a.png", "near.png", "link.png", "door/c.png", "pipe.png"), base: open })).toEqual([
    "charts",
    "charts",
    "not-allowed",
    "not-allowed",
    "unreadable-file",
  ]);
  expect(await endings({ prefix: open })).toEqual([
    "charts",
    "not-allowed",
    "not-allowed",
    "charts",
    "passed-over",
    "unreadable-file",
  ]);

  const hosts = ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"];
  expect(await endings(listing(...hosts.map((host) => `http://${host}:${site.port}/a.png`)))).toEqual(
    hosts.map(() => "not-allowed"),
  );
  const { id } = await client.submit({ files: await pictures(1), webhook: `http://localhost:${site.port}/hook` });
  await eventually(async () => (await client.status(id)).webhook?.error).toContain("private address");
  expect(site.requests).toEqual([]);
});

test("allowed addresses are fetched and told, with signatures and retries, and a redirect leads no further", async () => {
  const picture = await blankPicture();
  // Only Linux answers on all of 127/8.
  const hidden = await startSite(
    (_, response) => response.end(picture),
    process.platform === "linux" ? "127.0.0.2" : "::1",
  );
  const site = await startSite(({ url }, response) => {
    const location = { "/near": "/a.png", "/far": hidden.url.replace("::1", "[::1]") }[url];
    response.writeHead(location ? 302 : url.startsWith("/a.png") ? 200 : 404, location && { location }).end(picture);
  });
  const receiver = await startSite((_, response, count) => response.writeHead(count === 1 ? 500 : 204).end());
  const { client, endings, data, flags, get } = await serveWith("--allow-address", "127.0.0.1");

  const sources = ["a.png?token=hush", "near", "far", "lost.png"].map((path) => `${site.url}/${path}`);
  expect(await endings({ ...listing(...sources), webhook: receiver.url })).toEqual([
    "charts",
    "charts",
    "not-allowed",
    "unreadable-file",
  ]);
  expect(await text((await client.export((await client.batches()).items[0].id)).body)).toMatch(/\/a\.png,/);
  expect(hidden.requests).toEqual([]);
  await eventually(() => receiver.requests.length).toBe(2);
  const [first, second] = receiver.requests;
  expect(second.headers["webhook-id"]).toBe(first.headers["webhook-id"]);
  expect(new Webhook(SECRET).verify(second.body, second.headers)).toMatchObject({
    type: "batch.done",
    data: { charts: { done: 2 } },
  });

  const document = await get("/openapi.json");
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  expect(Object.keys(document.paths)).toEqual(expect.arrayContaining(["/v1/charts/{id}", "/v1/batches/{id}/export"]));
  await expect(client.submit({ prefix: "x", maxcalls: 5 })).rejects.toThrow('"maxcalls"');

  // Retention takes batches and single charts alike.
  const chart = await client.submitChart(new Blob([await blankPicture(7)]));
  await eventually(async () => (await client.chart(chart.id)).status).toBe("done");
  await startWorker("aggregator", [...flags, "--retention", "1/86400"]);
  await eventually(() => filesIn(data)).toEqual([]);
  expect((await client.batches()).total).toBe(0);
  await expect(client.chart(chart.id)).rejects.toMatchObject({ status: 404 });
});
