import { mean } from "@unchart/table";
import { expect, test } from "vitest";
import { changesOf, recordedScores, scoreCorpus } from "../src/corpus/corpus.ts";

// Another processor or release of a font tips a few doubtful panels either way.
const MOST_TIPPED = 4;

test("the corpus is read as well as it was (to accept a change: npm run bench -- corpus --record)", async () => {
  const [recorded, scores] = [await recordedScores(), await scoreCorpus()];
  const fallen = changesOf(recorded, scores, 20).filter(({ change }) => change < 0);
  expect(fallen.length, JSON.stringify(fallen)).toBeLessThanOrEqual(MOST_TIPPED);
  expect(mean(Object.values(scores).flat())).toBeGreaterThan(mean(Object.values(recorded).flat()) - 2);
}, 600_000);
