import { Pool } from "@unchart/pipeline";
import { fencedLogs, recentSingles, type Services } from "@unchart/queue";
import { findBatch, listBatches } from "../batches/find.ts";
import type { Backend } from "./backend.ts";
import { batchShelf, summaryOf } from "./batch-shelf.ts";
import { SINGLES, singlesShelf } from "./singles-shelf.ts";

// They start only when a person asks for a page, a box, an axis or an overlay.
const MOST_PROCESSES = 2;

export function queueBackend(services: Services): Backend {
  const { configuration } = services;
  const { resources } = configuration;
  const singles = singlesShelf(services);
  return {
    configuration,
    logs: fencedLogs(services),
    pool: new Pool(Math.min(MOST_PROCESSES, resources.processes), resources),
    async collections(offset, limit) {
      const { total, items } = await listBatches(services, offset, limit);
      const hasSingles = offset === 0 && (await recentSingles(services)).size > 0;
      const summaries = [
        ...items.map((batch) => summaryOf(services, batch)),
        ...(hasSingles ? [singles.summary()] : []),
      ];
      return { total, items: await Promise.all(summaries), uploads: "/v1/batches" };
    },
    shelf: async (id) => (id === SINGLES ? singles : batchShelf(services, await findBatch(services, id))),
  };
}
