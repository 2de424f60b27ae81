import { z } from "zod";
import { type Listening, type Served, serveHttp } from "../http.ts";
import { withOpenApi } from "../openapi.ts";
import { Problem } from "../problem.ts";
import { route, routerOf } from "../route.ts";
import { BATCH_UPLOAD, type Received, withUploads } from "../upload.ts";
import type { Backend } from "./backend.ts";
import { servePage } from "./page.ts";
import { reviewRoutes } from "./routes.ts";

export const UPLOADS = "/v1/review/files";

/** Serves the page and its routes with no queue. `add` takes dropped files, and gives their collection's id. */
export function serveReview(
  backend: Backend,
  add: (files: Received[]) => Promise<string>,
  listening: Listening,
): Promise<Served> {
  const uploads = route({
    method: "post",
    path: UPLOADS,
    operation: "addFiles",
    summary: "Read files into the folder",
    accepts: ["multipart/form-data"],
    status: 202,
    answer: z.object({ id: z.string() }),
    handle: async ({ request }) => ({ id: await withUploads(request, BATCH_UPLOAD, add) }),
  });
  return serveHttp(listening, {
    guarded: [routerOf(withOpenApi([uploads, ...reviewRoutes(backend)])), servePage()],
    // Whoever asks started this server on their own files, so they may know the cause.
    explain: ({ message }) => new Problem(500, "internal", message),
  });
}
