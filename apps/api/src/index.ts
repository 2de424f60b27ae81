import { type Running, type Services, subscribe } from "@unchart/queue";
import { batchRoutes } from "./batches/control.ts";
import { batchResultRoutes } from "./batches/results.ts";
import { chartRoutes } from "./charts.ts";
import { fieldsRoutes } from "./fields.ts";
import { withOpenApi } from "./openapi.ts";
import { routerOf } from "./route.ts";
import { type Listening, listen } from "./server.ts";

export { type Listening, listen } from "./server.ts";

export async function startApi(services: Services, listening: Listening): Promise<Running> {
  const changes = await subscribe(services.redis, ["updated", "ended"]);
  try {
    const routes = [
      ...chartRoutes(services, changes),
      ...fieldsRoutes(services),
      ...batchRoutes(services),
      ...batchResultRoutes(services),
    ];
    const server = await listen(services, listening, routerOf(withOpenApi(routes)));
    return { close: () => server.close().finally(changes.close) };
  } catch (error) {
    changes.close();
    throw error;
  }
}
