import express, { type Request, type Response, Router } from "express";
import { z } from "zod";
import { Problem } from "./problem.ts";

interface Given<Query, Body> {
  params: Record<string, string>;
  query: Query;
  body: Body;
  request: Request;
  response: Response;
}

/** A route with its schemas, which both check its requests and describe it in the OpenAPI document. */
export interface Route<Query = unknown, Body = unknown, Answer = unknown> {
  method: "get" | "post" | "patch" | "put" | "delete";
  /** With `:name` for a parameter. */
  path: string;
  operation: string;
  summary: string;
  query?: z.ZodType<Query>;
  headers?: Record<string, string>;
  /** A JSON body. */
  body?: z.ZodType<Body>;
  /** The media types of a body that the handler reads by itself. */
  accepts?: readonly string[];
  status?: number;
  /** What the handler returns, to be sent as JSON; or the media types of what it sends by itself. */
  answer: z.ZodType<Answer> | readonly string[];
  handle(given: Given<Query, Body>): Promise<NoInfer<Answer>>;
}

export function route<Query, Body, Answer = void>(described: Route<Query, Body, Answer>): Route {
  return described as Route;
}

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  throw new Problem(400, "bad-request", faults.join("; "));
}

export function fieldsOf(schema: z.ZodType): Record<string, z.core.JSONSchema.JSONSchema> {
  return z.toJSONSchema(schema, { io: "input" }).properties as Record<string, z.core.JSONSchema.JSONSchema>;
}

/** A query holds only text, so the fields that the schema has as numbers and switches are converted first. */
function queryReader<T>(schema: z.ZodType<T>): (query: object) => T {
  const fields = fieldsOf(schema);
  const convert = (name: string, text: unknown): unknown => {
    const type = fields[name]?.type;
    if (typeof text !== "string" || text.trim() === "") return text;
    if (type === "boolean") return z.stringbool().safeParse(text).data ?? text;
    return type === "integer" || type === "number" ? Number(text) : text;
  };
  return (query) =>
    checked(schema, Object.fromEntries(Object.entries(query).map(([name, text]) => [name, convert(name, text)])));
}

export function routerOf(routes: readonly Route[]): Router {
  const router = Router();
  for (const { method, path, query, body, status = 200, answer, handle } of routes) {
    const readQuery = query && queryReader(query);
    // Whatever type the body claims, since curl -d calls it a form.
    const parsers = body ? [express.json({ type: () => true, limit: "16mb" })] : [];
    router[method](path, ...parsers, async (request, response) => {
      const given = { query: readQuery?.(request.query), body: body && checked(body, request.body ?? {}) };
      response.status(status);
      const value = await handle({ ...given, params: request.params as Record<string, string>, request, response });
      if (answer instanceof z.ZodType) response.json(value);
    });
  }
  return router;
}
