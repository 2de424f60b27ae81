import type { Readable } from "node:stream";
import { paginateListObjectsV2, S3, type S3ServiceException } from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import { loadConfig, NODE_REGION_CONFIG_FILE_OPTIONS, NODE_REGION_CONFIG_OPTIONS } from "@smithy/core/config";
import type { Listed } from "./storage.ts";

// The SDK is pinned to a version that runs on Node 20, so its warning about later ones is noise.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

// R2 answers 429 to a second write to one key within a second, which the SDK's three tries may not outlast.
const MOST_TRIES = 6;
// For a server other than Amazon's, which needs no region unless the variable or the profile names one.
const ANY_REGION = { ...NODE_REGION_CONFIG_OPTIONS, default: "us-east-1" };

const clients = new Map<string | undefined, S3>();

/** Credentials and the region are found as by Amazon's own tools. */
function clientFor(endpoint: string | undefined): S3 {
  const client =
    clients.get(endpoint) ??
    new S3({
      maxAttempts: MOST_TRIES,
      requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 },
      ...(endpoint
        ? { endpoint, forcePathStyle: true, region: loadConfig(ANY_REGION, NODE_REGION_CONFIG_FILE_OPTIONS) }
        : { followRegionRedirects: true }),
      // Many servers other than Amazon's reject the checksums that the SDK adds by default.
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
    });
  clients.set(endpoint, client);
  return client;
}

function ifNoKey(error: S3ServiceException): undefined {
  if (error.name !== "NoSuchKey" && error.name !== "NotFound") throw error;
  return undefined;
}

/** The few things that are asked of an S3 bucket. */
export class Bucket {
  readonly #name: string;
  readonly #client: S3;

  constructor(name: string, endpoint: string | undefined) {
    this.#name = name;
    this.#client = clientFor(endpoint);
  }

  async read(key: string): Promise<Readable | undefined> {
    const object = await this.#client.getObject({ Bucket: this.#name, Key: key }).catch(ifNoKey);
    return object?.Body as Readable | undefined;
  }

  async has(key: string): Promise<boolean> {
    return (await this.#client.headObject({ Bucket: this.#name, Key: key }).catch(ifNoKey)) !== undefined;
  }

  async write(key: string, content: Uint8Array | string | Readable): Promise<void> {
    await new Upload({ client: this.#client, params: { Bucket: this.#name, Key: key, Body: content } }).done();
  }

  async *list(prefix: string): AsyncGenerator<Listed> {
    for await (const page of paginateListObjectsV2({ client: this.#client }, { Bucket: this.#name, Prefix: prefix })) {
      for (const { Key, LastModified } of page.Contents ?? []) yield { key: Key!, modified: LastModified! };
    }
  }

  async remove(key: string): Promise<void> {
    await this.#client.deleteObject({ Bucket: this.#name, Key: key });
  }
}
