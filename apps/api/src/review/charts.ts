import type { ReviewChart } from "@unchart/client";
import { type Placed, standingAt } from "@unchart/pipeline";
import { type Standing, sheetOf } from "@unchart/review";
import { Problem } from "../problem.ts";
import type { Desk, Held } from "./backend.ts";

export interface Opened {
  held: Extract<Held, { status: "done" }>;
  standing: Standing & { result: Placed };
}

function missing(): never {
  throw new Problem(404, "not-found", "there is no chart with this key");
}

/** A chart that has been read, as people have left it. */
export async function openChart({ backend, shelf }: Desk, key: string): Promise<Opened> {
  const held = (await shelf.chart(key)) ?? missing();
  if (held.status !== "done") throw new Problem(409, held.status, `the chart is ${held.status}`);
  return { held, standing: (await standingAt(backend.logs, held)) ?? missing() };
}

export async function viewChart({ backend, shelf }: Desk, asked: string): Promise<ReviewChart> {
  const held = (await shelf.chart(asked)) ?? missing();
  const { key, status, document } = held;
  if (held.status !== "done") {
    const { origin, error, interim } = held;
    const untouched = { revision: "", hasRerun: false, steps: [], canUndo: false, canRedo: false };
    return { key, status, document, origin, error, sheet: interim ? sheetOf(interim) : null, ...untouched };
  }
  const { result, preface: _, ...standing } = (await standingAt(backend.logs, held)) ?? missing();
  return { key, status, document, origin: result.origin, review: result.review, ...standing };
}
