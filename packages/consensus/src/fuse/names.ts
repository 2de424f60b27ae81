import { labelSimilarity, mean } from "@unchart/table";
import type { Cluster } from "../ensemble/ensemble.ts";
import type { Label } from "../grid.ts";
import type { Panel } from "./panel.ts";

const NEARLY_SAME = 0.8;
// An invented label is about 0.2 alike. Several that average more are the printed ones, badly read by OCR.
const RECOGNISABLE = 0.4;
const SEVERAL = 4;
const WORD = 4;

/** What is left of a label when OCR's commonest slips, spaces and punctuation, are set aside. */
function letters({ key }: Label): string {
  return key.replace(/[^\p{L}\p{N}]/gu, "");
}

function closestSpelling(measured: Label, { spellings }: Cluster): { label: Label; similarity: number } | undefined {
  return spellings
    .map((label) => ({ label, similarity: labelSimilarity(letters(measured), letters(label)) }))
    .sort((a, b) => b.similarity - a.similarity)[0];
}

/**
 * OCR slips on single letters and loses ends of labels. A model spells well, but invents a plausible label
 * where it cannot see one. So the model's label wins where it is recognisably the printed one.
 */
function chooseLabel(measured: Label, cluster: Cluster, isLiterate: boolean): string {
  const closest = closestSpelling(measured, cluster);
  if (!closest) return measured.text;
  const { label, similarity } = closest;
  if (measured.value !== undefined && label.value !== undefined) return measured.text;
  const [seen, said] = [letters(measured), letters(label)];
  // Models turn "1d" or "0-11" into numbers of their own, while OCR turns digits into like letters.
  if (label.value !== undefined && seen !== "") {
    return seen.replace(/[oils]/g, (letter) => "0115"["oils".indexOf(letter)]!) === said ? label.text : measured.text;
  }
  const digitsIn = (text: string): number => text.replace(/\D/g, "").length;
  const dropsWord = (seen.length >= said.length + WORD && similarity >= 0.7) || digitsIn(seen) >= digitsIn(said) + 3;
  const isPart = seen.length < 2 || said.includes(seen);
  if (dropsWord || !(similarity >= NEARLY_SAME || isPart || isLiterate)) return measured.text;
  // Labels are keys to join on, and a model likes to typeset a printed hyphen as a dash.
  return measured.text.includes("-") ? label.text.replace(/[‐‑‒–—−]/g, "-") : label.text;
}

/** The name of every row and column of the panel's ensemble. A model that can read printed values can read labels. */
export function namesOf(
  { grid, ensemble, measurement }: Panel,
  readsPrint: boolean,
): { rows: string[]; columns: string[] } {
  const rows = ensemble.rows.map((cluster, row) => ({ cluster, printed: grid.rows[row] }));
  const columns = ensemble.columns.map((cluster, column) => ({
    cluster,
    printed: measurement.table.series[column]?.named ? grid.columns[column] : undefined,
  }));
  const similarities = [...rows, ...columns].flatMap(({ cluster, printed }) =>
    printed?.text && printed.value === undefined ? (closestSpelling(printed, cluster)?.similarity ?? []) : [],
  );
  const isLiterate = readsPrint || (similarities.length >= SEVERAL && mean(similarities) >= RECOGNISABLE);
  const name = ({ cluster, printed }: (typeof rows)[number]): string =>
    printed ? chooseLabel(printed, cluster, isLiterate) : cluster.name.text;
  return { rows: rows.map(name), columns: columns.map((column) => name(column) || "value") };
}
