import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { withScratch } from "@unchart/storage";
import busboy from "busboy";
import type { Request } from "express";
import { Problem } from "./problem.ts";

export interface Received {
  path: string;
  name: string;
  hash: string;
  size: number;
  /** Of the form, if it came in one. */
  field?: string;
}

export interface UploadLimits {
  /** Of all files together. */
  bytes: number;
  files: number;
  refuseFields?: boolean;
}

export const BATCH_UPLOAD: UploadLimits = { bytes: 64 * 2 ** 30, files: 1_000_000, refuseFields: true };

function tooLarge({ bytes }: UploadLimits): Problem {
  return new Problem(413, "too-large", `the upload is over the limit of ${bytes / 2 ** 20} MB`);
}

/** `spend` throws once the upload is too large. The source is left open, so that the refusal can be sent. */
async function spool(source: Readable, path: string, name: string, spend: (bytes: number) => void): Promise<Received> {
  const hash = createHash("sha256");
  let size = 0;
  await pipeline(async function* () {
    for await (const chunk of source.iterator({ destroyOnReturn: false })) {
      spend(chunk.length);
      size += chunk.length;
      hash.update(chunk);
      yield chunk;
    }
  }, createWriteStream(path));
  return { path, name, hash: hash.digest("hex"), size };
}

function receive(request: Request, folder: string, limits: UploadLimits): Promise<Received[]> {
  let left = limits.bytes;
  const spend = (bytes: number): void => {
    left -= bytes;
    if (left < 0) throw tooLarge(limits);
  };
  if (!request.is("multipart/form-data")) {
    const { name } = request.query;
    return Promise.all([spool(request, join(folder, "0"), typeof name === "string" ? name : "", spend)]);
  }
  return new Promise((resolve, reject) => {
    const malformed = ({ message }: Error): void =>
      reject(new Problem(400, "bad-request", `the multipart body is malformed: ${message}`));
    const files: Promise<Received>[] = [];
    try {
      const parser = busboy({
        headers: request.headers,
        defParamCharset: "utf8",
        preservePath: true,
        limits: { files: limits.files, fields: 0 },
      });
      parser.on("file", (field, stream, { filename }) => {
        stream.on("error", malformed);
        files.push(
          spool(stream, join(folder, String(files.length)), filename ?? "", spend).then((file) => ({ ...file, field })),
        );
        files.at(-1)!.catch(reject);
      });
      // An option that went unheard, such as a budget, would be worse than a refusal.
      if (limits.refuseFields)
        parser.on("fieldsLimit", () =>
          reject(new Problem(400, "bad-request", "the form may hold only files; options go in the query")),
        );
      parser.on("filesLimit", () =>
        reject(
          new Problem(
            400,
            "too-many-files",
            `send at most ${limits.files} file${limits.files === 1 ? "" : "s"} in a request`,
          ),
        ),
      );
      parser.on("error", malformed).on("finish", () => Promise.all(files).then(resolve, reject));
      request.on("error", (error) => parser.destroy(error)).pipe(parser);
    } catch (error) {
      malformed(error as Error);
    }
  });
}

/** Lends the request's files, sent as its body or as multipart, from a folder that is removed afterwards. */
export async function withUploads<T>(
  request: Request,
  limits: UploadLimits,
  use: (files: Received[]) => Promise<T>,
): Promise<T> {
  if (Number(request.get("content-length")) > limits.bytes) throw tooLarge(limits);
  return withScratch(async (folder) => use(await receive(request, folder, limits)));
}
