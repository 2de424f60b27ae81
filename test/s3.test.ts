import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { S3 } from "@aws-sdk/client-s3";
import { Reviewer } from "@unchart/client";
import getPort from "get-port";
import { expect, test } from "vitest";
import { exportedRows, sharedBy, sound, startServer, zipOf } from "./support/batches.ts";
import { blankPicture, replyFor } from "./support/charts.ts";
import { startModel } from "./support/model-server.ts";
import { eventually, folderWith, startUntil } from "./support/processes.ts";

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
const credentials = { accessKeyId: "test-access", secretAccessKey: "test-secret" };
const env = {
  AWS_ACCESS_KEY_ID: credentials.accessKeyId,
  AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
  AWS_EC2_METADATA_DISABLED: "true",
};

async function startSeaweed() {
  const identity = {
    name: "test",
    credentials: [{ accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey }],
    actions: ["Admin", "Read", "Write", "List"],
  };
  const cwd = folderWith({ "s3.json": JSON.stringify({ identities: [identity] }) });
  const ports = {};
  for (const part of ["master", "volume", "filer", "s3"]) {
    for (const name of [`${part}.port`, `${part}.port.grpc`]) ports[name] = await getPort({ host: "127.0.0.1" });
  }
  const settings = {
    ...ports,
    dir: cwd,
    ip: "127.0.0.1",
    "ip.bind": "127.0.0.1",
    s3: true,
    "s3.config": join(cwd, "s3.json"),
    "s3.port.iceberg": 0,
    "master.telemetry": false,
    "master.volumeSizeLimitMB": 16,
    "master.electionTimeout": "1s",
    "volume.max": 30,
    "volume.minFreeSpace": 0,
    "volume.preStopSeconds": 0,
  };
  const args = ["server", ...Object.entries(settings).map(([name, value]) => `-${name}=${value}`)];
  await startUntil("weed", args, /Start Seaweed S3 API Server/, { cwd });
  return `http://127.0.0.1:${ports["s3.port"]}`;
}

test("a batch is read from an S3 prefix into S3 storage, and deleted from it", async ({ skip }) => {
  skip(
    spawnSync("weed", ["version"]).status !== 0,
    "needs SeaweedFS's `weed` on PATH; conda-forge has it as seaweedfs",
  );
  const [endpoint, model] = await Promise.all([startSeaweed(), startModel(() => replyFor())]);
  const s3 = new S3({ endpoint, credentials, region: "us-east-1", forcePathStyle: true });
  await eventually(() => s3.createBucket({ Bucket: "archive" })).toBeDefined();
  const objects = {
    "in/a b+é.png": await blankPicture(0),
    "in/deep/two.zip": await zipOf({ "b.png": await blankPicture(1), "c.png": await blankPicture(2) }),
    "in/notes.txt": "words",
    "inner/not-ours.png": await blankPicture(3),
  };
  for (const [Key, Body] of Object.entries(objects)) await s3.putObject({ Bucket: "archive", Key, Body });
  const stored = async () => (await s3.listObjectsV2({ Bucket: "archive", Prefix: "store/" })).Contents ?? [];

  const places = ["--storage", "s3://archive/store", "--s3-endpoint", endpoint, "--allow-source", "s3://archive/in"];
  const { flags, data, redis } = await sharedBy("--no-measure", "--max-samples", "1", ...places, ...model.flags);
  const { client } = await startServer("serve", flags, { env });
  const { id } = await client.submit({ prefix: "s3://archive/in", manifest: [{ source: "s3://archive/in/lost.png" }] });
  const counts = { inputs: { total: 6, charts: 3, unpacked: 1, passedOver: 1, failed: 1 }, charts: { done: 3 } };
  expect(sound(await client.wait(id))).toMatchObject(counts);
  const { rows } = await exportedRows(client, id);
  expect([rows.length, rows[0].file]).toEqual([24, "s3://archive/in/a b+é.png"]);
  expect(Buffer.from(await (await client.figure(id, "1-0")).arrayBuffer())).toEqual(objects["in/a b+é.png"]);
  expect(readdirSync(data)).toEqual([]);

  // Of two servers that save on one revision, one wins.
  const other = await startServer("api", flags, { env });
  const reviewers = [client, other.client].map((each) => new Reviewer(each, id));
  const { revision } = await reviewers[0].chart("1-0");
  const action = { type: "edit", edits: [{ type: "set", row: "0", column: "0", value: 7 }] };
  const saves = await Promise.allSettled(reviewers.map((each) => each.correct("1-0", { revision, action })));
  expect(saves.map(({ reason }) => reason?.code).sort()).toEqual(["conflict", undefined]);

  await redis.flushall();
  expect(sound(await client.wait(id))).toMatchObject(counts);
  expect((await exportedRows(client, id)).rows[0]).toMatchObject({ value: "7", source: "corrected" });
  await client.delete(id, { corrections: "erase" });
  await eventually(async () => (await stored()).map(({ Key }) => Key.split("/")[1])).toEqual([]);
  expect(model.calls).toHaveLength(3);
});
