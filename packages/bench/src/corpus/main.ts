// corpus [--record | --seed TEXT]: scores the drawings that CI checks, and lists the panels that moved. With a seed, fresh ones.
import { parseArgs } from "node:util";
import { mean } from "@unchart/table";
import { changesOf, record, recordedScores, scoreCorpus } from "./corpus.ts";

const { values } = parseArgs({ options: { record: { type: "boolean" }, seed: { type: "string" } } });
const scores = await scoreCorpus(values.seed);
if (values.seed === undefined) {
  for (const { panel, change } of changesOf(await recordedScores(), scores, 5)) console.log(`${panel}\t${change}`);
  if (values.record) await record(scores);
}
for (const format of ["pdf", "png", "scan"]) {
  const panels = Object.entries(scores).flatMap(([page, own]) => (page.startsWith(format) ? own : []));
  console.log(`${format}\t${panels.length} panels\t${mean(panels).toFixed(1)}% of points read`);
}
