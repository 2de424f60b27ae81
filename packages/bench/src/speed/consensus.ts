import { decide } from "@unchart/consensus";
import { configure } from "@unchart/pipeline";
import { Random } from "@unchart/sets/random";
import { median, parseReply, type Sample } from "@unchart/table";
import { replyOf } from "./replies.ts";
import { report } from "./verdict.ts";

const SAMPLES = 8;

/** The time of `decide` as the aggregator runs it: on samples that it has never seen, of which none settles it. */
function updateMs(rows: number, rounds: number): number {
  const { settings } = configure({ model: "stand-in", measure: false });
  const random = new Random(rows);
  const usage = { inputTokens: 0, outputTokens: 0 };
  const sampleOf = (number: number): Sample => ({
    number,
    model: "stand-in",
    usage,
    reply: "",
    ...parseReply(replyOf(rows, () => random.between(-1, 1))),
  });
  const stored = JSON.stringify(Array.from({ length: SAMPLES }, (_, number) => sampleOf(number)));
  const times = Array.from({ length: rounds }, () => {
    const samples: Sample[] = JSON.parse(stored);
    const started = performance.now();
    const { used } = decide({ measurement: undefined, samples }, settings);
    if (used.length !== SAMPLES) throw new Error("the samples agreed too soon");
    return performance.now() - started;
  });
  return median(times);
}

export async function benchConsensus(): Promise<void> {
  const [small, hundred, thousand] = [updateMs(21, 2000), updateMs(100, 200), updateMs(1000, 30)];
  report("a consensus update, 8 samples of 84 cells", `${small.toFixed(2)} ms`, "0.5 ms", small < 0.5);
  const growth = thousand / hundred;
  const figure = `${thousand.toFixed(1)} ms, ${growth.toFixed(1)} times that of 100 rows`;
  report("the same with 1,000 rows", figure, "about 10 times", growth < 14);
}
