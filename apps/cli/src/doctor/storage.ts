import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import type { Resources } from "@unchart/pipeline";
import { openStorage, type Storage } from "@unchart/storage";
import type { Finding } from "./finding.ts";

const subject = "Storage";

async function useEveryWay(storage: Storage): Promise<void> {
  const key = `health/${randomUUID()}`;
  await storage.put(key, key);
  try {
    if ((await storage.get(key))?.toString() !== key) throw new Error("what was written could not be read back");
    for await (const listed of storage.list(key)) if (listed.key === key) return;
    throw new Error("what was written is not listed");
  } finally {
    await storage.remove(key);
  }
}

export async function checkStorage({ storage: bucket, s3Endpoint }: Resources, data: string): Promise<Finding[]> {
  const place = bucket ?? resolve(data);
  try {
    await useEveryWay(await openStorage(place, s3Endpoint));
    return [{ subject, text: `${place} can be written, read, listed and cleared` }];
  } catch (error) {
    const remedy = bucket
      ? "check the bucket's name, --s3-endpoint and the AWS_* credentials, which must allow put, get, list and delete"
      : "give --data a folder with free space that this user may write to";
    return [{ subject, text: `${place}: ${(error as Error).message}`, remedy }];
  }
}
