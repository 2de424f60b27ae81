import { randomBytes, randomInt } from "node:crypto";
import type { Audit, Drawn, verdictSchema } from "@unchart/client";
import { appendToLog, readLog } from "@unchart/pipeline";
import { drawLots, type Edit, errorInterval, keyOf, type Lot, shown, valueIn } from "@unchart/review";
import pMap from "p-map";
import type { z } from "zod";
import { Problem } from "../problem.ts";
import type { Desk } from "./backend.ts";
import { openChart } from "./charts.ts";
import { correct } from "./correct.ts";

const FOUND_WRONG = "an audit found it wrong";
const READS_AT_ONCE = 16;

type Verdict = "right" | "wrong";
type AuditEntry = { version: 1; id: string; by: string; at: string } & (
  | { type: "draw"; population: number; cells: Drawn[] }
  | { type: "verdict"; index: number; verdict: Verdict }
);

function auditsIn(log: readonly AuditEntry[]): Audit[] {
  const verdicts = new Map(
    log.flatMap((entry) => (entry.type === "verdict" ? [[`${entry.id} ${entry.index}`, entry.verdict]] : [])),
  );
  return log.toReversed().flatMap((entry) => {
    if (entry.type !== "draw") return [];
    const { id, by, at, population } = entry;
    const cells = entry.cells.map((cell, index) => ({ ...cell, verdict: verdicts.get(`${id} ${index}`) ?? null }));
    const judged = cells.filter(({ verdict }) => verdict).length;
    const wrong = cells.filter(({ verdict }) => verdict === "wrong").length;
    return [{ id, by, at, population, cells, judged, wrong, ...errorInterval(wrong, judged) }];
  });
}

export async function listAudits({ backend, shelf }: Desk): Promise<Audit[]> {
  return auditsIn(await readLog(backend.logs, shelf.audits));
}

/** Gives nothing if a correction has just taken the cell's trust away. */
async function cellFor(desk: Desk, { key, index }: Lot): Promise<Drawn[]> {
  const { result, sheet } = (await openChart(desk, key)).standing;
  const cell = result.cells.filter(({ trusted }) => trusted)[index];
  if (!cell) return [];
  const { row, column, value, rowIndex, columnIndex } = cell;
  const address = { row: shown(sheet.rows)[rowIndex]!.id, column: shown(sheet.columns)[columnIndex]!.id };
  return [{ key, file: result.origin.file, reading: result.id, address, row, column, value }];
}

export async function startAudit(desk: Desk, size: number, by: string): Promise<Audit> {
  const { population, lots } = drawLots(await desk.shelf.trustedCounts(), size, (limit) => randomInt(limit));
  const cells = (await pMap(lots, (lot) => cellFor(desk, lot), { concurrency: READS_AT_ONCE })).flat();
  if (cells.length === 0) throw new Problem(422, "nothing-trusted", "there are no trusted cells to draw from");
  const about = { version: 1, id: randomBytes(8).toString("hex"), by, at: new Date().toISOString() } as const;
  const entry: AuditEntry = { ...about, type: "draw", population, cells };
  await appendToLog(desk.backend.logs, desk.shelf.audits, () => entry);
  return auditsIn([entry])[0]!;
}

/** A cell that is known to be wrong must not go on being exported as trusted. */
async function tellChart(
  desk: Desk,
  { key, reading, address, value }: Drawn,
  verdict: Verdict,
  by: string,
): Promise<void> {
  const { sheet, revision } = (await openChart(desk, key)).standing;
  const isDoubted = sheet.changes[keyOf(address)]?.doubt === FOUND_WRONG;
  const isStillThere = sheet.reading.id === reading && valueIn(sheet, address) === value;
  if (!isStillThere || isDoubted === (verdict === "wrong")) return;
  const edit: Edit = isDoubted ? { type: "confirm", ...address } : { type: "doubt", ...address, why: FOUND_WRONG };
  await correct(desk, key, { by, revision, action: { type: "edit", edits: [edit] } }).catch((error: unknown) => {
    // Its row or series has been removed since.
    if (!(error instanceof Problem && error.code === "bad-correction")) throw error;
  });
}

export async function judge(
  desk: Desk,
  id: string,
  index: number,
  { by, verdict, was }: z.output<typeof verdictSchema>,
): Promise<Audit> {
  const find = (audits: Audit[]): Audit | undefined => audits.find((audit) => audit.id === id);
  await appendToLog<AuditEntry>(desk.backend.logs, desk.shelf.audits, (log) => {
    const cell = find(auditsIn(log))?.cells[index];
    if (!cell) throw new Problem(404, "not-found", "the audit has no such cell");
    if (cell.verdict === verdict) return undefined;
    if (cell.verdict !== was) throw new Problem(409, "conflict", `someone has just judged this cell ${cell.verdict}`);
    return { version: 1, id, by, at: new Date().toISOString(), type: "verdict", index, verdict };
  });
  const audit = find(await listAudits(desk))!;
  await tellChart(desk, audit.cells[index]!, verdict, by);
  return audit;
}
