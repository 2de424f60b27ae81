// results URL FOLDER OUT_FOLDER: sends a folder's pictures to a running API, and saves the results as `extract` would.
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join, parse } from "node:path";
import { type Result, tableOf, toCsv } from "@unchart/table";

const [url, folder, out] = process.argv.slice(2);
if (!url || !folder || !out) throw new Error("usage: URL FOLDER OUT_FOLDER");

async function resultOf(path: string): Promise<Result> {
  const accepted = await fetch(`${url}/v1/charts`, { method: "POST", body: await readFile(path) });
  const { id } = (await accepted.json()) as { id: string };
  const events = await (await fetch(`${url}/v1/charts/${id}/events`)).text();
  const end = /^event: end\ndata: (.*)$/m.exec(events)?.[1];
  const { status, result } = JSON.parse(end ?? "{}") as { status?: string; result: Result };
  if (status !== "done") throw new Error(`${path} did not end as done: ${end ?? events}`);
  return result;
}

await mkdir(out, { recursive: true });
const pictures = (await readdir(folder)).filter((file) => /\.(?:png|jpe?g)$/i.test(file));
await Promise.all(
  pictures.map(async (file) => {
    const result = await resultOf(join(folder, file));
    await writeFile(join(out, `${parse(file).name}.json`), JSON.stringify(result));
    await writeFile(join(out, `${parse(file).name}.csv`), toCsv(tableOf(result)));
  }),
);
