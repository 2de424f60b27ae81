// soak [CHARTS]: takes different charts through one system, half alone and half in batches, and watches its memory.
import { setMaxListeners } from "node:events";
import pMap from "p-map";
import { type System, withSystem } from "../rig/system.ts";
import { answerTokens } from "../rig/tokens.ts";
import { orderBatch, orderChart, untilEnded } from "../rig/traffic.ts";
import { childrenOf, usageOf } from "../rig/usage.ts";

const charts = Number(process.argv[2] ?? 20_000);
const [REPORTS, BATCH_SIZE, ORDERS_AT_ONCE] = [10, 50, 32];

async function memoryOf(system: System): Promise<Record<string, number>> {
  const [decoder] = await childrenOf(system.all("intake")[0]!.program.pid);
  const megabytes: Record<string, number> = {};
  for (const { role, program } of system.members) megabytes[role] = (await usageOf(program.pid)).megabytes;
  megabytes.decoder = (await usageOf(decoder!)).megabytes;
  megabytes.Redis = Number(/used_memory:(\d+)/.exec(await system.redis.info("memory"))![1]) / 2 ** 20;
  return megabytes;
}

await withSystem(
  { flags: ["--processes=1", "--patience=0", "--lookahead=0"], answer: answerTokens },
  async (system) => {
    const client = await system.start();
    const { signal } = new AbortController();
    setMaxListeners(0, signal);
    const step = charts / REPORTS;
    let done = 0;
    async function read(token: number): Promise<void> {
      const isLone = Math.floor(token / BATCH_SIZE) % 2 === 0;
      if (!isLone && token % BATCH_SIZE > 0) return;
      const batch = Array.from({ length: BATCH_SIZE }, (_, index) => token + index);
      const order = await (isLone ? orderChart(client, token, false, signal) : orderBatch(client, batch, signal));
      const endings = await untilEnded(order, signal);
      done += endings.filter(({ status }) => status === "done").length;
    }
    for (let first = 0; first < charts; first += step) {
      const tokens = Array.from({ length: step }, (_, index) => first + index);
      await pMap(tokens, read, { concurrency: ORDERS_AT_ONCE });
      const sizes = Object.entries(await memoryOf(system)).map(([name, size]) => `${name} ${size.toFixed(0)}`);
      console.log(`${done} charts done; MB: ${sizes.join(", ")}`);
    }
  },
);
