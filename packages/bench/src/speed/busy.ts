import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "@unchart/table";
import { type Answer, sendReply } from "../rig/stand-in.ts";
import { withSystem } from "../rig/system.ts";
import { tokenIn, tokenReply, tokenUpload } from "../rig/tokens.ts";
import { report } from "./verdict.ts";

const [CALLS_AT_ONCE, CHARTS] = [200, 1500];
const [WARM_MS, WATCH_MS] = [5000, 15_000];

/** For each sampler, the mean number of its calls that the model is working on. */
function busyCalls(samplers: number): Promise<number[]> {
  const calls: { key: string | undefined; from: number; to: number }[] = [];
  const answer: Answer = async (request, response) => {
    const from = performance.now();
    const [body] = await Promise.all([text(request), sleep(750 + 500 * Math.random())]);
    calls.push({ key: request.headers.authorization, from, to: performance.now() });
    sendReply(response, tokenReply(tokenIn(body)));
  };
  const flags = ["--no-measure", "--processes=1", "--lookahead=0", `--concurrency=${CALLS_AT_ONCE / samplers}`];
  return withSystem({ flags, answer }, async (system) => {
    const client = await system.start(["intake", "aggregator", ...Array(samplers).fill("sampler")]);
    // An estimate finds every chart first, which makes the backlog.
    const files = await Promise.all(Array.from({ length: CHARTS }, (_, token) => tokenUpload(token)));
    const { id } = await client.wait((await client.submit({ files, estimate: true })).id);
    await client.resume(id);
    const [start, end] = [performance.now() + WARM_MS, performance.now() + WARM_MS + WATCH_MS];
    await sleep(WARM_MS + WATCH_MS + 2000);
    return system.all("sampler").map(({ modelKey }) => {
      const own = calls.filter(({ key }) => key === `Bearer ${modelKey()}`);
      return sum(own.map(({ from, to }) => Math.max(0, Math.min(to, end) - Math.max(from, start)))) / WATCH_MS;
    });
  });
}

export async function benchBusy(): Promise<void> {
  const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
  const alone = sum(await busyCalls(1)) / CALLS_AT_ONCE;
  report(`calls busy, of ${CALLS_AT_ONCE} in one sampler`, percent(alone), "95%", alone >= 0.95);
  const pair = await busyCalls(2);
  const [together, first] = [sum(pair) / CALLS_AT_ONCE, pair[0]! / sum(pair)];
  report("the same in two samplers", percent(together), "95%", together >= 0.95);
  report("the first one's share of the work", percent(first), "45 to 55%", Math.abs(first - 0.5) <= 0.05);
}
