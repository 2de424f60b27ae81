import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Client } from "@unchart/client";
import { Queue } from "bullmq";
import sharp from "sharp";
import { Program } from "../rig/program.ts";
import { type Answer, sendReply } from "../rig/stand-in.ts";
import { type System, withSystem } from "../rig/system.ts";
import { cpuMsOf } from "../rig/usage.ts";
import { replyOf } from "./replies.ts";
import { report } from "./verdict.ts";

const PLAIN_WORKER = fileURLToPath(new URL("./plain-worker.ts", import.meta.url));
const [CHARTS, SAMPLES] = [75, 20];
const REPLY = replyOf(21);

/** Noise does not compress, so these are 300 KB each. */
function pictures(): Promise<Buffer<ArrayBuffer>[]> {
  const raw = { width: 320, height: 320, channels: 3 } as const;
  const draw = (): Promise<Buffer<ArrayBuffer>> =>
    sharp(randomBytes(raw.width * raw.height * 3), { raw })
      .png()
      .toBuffer();
  return Promise.all(Array.from({ length: CHARTS }, draw));
}

async function throughUnchart(client: Client): Promise<void> {
  const files = (await pictures()).map((bytes, index) => ({ name: `${index}.png`, content: new Blob([bytes]) }));
  const { spent } = await client.wait((await client.submit({ files })).id);
  if (spent.calls !== CHARTS * SAMPLES) throw new Error(`${spent.calls} calls were made`);
}

async function throughPlain({ redis }: System, streams: boolean): Promise<void> {
  const queue = new Queue("plain", { connection: redis, defaultJobOptions: { removeOnComplete: true } });
  await redis.del("plain-replies");
  for (const [chart, bytes] of (await pictures()).entries()) {
    await redis.set(`image:${chart}`, bytes);
    await queue.addBulk(Array.from({ length: SAMPLES }, () => ({ name: "sample", data: { chart, streams } })));
  }
  while ((await redis.llen("plain-replies")) < CHARTS * SAMPLES) await sleep(100);
  await queue.close();
}

/** The second of two runs, so that the code is warm. */
async function msPerSample(pid: number, run: () => Promise<void>): Promise<number> {
  await run();
  return (await cpuMsOf(pid, run)) / (CHARTS * SAMPLES);
}

function compare(pieces: number): Promise<[ours: number, plain: number]> {
  const answer: Answer = async (request, response) => {
    let streams = false;
    for await (const chunk of request) streams ||= chunk.includes('"stream":true');
    sendReply(response, REPLY, { streams, pieces });
  };
  const flags = ["--no-measure", "--processes=1", `--patience=${SAMPLES - 2}`, "--lookahead=0"];
  return withSystem({ flags, answer }, async (system) => {
    const client = await system.start();
    const ours = await msPerSample(system.all("sampler")[0]!.program.pid, () => throughUnchart(client));
    const args = ["--import", "tsx", PLAIN_WORKER, String(system.redis.options.port), system.modelUrl];
    const plain = new Program({ command: process.execPath, args, ready: /^ready$/ });
    try {
      await plain.start();
      return [ours, await msPerSample(plain.pid, () => throughPlain(system, pieces > 1))];
    } finally {
      await plain.stop();
    }
  });
}

export async function benchSampleCost(): Promise<void> {
  for (const pieces of [1, 200]) {
    const [ours, plain] = await compare(pieces);
    const what = `worker CPU a sample, reply ${pieces > 1 ? `streamed to both in ${pieces} pieces` : "in one piece"}`;
    const figure = `${ours.toFixed(2)} ms, ${(ours / plain).toFixed(2)} of a plain worker's ${plain.toFixed(2)}`;
    report(what, figure, "0.5", ours <= plain / 2);
  }
}
