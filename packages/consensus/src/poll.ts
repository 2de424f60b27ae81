import type { Consensus, Sample } from "@unchart/table";

/** Counts samples of one kind, a chart's tables or a document's fields, in the order of their numbers. */
export interface Poll {
  /** Whether one sample may end the reading, by agreeing with what was read with no model. */
  canAgree: boolean;
  /** Gives nothing for a sample that holds no vote. `stable` means that it hardly moved the consensus. */
  add(sample: Sample): { stable: boolean; agreed: boolean } | undefined;
  consensus(): Consensus | undefined;
}
