import type { Consensus, Measurement, Sample, Stop } from "@unchart/table";
import { fromMeasurement, fromSamples } from "./conclude.ts";
import { isStable } from "./ensemble/convergence.ts";
import { addToEnsemble, emptyEnsemble, mediansOf } from "./ensemble/ensemble.ts";
import { tally } from "./ensemble/tally.ts";
import { type Fusion, fuse } from "./fuse/fuse.ts";
import { addToPanel, openPanel } from "./fuse/panel.ts";
import type { Rule } from "./rule.ts";

const FIRST_SAMPLES = 2;

/** Where one model's samples have got to. */
export interface Run {
  used: Sample[];
  consensus: Consensus | undefined;
  stop: Stop | undefined;
  /** While there is no stop: how many samples past those used to have under way. */
  wanted: number;
}

/** Walks the samples in order and stops at the shortest run that satisfies the rule. */
export function walk(samples: readonly Sample[], measurement: Measurement | undefined, rule: Rule): Run {
  const ensemble = emptyEnsemble();
  const panel = measurement?.table.series.length ? openPanel(measurement) : undefined;
  const used: Sample[] = [];
  let [medians, streak, denials] = [[] as number[][], 0, 0];
  let fusion: Fusion | undefined;
  let stop: Stop | undefined;
  for (const sample of samples) {
    used.push(sample);
    if (sample.table) {
      addToEnsemble(ensemble, sample.table);
      const next = mediansOf(ensemble, rule.minSupport);
      streak = ensemble.members.length > FIRST_SAMPLES && isStable(medians, next, rule) ? streak + 1 : 0;
      medians = next;
      if (panel) {
        addToPanel(panel, sample.table);
        fusion = fuse(panel, tally(ensemble, rule.minSupport), rule);
      }
    }
    if (sample.outcome === "no-chart") denials++;
    if (fusion?.agreed) stop = "agreed";
    else if (denials >= FIRST_SAMPLES && denials > ensemble.members.length) stop = "unread";
    else if (ensemble.members.length >= FIRST_SAMPLES && streak >= rule.patience) stop = "converged";
    else if (used.length >= rule.maxSamples) stop = "max-samples";
    if (stop) break;
  }
  const said = fusion ? undefined : tally(ensemble, rule.minSupport);
  const consensus =
    stop === "unread"
      ? undefined
      : (fusion?.consensus ?? (said ? fromSamples(said, measurement) : fromMeasurement(measurement)));
  // Any one sample may agree with a measurement, so none is drawn ahead until the first ones have failed to.
  const needed = panel ? 1 : Math.max(0, FIRST_SAMPLES - ensemble.members.length) + rule.patience - streak;
  return { used, consensus, stop, wanted: needed + (panel && used.length <= FIRST_SAMPLES ? 0 : rule.lookahead) };
}
