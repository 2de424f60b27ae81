import type { Measurement } from "@unchart/table";
import { fromMeasurement, fromSamples } from "./conclude.ts";
import { areNamesSettled, isStable } from "./ensemble/convergence.ts";
import { addToEnsemble, emptyEnsemble, mediansOf } from "./ensemble/ensemble.ts";
import { tally } from "./ensemble/tally.ts";
import { type Fusion, fuse } from "./fuse/fuse.ts";
import { addToPanel, openPanel } from "./fuse/panel.ts";
import type { Poll } from "./poll.ts";
import type { Rule } from "./rule.ts";

/** Ensembles the samples' tables, and fuses them with the measurement where that has a table too. */
export function chartPoll(measurement: Measurement | undefined, rule: Rule): Poll {
  const ensemble = emptyEnsemble();
  const panel = measurement?.table.series.length ? openPanel(measurement) : undefined;
  let medians: number[][] = [];
  let fusion: Fusion | undefined;
  return {
    canAgree: panel !== undefined,
    add({ table }) {
      if (!table) return undefined;
      const before = medians;
      addToEnsemble(ensemble, table);
      medians = mediansOf(ensemble, rule.minSupport);
      if (panel) {
        addToPanel(panel, table);
        fusion = fuse(panel, tally(ensemble, rule.minSupport), rule);
      }
      const stable = isStable(before, medians, rule) && areNamesSettled(ensemble, medians);
      return { stable, agreed: fusion?.agreed ?? false };
    },
    consensus() {
      if (fusion) return fusion.consensus;
      const said = tally(ensemble, rule.minSupport);
      return said ? fromSamples(said, measurement) : fromMeasurement(measurement);
    },
  };
}
