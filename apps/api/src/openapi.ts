import { problemSchema } from "@unchart/client";
import { VERSION } from "@unchart/pipeline";
import { z } from "zod";
import { fieldsOf, type Route, route } from "./route.ts";

const BYTES = { type: "string", format: "binary" };
const FORM = { type: "object", additionalProperties: BYTES };

function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): object {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io });
  return rest;
}

function contentOf(kind: z.ZodType | readonly string[], io: "input" | "output"): object {
  if (kind instanceof z.ZodType) return { "application/json": { schema: jsonSchemaOf(kind, io) } };
  return Object.fromEntries(kind.map((type) => [type, { schema: type === "multipart/form-data" ? FORM : BYTES }]));
}

function parametersOf({ path, query, headers = {} }: Route): object[] {
  const text = { type: "string" };
  const needed = (query && z.toJSONSchema(query, { io: "input" }).required) ?? [];
  return [
    ...[...path.matchAll(/:(\w+)/g)].map(([, name]) => ({ name, in: "path", required: true, schema: text })),
    ...Object.entries(query ? fieldsOf(query) : {}).map(([name, { description, ...schema }]) => ({
      name,
      in: "query",
      required: needed.includes(name),
      description,
      schema,
    })),
    ...Object.entries(headers).map(([name, description]) => ({ name, in: "header", description, schema: text })),
  ];
}

function operationOf(described: Route): object {
  const { operation, summary, body, accepts, status = 200, answer } = described;
  const taken = body ?? accepts;
  return {
    operationId: operation,
    summary,
    parameters: parametersOf(described),
    requestBody: taken && { content: contentOf(taken, "input") },
    responses: {
      [status]: { description: "Success", content: contentOf(answer, "output") },
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

function documentOf(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const described of routes) {
    const path = described.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [described.method]: operationOf(described) };
  }
  const problem = { "application/problem+json": { schema: jsonSchemaOf(problemSchema, "output") } };
  return {
    openapi: "3.1.0",
    info: { title: "unchart", version: VERSION },
    paths,
    security: [{ apiKey: [] }, {}],
    components: {
      responses: { Problem: { description: "An RFC 9457 problem document", content: problem } },
      securitySchemes: { apiKey: { type: "http", scheme: "bearer" } },
    },
  };
}

/** The routes, and one more that describes them. */
export function withOpenApi(routes: readonly Route[]): Route[] {
  const describing = route({
    method: "get",
    path: "/openapi.json",
    operation: "getOpenApi",
    summary: "This document",
    answer: z.unknown(),
    handle: async () => documentOf(routes),
  });
  return [...routes, describing];
}
