import type { Answer, AskedField } from "@unchart/table";
import { emptyConsensus } from "../draft.ts";
import type { Poll } from "../poll.ts";
import type { Rule } from "../rule.ts";
import { type Candidate, candidatesOf, fieldOf } from "./vote.ts";

/** Each field is voted on by itself, so one sample's slip costs only that field. */
export function fieldPoll(asked: readonly AskedField[], { coverage, minSupport }: Rule): Poll {
  const samples: Answer[][] = [];
  const count = (): Candidate[][] =>
    asked.map(({ layout }, index) =>
      candidatesOf(
        samples.map((answers) => answers[index]!),
        layout,
      ),
    );
  const leastVotes = (): number => samples.length * minSupport - 1e-9;
  const canAgree = asked.every(({ layout }) => layout.length > 0);
  let standings = count();
  return {
    canAgree,
    add({ fields }) {
      if (!fields) return undefined;
      const before = standings;
      samples.push(fields);
      standings = count();
      const leaders = standings.map(([leader]) => leader!);
      const kept = leaders.filter(
        ({ id, votes }, index) => id === before[index]![0]?.id && votes.length >= Math.max(2, leastVotes()),
      );
      return {
        stable: kept.length >= asked.length * coverage,
        agreed: leaders.every(({ printed, votes }) => printed && votes.length > samples.length / 2),
      };
    },
    consensus: () => ({
      ...emptyConsensus(),
      fields: Object.fromEntries(asked.map(({ key }, index) => [key, fieldOf(standings[index]!, leastVotes())])),
    }),
  };
}
