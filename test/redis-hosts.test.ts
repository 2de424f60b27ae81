import { writeFileSync } from "node:fs";
import { join } from "node:path";
import getPort from "get-port";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { Link } from "../packages/bench/src/rig/link.ts";
import { pictures, startServer } from "./support/batches.ts";
import { eventually, folderWith, startRedis, startUntil, unchart } from "./support/processes.ts";

const READING = ["--processes", "1"];

function connect({ port }) {
  const redis = new Redis(port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => redis.disconnect());
  return redis;
}

async function startPair() {
  const primary = await startRedis(["--save", "", "--repl-diskless-sync-delay", "0"]);
  const replica = await startRedis(["--save", "", "--replicaof", "127.0.0.1", String(primary.port)]);
  const asked = connect(replica);
  await eventually(() => asked.info("replication")).toContain("master_link_status:up");
  return { primary, replica };
}

/** Asks again through an outage. */
async function expectBatchRead(client, first) {
  const submission = { files: await pictures(1, first), idempotencyKey: String(first) };
  await eventually(async () => (await client.submit(submission)).status).toBe("done");
}

test("an ACL that denies too much is named at once, and the rules that are advised are enough", async () => {
  const server = await startRedis();
  const [admin, url] = [connect(server), server.url.replace("//", "//worker:word@")];
  const allow = (rules) =>
    admin.call("ACL", "SETUSER", "worker", "reset", "resetchannels", "on", ">word", ...rules.split(" "));
  const flags = ["--redis", url, "--data", folderWith(), ...READING];

  await allow("+@all ~*");
  const doctor = await unchart(["doctor", ...flags]);
  expect(doctor).toMatchObject({ status: 1, stdout: expect.stringMatching(/FAIL {2}Redis: NOPERM.*channel/) });
  const refused = (what) => ({ status: 2, stderr: expect.stringMatching(new RegExp(`NOPERM.*${what}.*ACL rules`)) });
  expect(await unchart(["serve", "--port", "0", ...flags])).toMatchObject(refused("channel"));
  await allow("+@all -@dangerous ~* &*");
  expect(await unchart(["serve", "--port", "0", ...flags])).toMatchObject(refused("info"));

  await allow(/ACL rules (.*)\./.exec(doctor.stdout)[1]);
  await expectBatchRead((await startServer("serve", flags)).client, 0);
});

test("a node of a cluster that does not hold the keys says which one does", async () => {
  const busPorts = [await getPort({ host: "127.0.0.1" }), await getPort({ host: "127.0.0.1" })];
  const [named, holder] = await Promise.all(
    busPorts.map((port) => startRedis(["--cluster-enabled", "yes", "--cluster-port", String(port)])),
  );
  const [asked, slots] = [connect(named), Array.from({ length: 16_384 }, (_, slot) => slot)];
  await connect(holder).cluster("ADDSLOTS", slots);
  await asked.call("CLUSTER", "MEET", "127.0.0.1", holder.port, busPorts[1]);
  await eventually(() => asked.cluster("INFO")).toContain("cluster_state:ok");
  const { stdout } = await unchart(["doctor", "--redis", named.url, "--data", folderWith()]);
  expect(stdout).toContain(`To mend it, name 127.0.0.1:${holder.port} instead`);
});

test("when the address leads to a new primary, the old one's READONLY makes every role follow", async () => {
  const { primary, replica } = await startPair();
  const link = new Link(primary.port);
  onTestFinished(() => link.close());
  const { client } = await startServer("serve", [
    "--redis",
    `redis://127.0.0.1:${await link.open()}`,
    "--data",
    folderWith(),
    ...READING,
  ]);
  await expectBatchRead(client, 0);
  link.targetPort = replica.port;
  await connect(replica).replicaof("NO", "ONE");
  await connect(primary).replicaof("127.0.0.1", replica.port);
  await expectBatchRead(client, 1);
});

test("through a Sentinel, work goes on after the primary dies", async () => {
  const { primary } = await startPair();
  const [cwd, port, dead] = [folderWith(), await getPort({ host: "127.0.0.1" }), await getPort({ host: "127.0.0.1" })];
  const settings = [
    `monitor ours 127.0.0.1 ${primary.port} 1`,
    "down-after-milliseconds ours 1000",
    "failover-timeout ours 3000",
  ];
  writeFileSync(
    join(cwd, "sentinel.conf"),
    [`port ${port}`, "bind 127.0.0.1", ...settings.map((line) => `sentinel ${line}`)].join("\n"),
  );
  await startUntil(primary.program, ["sentinel.conf", "--sentinel"], /\+slave/, { cwd });
  const flagsFor = (name) => [
    "--redis",
    `redis+sentinel://127.0.0.1:${dead},127.0.0.1:${port}/${name}`,
    "--data",
    cwd,
    ...READING,
  ];
  expect((await unchart(["api", ...flagsFor("theirs")])).stderr).toContain(
    'cannot reach Redis at the primary "theirs"',
  );

  const { client } = await startServer("serve", flagsFor("ours"));
  await expectBatchRead(client, 0);
  await primary.stop("SIGKILL");
  await expectBatchRead(client, 1);
  expect((await client.batches()).total).toBe(2);
});
