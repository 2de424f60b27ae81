import { mkdir, readdir } from "node:fs/promises";
import { UnchartError } from "@unchart/pipeline";

export async function makeEmptyFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  if ((await readdir(folder)).length > 0)
    throw new UnchartError("bad-usage", `${folder} is not empty; name a new folder for the set`);
}
