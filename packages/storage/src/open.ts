import type { Bucket } from "./bucket.ts";
import { folderStorage } from "./folder.ts";
import type { Storage } from "./storage.ts";

/** Splits `s3://bucket/key`. The key is taken as written, since it is no URL path. */
export function s3Place(text: string): { bucket: string; key: string } | undefined {
  const [, bucket, key = ""] = /^s3:\/\/([^/]+)(?:\/(.*))?$/is.exec(text) ?? [];
  return bucket === undefined ? undefined : { bucket, key };
}

/** The SDK is slow to load, so only those who use S3 load it. */
export async function openBucket(name: string, endpoint: string | undefined): Promise<Bucket> {
  return new (await import("./bucket.ts")).Bucket(name, endpoint);
}

/** `place` is a folder or `s3://bucket/prefix`. */
export async function openStorage(place: string, s3Endpoint?: string): Promise<Storage> {
  const s3 = s3Place(place);
  if (!s3) return folderStorage(place);
  const { bucketStorage } = await import("./bucket-storage.ts");
  return bucketStorage(await openBucket(s3.bucket, s3Endpoint), s3.key.replace(/(?<=[^/])$/, "/"));
}
