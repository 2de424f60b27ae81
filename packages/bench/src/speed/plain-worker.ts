// The baseline: a sampler as BullMQ's and OpenAI's manuals would have it. Arguments: Redis's port, the model's URL.
import { Worker } from "bullmq";
import { Redis } from "ioredis";
import OpenAI from "openai";

const [port, baseURL] = process.argv.slice(2);
const redis = new Redis(Number(port), "127.0.0.1", { maxRetriesPerRequest: null });
const openai = new OpenAI({ baseURL, apiKey: "none" });

async function ask(image: Buffer, streams: boolean): Promise<string> {
  const picture = {
    type: "image_url",
    image_url: { url: `data:image/png;base64,${image.toString("base64")}` },
  } as const;
  const content = [picture, { type: "text", text: "Give the chart's data as TSV." } as const];
  const question = { model: "stand-in", messages: [{ role: "user" as const, content }] };
  if (!streams) return (await openai.chat.completions.create(question)).choices[0]!.message.content!;
  let reply = "";
  for await (const { choices } of await openai.chat.completions.create({ ...question, stream: true }))
    reply += choices[0]?.delta.content ?? "";
  return reply;
}

const worker = new Worker<{ chart: number; streams: boolean }>(
  "plain",
  async ({ data: { chart, streams } }) => {
    await redis.rpush("plain-replies", await ask((await redis.getBuffer(`image:${chart}`))!, streams));
  },
  { connection: redis, concurrency: 16 },
);
await worker.waitUntilReady();
console.log("ready");
