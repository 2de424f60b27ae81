import { realpathSync, statSync } from "node:fs";
import { type Backend, type Received, serveReview, UPLOADS } from "@unchart/api";
import { type Options, Pool, requireKey } from "@unchart/pipeline";
import getPort from "get-port";
import { configurationOf } from "../configuration.ts";
import { untilSignalled } from "../signals.ts";
import { badUsage, printable } from "../terminal.ts";
import { FOLDER, FolderShelf } from "./folder-shelf.ts";

const USUAL_PORT = 8081;

interface Flags extends Options {
  port?: number;
  host: string;
}

/** Serves the review page over an output folder until a signal comes. */
export async function review(folder: string, { port, host, apiKey, ...options }: Flags): Promise<void> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw badUsage(`${folder} is no folder; give the one that extract --out wrote, or an empty one`);
  const configuration = configurationOf(options);
  requireKey(configuration);
  const pool = new Pool(configuration.resources.processes, configuration.resources);
  const shelf = new FolderShelf(realpathSync.native(folder), configuration, pool);
  const backend: Backend = {
    configuration,
    logs: shelf.review.logs,
    pool,
    collections: async () => ({ total: 1, items: [await shelf.summary()], uploads: UPLOADS }),
    shelf: async (id) => (id === FOLDER ? shelf : undefined),
  };
  const add = (files: Received[]): Promise<string> => shelf.drops.add(files).then(() => FOLDER);
  const signalled = untilSignalled();
  const served = await serveReview(backend, add, {
    host,
    port: port ?? (await getPort({ port: USUAL_PORT, host })),
    apiKey,
  });
  await shelf.refresh();
  process.stdout.write(`Reviewing ${printable(folder)} at ${served.url}\n`);
  await signalled;
  shelf.drops.close();
  await served.close();
  await shelf.writer.flush();
  pool.close();
}
