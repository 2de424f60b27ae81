// How a chart's table and picture are answered, whichever route has found the chart.
import { keys, type StoredImage } from "@unchart/pipeline";
import type { Storage } from "@unchart/storage";
import { type Result, tableOf, toCsv } from "@unchart/table";
import type { Response } from "express";
import { Problem } from "./problem.ts";

interface Standing {
  status: string;
  result: Result | null;
  error?: { message: string } | undefined;
}

export function finished({ status, result, error }: Standing): Result {
  if (status === "done" && result) return result;
  throw new Problem(409, status, `the chart is ${status}${error ? `: ${error.message}` : ""}`);
}

export function sendTable(chart: Standing, response: Response, attachment?: string): void {
  const result = finished(chart);
  if (result.stop === "unread") throw new Problem(422, "unread", `the chart could not be read: ${result.reason}`);
  if (result.review?.status === "rejected")
    throw new Problem(422, "rejected", `${result.review.by} rejected the chart`);
  if (attachment) response.attachment(attachment);
  response.type("text/csv").send(toCsv(tableOf(result)));
}

export async function sendFigure(storage: Storage, figure: StoredImage | undefined, response: Response): Promise<void> {
  const bytes = figure && (await storage.get(keys.file(figure.hash)));
  if (!bytes) throw new Problem(404, "not-found", "the chart has no figure");
  response.type(figure.mediaType).send(bytes);
}
