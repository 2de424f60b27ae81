import { ABSENT, type Answer, type Field, sum } from "@unchart/table";

/** A value that is not in the text is the likelier to be made up. The layout weighs less than a model's grounded word. */
const WEIGHTS = { grounded: 1, ungrounded: 0.5, layout: 0.75 };

export interface Candidate {
  /** Stands for all spellings that differ only in spaces. */
  id: string | null;
  votes: Answer[];
  printed: Answer | undefined;
  weight: number;
}

function idOf({ value }: Answer): string | null {
  return value?.replaceAll(" ", "") ?? null;
}

/** The strongest first, and of equals the earliest. */
export function candidatesOf(votes: readonly Answer[], layout: readonly Answer[]): Candidate[] {
  const candidates = [...new Set([...votes, ...layout].map(idOf))].map((id): Candidate => {
    const own = votes.filter((vote) => idOf(vote) === id);
    const printed = layout.find((answer) => idOf(answer) === id);
    const weights = own.map(({ grounded, value }) =>
      grounded || value === null ? WEIGHTS.grounded : WEIGHTS.ungrounded,
    );
    return { id, votes: own, printed, weight: sum(weights) + (printed ? WEIGHTS.layout / layout.length : 0) };
  });
  return candidates.sort((a, b) => b.weight - a.weight);
}

function answerOf({ votes, printed }: Candidate): Answer {
  const count = ({ value }: Answer): number => votes.filter((vote) => vote.value === value).length;
  const commonest = votes.toSorted((a, b) => count(b) - count(a))[0] ?? printed!;
  // The same amount may be printed in several places, and the layout knows which has the key beside it.
  return { ...commonest, ...(printed && { boxes: printed.boxes, grounded: true }) };
}

/** The leader stands if `leastVotes` gave it, or if it is the one value that is printed at the key. */
export function fieldOf(candidates: readonly Candidate[], leastVotes: number): Field {
  const [leader] = candidates;
  const isOnlyPrinted = leader?.printed && candidates.filter(({ printed }) => printed).length === 1;
  const winner = leader && (leader.votes.length >= Math.max(1, leastVotes) || isOnlyPrinted) ? leader : undefined;
  const hasVotes = (winner ?? leader)?.votes.length;
  return {
    ...(winner ? answerOf(winner) : ABSENT),
    support: winner?.votes.length ?? 0,
    source: !hasVotes ? "layout" : winner?.printed ? "both" : "model",
    others: candidates
      .filter((candidate) => candidate !== winner)
      .map((candidate) => ({ value: answerOf(candidate).value, support: candidate.votes.length })),
  };
}
