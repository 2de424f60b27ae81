import { labelSimilarity, mean, normaliseLabel } from "@unchart/table";
import type { Cluster } from "../ensemble/ensemble.ts";
import { type Label, letters } from "../grid.ts";
import { isVouched, type Panel } from "./panel.ts";
import { misreadRows } from "./row-labels.ts";

// An invented label is about 0.2 like the printed one, and a misread one seldom under 0.4.
const INVENTED = 0.3;
const RECOGNISABLE = 0.45;
const NEARLY_SAME = 0.85;
/** So many labels are not alike on average by chance. */
const SEVERAL = 4;
/** In letters. */
const WORD = 4;

/** One row or column as OCR read it, if it did, and as the samples spell it most like that. */
interface Naming {
  printed: Label | undefined;
  said: Label;
  /** NaN unless both sides have it. */
  similarity: number;
}

function similarityOf(printed: Label, said: Label): number {
  return said.key === printed.key ? 1 : labelSimilarity(letters(printed), letters(said));
}

function namingOf(printed: Label | undefined, { spellings, name }: Cluster): Naming {
  if (!printed || spellings.length === 0) return { printed, said: name, similarity: Number.NaN };
  return spellings
    .map((said) => ({ printed, said, similarity: similarityOf(printed, said) }))
    .reduce((best, next) => (next.similarity > best.similarity ? next : best));
}

/**
 * OCR slips on single letters and loses ends of labels. A model spells well, but invents a plausible label
 * where it cannot see one. So the model's label wins where it is recognisably the printed one.
 */
function chooseLabel({ printed, said, similarity }: Naming, needed: number): string {
  if (!printed) return said.text;
  if (Number.isNaN(similarity) || (printed.value !== undefined && said.value !== undefined)) return printed.text;
  const [seen, spelt] = [letters(printed), letters(said)];
  // Models turn "1d" or "<13" into numbers of their own, while OCR turns digits into like letters.
  if (said.value !== undefined && said.xDate === undefined && seen !== "") {
    const asDigits = printed.key.replace(/[oils]/g, (letter) => "0115"["oils".indexOf(letter)]!);
    return asDigits.replace(/[ .,']/g, "") === spelt ? said.text : printed.text;
  }
  const digitsIn = (text: string): number => text.replace(/\D/g, "").length;
  const dropsNumber = digitsIn(seen) >= digitsIn(spelt) + 3 && /\p{L}/u.test(seen) === /\p{L}/u.test(spelt);
  const dropsWord = dropsNumber || (seen.length >= spelt.length + WORD && similarity >= 0.7);
  const isPart = seen.length < 2 || spelt.includes(seen);
  if (dropsWord || (similarity < needed && !isPart)) return printed.text;
  // Labels are keys to join on, and a model likes to typeset a printed hyphen as a dash.
  return printed.text.includes("-") ? said.text.replace(/[‐‑‒–—−]/g, "-") : said.text;
}

/** How like the printed label the model's must be to replace it, going by how its other labels compare. */
function likenessNeeded(namings: readonly Naming[], isLiterate: boolean): number {
  const similarities = namings.flatMap(({ printed, similarity }) =>
    printed?.text && printed.value === undefined && !Number.isNaN(similarity) ? [similarity] : [],
  );
  if (isLiterate || (similarities.length >= SEVERAL && mean(similarities) >= RECOGNISABLE)) return 0;
  return similarities.some((similarity) => similarity < INVENTED) ? NEARLY_SAME : RECOGNISABLE;
}

function nameSeries(panel: Panel, columns: readonly Naming[], needed: number): string[] {
  // A name that the chart prints somewhere was not invented, however unlike the one taken from the legend.
  const wording = new Set(columns.length > 1 ? panel.measurement.wording?.map(normaliseLabel) : []);
  const isAnothers = ({ said, similarity }: Naming): boolean =>
    columns.some(({ printed }) => printed && similarityOf(printed, said) > Math.max(RECOGNISABLE, similarity) + 0.1);
  const isRenamed = !isVouched(panel) && panel.mends.every(({ swapped }) => swapped);
  return columns.map((column) => {
    if (isRenamed && column.said.text) return column.said.text;
    if (isAnothers(column)) return column.printed!.text;
    return chooseLabel(column, wording.has(column.said.key) ? 0 : needed) || "value";
  });
}

export interface Name {
  text: string;
  /**
   * `both` where the samples bear OCR's label out, `model` where OCR has none that can be right, and `ocr` where the
   * samples have none or read another word.
   */
  restsOn: "both" | "model" | "ocr";
}

function nameOf(text: string, { printed, said, similarity }: Naming): Name {
  if (!printed) return { text, restsOn: "model" };
  const isSameNumber = printed.value !== undefined && printed.value === said.value;
  const isOtherNumber = printed.value !== undefined && said.value !== undefined && printed.key !== said.key;
  const isAlike = !isOtherNumber && (text !== printed.text || similarity >= NEARLY_SAME);
  return { text, restsOn: !Number.isNaN(similarity) && (isSameNumber || isAlike) ? "both" : "ocr" };
}

/** A column's label as that of its series. */
function ofSeries(label: Label): Label {
  return { ...label, text: label.about?.series ?? label.text };
}

/** The name of every row and every column's series in the panel's ensemble. `isLiterate` takes the model's reading on trust. */
export function namesOf(panel: Panel, isLiterate: boolean): { rows: Name[]; columns: Name[] } {
  const { grid, ensemble } = panel;
  const rows = ensemble.rows.map((cluster, row) => namingOf(grid.rows[row], cluster));
  const columns = ensemble.columns.map(({ name, spellings }, column) =>
    namingOf(panel.columns[column]?.named ? ofSeries(grid.columns[column]!) : undefined, {
      name: ofSeries(name),
      spellings: spellings.map(ofSeries),
    }),
  );
  const shared = rows.filter(({ similarity }) => !Number.isNaN(similarity));
  const misread = misreadRows(
    shared.map(({ printed }) => printed!),
    shared.map(({ said }) => said),
    isVouched(panel),
  );
  const renamed = new Set(shared.filter((_, row) => misread[row]));
  const needed = likenessNeeded([...rows.filter((row) => !renamed.has(row)), ...columns], isLiterate);
  const nameRow = (row: Naming): Name =>
    renamed.has(row) && row.said.key !== row.printed!.key
      ? { text: row.said.text, restsOn: "model" }
      : nameOf(chooseLabel(row, needed), row);
  return {
    rows: rows.map(nameRow),
    columns: nameSeries(panel, columns, needed).map((text, column) => nameOf(text, columns[column]!)),
  };
}
