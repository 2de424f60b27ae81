/** What a line of text is for. The layout network's outputs are in this order. */
export const ROLES = [
  /** Paragraphs, captions, tables: whatever belongs to no chart. */
  "prose",
  /** Under or over a plot. */
  "x-tick",
  /** Beside a plot. */
  "y-tick",
  /** A second level of labels, such as a year under its months. */
  "tick-group",
  "axis-title",
  "legend-label",
  /** Names the curve, area or slice that it stands at. */
  "mark-name",
  /** A mark's printed value. */
  "value",
  "title",
  /** A remark in a plot, a legend's heading, a sign of significance. */
  "note",
  "panel-letter",
] as const;
export type Role = (typeof ROLES)[number];

/** What a plot looks like at a glance. The layout network's outputs are in this order. */
export const PLOT_LOOKS = [
  "bars",
  "lying-bars",
  "lines",
  "areas",
  "scatter",
  "pie",
  "boxes",
  "forest",
  "survival",
  "heatmap",
] as const;
export type PlotLook = (typeof PLOT_LOOKS)[number];
