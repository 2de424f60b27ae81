import { labelSimilarity } from "@unchart/table";
import type { Cluster } from "../ensemble/ensemble.ts";
import type { Label } from "../grid.ts";

const NEARLY_SAME = 0.8;

/** What is left of a label when OCR's commonest slips, spaces and punctuation, are set aside. */
function letters({ key }: Label): string {
  return key.replace(/[^\p{L}\p{N}]/gu, "");
}

function closestSpelling(measured: Label, { spellings }: Cluster): { label: Label; similarity: number } | undefined {
  return spellings
    .map((label) => ({ label, similarity: labelSimilarity(letters(measured), letters(label)) }))
    .sort((a, b) => b.similarity - a.similarity)[0];
}

/** Of the text labels that both sides have, the share that the model spells nearly as OCR does. */
export function literacyOf(measured: readonly Label[], clusters: readonly Cluster[]): number {
  const matches = measured.flatMap((label, index) =>
    label.value === undefined ? (closestSpelling(label, clusters[index]!) ?? []) : [],
  );
  return matches.filter(({ similarity }) => similarity >= NEARLY_SAME).length / (matches.length || 1);
}

/**
 * OCR slips on single letters and loses ends of labels. A model spells well, but invents a plausible label
 * where it cannot see one. So the model's label wins where it is recognisably the printed one.
 */
export function chooseLabel(measured: Label, cluster: Cluster, isLiterate: boolean): string {
  const closest = closestSpelling(measured, cluster);
  if (!closest) return measured.text;
  const { label, similarity } = closest;
  if (measured.value !== undefined && label.value !== undefined)
    return measured.value === label.value ? label.text : measured.text;
  const [seen, said] = [letters(measured), letters(label)];
  const isPart = seen.length >= 2 && said.includes(seen);
  return similarity >= NEARLY_SAME || isPart || seen === "" || isLiterate ? label.text : measured.text;
}
