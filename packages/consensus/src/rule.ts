/** The settings that decide a consensus and when to stop. */
export interface Rule {
  /** Samples take these in turn. Empty for no model. */
  models: readonly string[];
  /** Takes over charts that are still in doubt. */
  escalate?: string | undefined;
  ask: "always" | "doubtful";
  maxSamples: number;
  patience: number;
  coverage: number;
  tolerance: number;
  minSupport: number;
  lookahead: number;
}
