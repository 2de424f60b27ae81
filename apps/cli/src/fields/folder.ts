import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ifMissing, writeWhole } from "@unchart/storage";
import { type FieldsResult, fieldsResultSchema } from "@unchart/table";
import { stemsFor } from "../stems.ts";

async function mayReplace(path: string, { origin }: FieldsResult): Promise<boolean> {
  const text = await readFile(path, "utf8").catch(ifMissing);
  if (text === undefined) return true;
  try {
    const earlier = fieldsResultSchema.parse(JSON.parse(text)).origin;
    return earlier.hash === origin.hash || resolve(earlier.file) === resolve(origin.file);
  } catch {
    return false;
  }
}

/** The folder that `--out` names. It replaces only the fields that it wrote for the same input. */
export class FieldsFolder {
  readonly #root: string;
  readonly #written = new Set<string>();

  constructor(root: string) {
    this.#root = root;
  }

  async write(relative: string, result: FieldsResult): Promise<void> {
    for (const stem of stemsFor(relative)) {
      const path = join(this.#root, `${stem}.json`);
      const claim = path.normalize().toLowerCase();
      if (this.#written.has(claim) || !(await mayReplace(path, result))) continue;
      this.#written.add(claim);
      return writeWhole(path, `${JSON.stringify(result)}\n`);
    }
  }
}
