import { readFile } from "node:fs/promises";
import { ifMissing, writeWhole } from "@unchart/storage";
import { badUsage } from "../terminal.ts";

/** Stands for any batch, in a file that 0.1.0 wrote. The server ignores the cursor if it is another batch's. */
const ANY_BATCH = "";

/** A cursor file has a line "BATCH CURSOR" for each batch that has been exported with it. */
async function cursorsIn(file: string): Promise<Map<string, number>> {
  const lines = ((await readFile(file, "utf8").catch(ifMissing)) ?? "").split("\n").map((line) => line.trim());
  return new Map(
    lines.filter(Boolean).map((line) => {
      const [, batch = ANY_BATCH, cursor] = /^(?:(\w+) )?(\d{1,16})$/.exec(line) ?? [];
      if (!cursor) throw badUsage(`${file} does not hold a cursor`);
      return [batch, Number(cursor)];
    }),
  );
}

export async function readCursor(file: string, batch: string): Promise<number> {
  const cursors = await cursorsIn(file);
  return cursors.get(batch) ?? cursors.get(ANY_BATCH) ?? 0;
}

export async function writeCursor(file: string, batch: string, cursor: number): Promise<void> {
  const cursors = (await cursorsIn(file)).set(batch, cursor);
  cursors.delete(ANY_BATCH);
  await writeWhole(file, [...cursors].map((pair) => `${pair.join(" ")}\n`).join(""));
}
