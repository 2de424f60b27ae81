import type { Sample } from "../sample.ts";
import { type Block, blocksOf, withoutReasoning } from "./blocks.ts";
import { described, splitDescription } from "./description.ts";
import { endsInLoop, repeatsRows } from "./looping.ts";
import { isNumber, repairBlock } from "./repair.ts";
import { shapeTable } from "./shape.ts";

/** What the prompt asks a model to say when the picture holds no chart. */
export const NO_CHART = "NO CHART";

const REFUSAL = /\b(?:i(?:'m| am) (?:sorry|unable|not able)|i (?:can't|cannot|won't)|sorry,)/i;

/** Rows that hold a number. A sentence with a comma in it has too few to pass for a table. */
function dataRows({ rows, delimiter }: Block): number {
  const count = rows.filter((row) => row.slice(1).some(isNumber)).length;
  const isDeliberate = delimiter === "\t" || delimiter === "|";
  const isBare = rows.length === 2 && !/[.:!?]$/.test(rows[1]!.at(-1)!);
  return rows.length >= 2 && (isDeliberate || count >= 2 || isBare) ? count : 0;
}

/** The fullest block; of near equals a fenced one, then the surer delimiter, then the model's last word. */
function bestBlock(blocks: readonly Block[]): Block | undefined {
  const counted = blocks.map((block) => ({ block, count: dataRows(block) }));
  const most = counted.reduce((top, { count }) => Math.max(top, count), 1);
  const full = counted.filter(({ count }) => count >= most * 0.5).map(({ block }) => block);
  const preferred = full.some(({ fenced }) => fenced) ? full.filter(({ fenced }) => fenced) : full;
  return preferred.findLast(({ delimiter }) => delimiter === preferred[0]!.delimiter);
}

/** Reads the table out of a reply that the model finished. */
export function parseReply(reply: string): Pick<Sample, "outcome" | "table"> {
  const answer = withoutReasoning(reply);
  if (answer.replace(/`{3}\w*/g, "").trim() === "") return { outcome: "empty" };
  if (endsInLoop(answer)) return { outcome: "looping" };
  const { description, rest } = splitDescription(answer);
  const block = bestBlock(blocksOf(rest));
  if (block) {
    if (repeatsRows(block.rows)) return { outcome: "looping" };
    const { header, body } = repairBlock(block);
    const table = shapeTable(header, body);
    if (table.series.length > 0) return { outcome: "table", table: described(table, description) };
  }
  if (answer.toUpperCase().replaceAll("_", " ").includes(NO_CHART)) return { outcome: "no-chart" };
  return { outcome: REFUSAL.test(answer.replaceAll("’", "'")) ? "refused" : "no-table" };
}
