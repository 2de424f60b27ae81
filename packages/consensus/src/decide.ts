import type { Consensus, Evidence, Measurement, Sample, Stop } from "@unchart/table";
import { relativeError } from "./cells.ts";
import { chartPoll } from "./chart-poll.ts";
import { emptyConsensus } from "./draft.ts";
import { fieldPoll } from "./fields/poll.ts";
import { isVote } from "./give-up.ts";
import type { Poll } from "./poll.ts";
import type { Rule } from "./rule.ts";
import { type Run, walk } from "./run.ts";

// Past this relative error a mark is too thin for its pixels to say much, however plain it is.
const COARSE = 0.2;

/** A sample to ask for. */
export interface Draw {
  number: number;
  model: string;
  /** How many times this model was asked before, which keys its kept reply. */
  turn: number;
}

export interface Decision {
  consensus: Consensus;
  /** The samples that the consensus rests on. */
  used: Sample[];
  /** Null while more samples are needed. */
  stop: Stop | null;
  /** Why the chart is unread. */
  reason?: string;
  /** The samples to have under way. Nothing changes until the first of them is in. */
  draws: Draw[];
}

interface Stage extends Run {
  draws: Draw[];
}

function pollOf({ measurement, fields }: Evidence, rule: Rule): Poll {
  return fields ? fieldPoll(fields, rule) : chartPoll(measurement, rule);
}

/** Runs the samples that `models` take in turn, numbered from `first`. */
function runStage(evidence: Evidence, rule: Rule, models: readonly string[], first: number): Stage {
  const byNumber = new Map(evidence.samples.map((sample) => [sample.number, sample]));
  const unbroken: Sample[] = [];
  while (unbroken.length < rule.maxSamples && byNumber.has(first + unbroken.length)) {
    unbroken.push(byNumber.get(first + unbroken.length)!);
  }
  const run = walk(unbroken, pollOf(evidence, rule), rule);
  const count = run.stop ? 0 : Math.min(run.wanted, rule.maxSamples - run.used.length);
  const draws = Array.from({ length: count }, (_, ahead): Draw => {
    const index = run.used.length + ahead;
    return { number: first + index, model: models[index % models.length]!, turn: Math.floor(index / models.length) };
  });
  return { ...run, draws: draws.filter(({ number }) => !byNumber.has(number)) };
}

function whyUnread(used: readonly Sample[], measurement: Measurement | undefined, wanted = "table"): string {
  if (used.length === 0) return measurement?.unread ?? "nothing was measured and no model was asked";
  const outcomes = [...new Set(used.map(({ outcome }) => outcome))];
  const counts = outcomes.map((kind) => `${used.filter(({ outcome }) => outcome === kind).length} ${kind}`);
  const fromModel =
    used.at(-1)!.outcome === "no-chart"
      ? "the model sees no chart"
      : `the model's replies gave no ${wanted} (${counts.join(", ")})`;
  return measurement?.unread ? `${measurement.unread}; ${fromModel}` : fromModel;
}

function decisionOf(
  { consensus, used, stop, draws }: Omit<Stage, "wanted">,
  measurement: Measurement | undefined,
): Decision {
  // Fields that no reply spoke of must not pass for fields that the document lacks.
  const isUnanswered = consensus?.fields && used.length > 0 && !used.some(({ fields }) => fields);
  if (stop && isUnanswered)
    return { consensus, used, stop: "unread", reason: whyUnread(used, undefined, "fields"), draws };
  if (consensus || !stop) return { consensus: consensus ?? emptyConsensus(), used, stop: stop ?? null, draws };
  return { consensus: emptyConsensus(), used, stop: "unread", reason: whyUnread(used, measurement), draws };
}

function isVouchedFor(consensus: Consensus | undefined, { coverage }: Rule): boolean {
  if (!consensus) return false;
  const { cells, fields } = consensus;
  const areSure = fields
    ? Object.values(fields).map(({ grounded }) => grounded)
    : cells.map((cell) => cell.trusted && (cell.value === 0 || relativeError(cell) <= COARSE));
  return areSure.filter(Boolean).length >= areSure.length * coverage;
}

/** The consensus so far, and either the samples to draw or why reading is over. Arrival order changes nothing. */
export function decide(evidence: Evidence, rule: Rule): Decision {
  const { measurement } = evidence;
  if (rule.models.length === 0 || rule.ask === "doubtful") {
    const consensus = pollOf(evidence, rule).consensus();
    if (rule.models.length === 0 || isVouchedFor(consensus, rule)) {
      return decisionOf({ consensus, used: [], stop: "measured", draws: [] }, measurement);
    }
  }
  const first = runStage(evidence, rule, rule.models, 0);
  const isSettled = first.stop === "agreed" || (!measurement && first.stop === "converged");
  if (!first.stop || isSettled || rule.escalate === undefined) return decisionOf(first, measurement);
  // The stronger model starts afresh, since the weaker one's many votes would drown it.
  const second = runStage(evidence, { ...rule, lookahead: 0 }, [rule.escalate], rule.maxSamples);
  const hasSpoken = second.used.some(({ outcome }) => isVote(outcome));
  const consensus = hasSpoken ? second.consensus : first.consensus;
  return decisionOf({ ...second, consensus, used: [...first.used, ...second.used] }, measurement);
}
