import { type Running, type Services, subscribe } from "@unchart/queue";
import { batchRoutes } from "./batches/control.ts";
import { batchResultRoutes } from "./batches/results.ts";
import { chartRoutes } from "./charts.ts";
import { fieldsRoutes } from "./fields.ts";
import { withOpenApi } from "./openapi.ts";
import { servePage } from "./review/page.ts";
import { queueBackend } from "./review/queue-backend.ts";
import { reviewRoutes } from "./review/routes.ts";
import { routerOf } from "./route.ts";
import { type Listening, listen } from "./server.ts";

export * from "./review/alone.ts";
export type * from "./review/backend.ts";
export * from "./review/listing.ts";
export { type Listening, listen } from "./server.ts";
export type { Received } from "./upload.ts";

export async function startApi(services: Services, listening: Listening): Promise<Running> {
  const changes = await subscribe(services.redis, ["updated", "ended"]);
  const backend = queueBackend(services);
  function release(): void {
    changes.close();
    backend.pool.close();
  }
  try {
    const routes = [
      ...chartRoutes(services, changes),
      ...fieldsRoutes(services),
      ...batchRoutes(services),
      ...batchResultRoutes(services),
      ...reviewRoutes(backend),
    ];
    const server = await listen(services, listening, routerOf(withOpenApi(routes)).use(servePage()));
    return { close: () => server.close().finally(release) };
  } catch (error) {
    release();
    throw error;
  }
}
